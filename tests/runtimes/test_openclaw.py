"""What an OpenClaw agent is sent of its workspace, and where the cut falls."""

import os

import pytest
from openclaw_memories import build, configure, workspace

from sevenfold.model.layers import Level
from sevenfold.model.snapshot import Role

from memories import append, section, write


def rows(count, word="row"):
    """Each line is 20 units with its end."""
    return "".join(f"- {word} {n:0{16 - len(word)}}\n" for n in range(1, count + 1))


@pytest.fixture
def read(open_workspace):
    return lambda: open_workspace().states()[0].snapshot


def limits(layer):
    return {limit.name: (limit.used, limit.cap) for limit in layer.limits}


def test_a_pad_at_its_limit_is_sent_whole_and_an_emoji_counts_twice(project, cli):
    workspace(project, "🍐" * 10_000 + "\n\n")
    assert cli.show(1) == "🍐" * 10_000
    assert cli.layer(1)["cut_tokens"] == 0
    workspace(project, "x" + "🍐" * 10_000)
    assert "kept 14917+4972 chars of 20001" in cli.show(1)
    assert set(cli.show(1).split("\n")[-1]) == {"🍐"}


def test_the_middle_is_dropped_and_the_cut_names_its_lines(project, read, cli):
    workspace(project, rows(1500))
    pad = read()[Level.PAD]
    cut = pad.documents[0].cut
    assert (cut.last_line, cut.resumes_at) == (746, 1252)
    assert "0745\n" in pad.text and "1253\n" in pad.text and "01000\n" not in pad.text
    assert "01000\n" in pad.cut and pad.cut == cut.dropped
    assert limits(pad)["MEMORY.md limit"] == (29_999, 20_000)
    checked = cli("check")
    assert checked.status == 1 and "MEMORY.md:747: lines 747–1251 are not loaded" in checked.out
    assert "MEMORY.md: lines 747–1251 are not loaded (20,000-unit limit)" in cli("status").out


def test_carriage_returns_count_against_the_limit_but_are_not_sent(project, read):
    workspace(project, rows(1000).replace("\n", "\r\n"))
    pad = read()[Level.PAD]
    assert "\r" not in pad.text
    assert (pad.documents[0].cut.last_line, pad.documents[0].cut.resumes_at) == (711, 764)


def test_agents_md_keeps_a_digest_of_its_middle(project, read):
    prose = "The orchard slopes.\n" * 600
    workspace(project, AGENTS=f"{prose}\nYou must oil the press.\n\n{prose}")
    identity = read()[Level.IDENTITY]
    cut = identity.documents[0].cut
    assert "[Policy digest from AGENTS.md]\nYou must oil the press.\n" in identity.text
    assert cut.spared == {602} and cut.drops(500) and not cut.drops(602)
    assert "press" not in identity.cut


def test_the_pad_gets_what_the_other_files_leave_of_the_total(project, read):
    workspace(project, rows(500), AGENTS="a" * 19_000, SOUL="s" * 19_000, IDENTITY="i" * 19_000)
    pad = read()[Level.PAD]
    assert 2900 < len(pad.text) <= 3000 - len("# User\n\n- The grower is called Ada.")
    assert pad.documents[0].cut.reason == "60,000-unit total for all files"
    assert limits(pad)["total limit"] == (67_034, 60_000)
    append(project / "SOUL.md", "s" * 1000)
    append(project / "AGENTS.md", "a" * 1000)
    append(project / "IDENTITY.md", "i" * 950)
    pad = read()[Level.PAD]
    assert (pad.sent, pad.documents[0].cut.last_line, pad.cut) == ((), 0, rows(500).rstrip())


def test_the_total_is_not_over_while_it_takes_nothing_from_any_file(project, read):
    prose = "The orchard slopes.\n" * 1100
    workspace(project, AGENTS=prose, SOUL=prose, IDENTITY=prose)
    pad = read()[Level.PAD]
    used, cap = limits(pad)["total limit"]
    assert not pad.cut and used < cap


@pytest.mark.parametrize("name", ["MEMORY", "AGENTS", "USER", "total"])
def test_a_trim_ends_the_cut_and_undo_brings_it_back(project, cli, name):
    text = "- Never prune in frost.\n\n" + "\n".join(map(section, ("Figs", "Plums", "Pears")))
    names = ("SOUL", "MEMORY") if name == "total" else (name,)
    workspace(project)
    for each in names:
        write(project / f"{each}.md", text.replace("row", f"{each} row"))
    limit = {"bootstrapTotalMaxChars": 3000} if name == "total" else {"bootstrapMaxChars": 1500}
    configure(project, agents={"defaults": limit})
    assert cli("check", "--agent", "openclaw").status == 1
    cli.json("approve", "--all", "--queue", "trim")
    assert cli("check", "--agent", "openclaw").status == 0
    sent = cli.show(1) + cli.show(2)
    assert "truncated" not in sent and sent.count("Never prune in frost.") == len(names)
    cli.json("undo")
    assert "truncated" in cli.show(1) + cli.show(2)


def test_the_version_decides_the_files_and_the_cap_on_user_md(project, read, cli):
    workspace(project, USER=rows(300))
    identity = read()[Level.IDENTITY]
    assert limits(identity)["USER.md limit"] == (5999, 4000) and identity.is_estimate
    write(project / "TOOLS.md", "The pump is on port 4.\n")
    identity = read()[Level.IDENTITY]
    assert "port 4" in identity.text and not identity.cut and "2026.7" in identity.remark
    configure(project, meta={"lastTouchedVersion": "2026.9.6"})
    assert "port 4" not in cli.show(2) and not read()[Level.IDENTITY].is_estimate
    assert "has not read it since" in cli.problems()["TOOLS.md"]
    configure(project, meta={"lastTouchedVersion": "2026.2.1"})
    assert "2026.2.1 was not checked" in read().telemetry.notice


def test_an_entry_for_one_project_is_not_sent_and_other_comments_are(project, cli):
    kept = "<!-- openclaw-memory-promotion:k -->\n- Pears keep. <!-- importance: 7 -->"
    workspace(project, f"{kept}\n- Use pnpm. <!-- project: a/b -->\n  Always.\n# End\n")
    assert cli.show(1) == f"{kept}\n# End"


@pytest.mark.parametrize(
    ("origin", "key"),
    [
        (None, "path:{}"),
        ("git@Example.org:ada/pears.git", "EXAMPLE.org/ada/pears"),
        ("https://ada:word@example.org:8443/ada/pears", "example.org/ada/pears"),
        ("/srv/pears.git", "path:{}"),
    ],
)
def test_an_entry_for_the_workspaces_own_repository_is_sent(project, cli, origin, key):
    own = f"- Use pnpm. <!-- project: {key.format(project)} -->"
    workspace(project, f"{own}\n{own.replace(' -->', '; a/b -->')}\n")
    write(project / ".git/config", f'[remote "origin"]\n\turl = {origin}\n' * bool(origin))
    assert cli.show(1) == own
    assert "1 entry not sent" in cli("list", "--layer", 1).out


def test_a_pad_named_in_lower_case_is_not_sent_and_check_says_so(project, cli):
    (workspace(project) / "MEMORY.md").rename(project / "memory.md")
    pad = cli.layer(1)
    assert not pad["prompt_tokens"] and pad["stored_tokens"]
    assert "Rename it MEMORY.md" in cli("check").out


def test_a_missing_file_costs_its_marker(project, read):
    (workspace(project) / "IDENTITY.md").unlink()
    identity = read()[Level.IDENTITY]
    assert f"[MISSING] Expected at: {project}/IDENTITY.md" in "".join(identity.sent)
    assert "MISSING" not in identity.text and identity.is_estimate
    configure(project, agents={"defaults": {"skipBootstrap": True}})
    assert not read()[Level.IDENTITY].is_estimate


def test_the_first_run_file_is_sent_only_until_there_is_memory(project, cli):
    workspace(project, BOOTSTRAP="Ask for a name.")
    assert "Ask for" not in cli.show(2)
    (project / "MEMORY.md").unlink()
    assert "Ask for" in cli.show(2)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_linked_file_is_not_loaded_and_check_says_so(project, cli, link):
    (workspace(project) / "SOUL.md").rename(project.parent / "SOUL.md")
    link(project.parent / "SOUL.md", project / "SOUL.md")
    assert "books" not in cli.show(2)
    assert "link" in cli.problems()["SOUL.md"]
    assert cli("check").status == 1


def test_notes_are_stored_and_never_sent(project, read):
    build(project)
    append(project / "MEMORY.md", "- Figs ripen late. Source: memory/2026-01-01.md#L3-L3\n")
    write(project / "memory/2026-01-02.md", "- Picked figs.\n")
    write(project / "memory/figs.md", "# Figs\n")
    write(project / "DREAMS.md", "A dream.\n")
    snapshot = read()
    codex = snapshot[Level.CODEX]
    roles = {entry.path.name: entry.role for entry in codex.entries}
    assert (roles["2026-01-02.md"], roles["figs.md"]) == (Role.SESSION_LOG, Role.TOPIC)
    assert roles["DREAMS.md"] is Role.NOTE
    assert not (codex.text or codex.unseen or snapshot.problems)
