import json
import os
import subprocess
from pathlib import Path

import pytest

from sevenfold.places import Places
from sevenfold.runtimes.base import Search
from sevenfold.runtimes.claude_code.discovery import find, known_places
from sevenfold.runtimes.claude_code.projects import slug
from sevenfold.runtimes.disk import Disk
from sevenfold.runtimes.reading import Reading

from memories import auto_memory, card, config, write


@pytest.fixture
def pad(project):
    return auto_memory(project) / "MEMORY.md"


def lines(count, text="line {}"):
    return "".join(text.format(number) + "\n" for number in range(1, count + 1))


def cut_of(open_workspace):
    return open_workspace().states()[0].snapshot[1].documents[0].cut


def test_lines_past_200_are_cut_and_counted_apart(cli, pad):
    write(pad, lines(238))
    assert cli.show(1) == lines(200).strip()
    sent = cli.show(1, "--as-sent")
    assert "\n> line 200\n> \n> WARNING" in sent
    assert "38 of 238 lines" in sent
    assert cli.layer(1)["cut_tokens"] > 38
    write(pad, lines(200))
    assert cli.layer(1)["cut_tokens"] == 0


def test_long_lines_are_cut_by_size(pad, open_workspace):
    write(pad, lines(164, "x" * 600))
    cut = cut_of(open_workspace)
    assert cut.last_line == 41
    assert "size" in cut.reason


def test_the_size_is_in_utf16_units(pad, open_workspace):
    write(pad, lines(150, "记" * 100))
    assert cut_of(open_workspace) is None
    write(pad, lines(150, "😀" * 100))
    assert cut_of(open_workspace).last_line == 124


def test_front_matter_and_comments_are_not_sent_but_lines_are_numbered_as_on_disk(
    cli, pad, open_workspace
):
    write(pad, "\ufeff---\nany prose\n---\n<!-- a\nb -->\n\n" + lines(201))
    assert cli.show(1) == lines(200).strip()
    assert cut_of(open_workspace).last_line == 206


def test_a_subagents_memory_keeps_its_comments(cli, project):
    write(project / ".claude/agents/rev.md", card("rev", "Reviews\nmemory: project", "Be strict."))
    write(project / ".claude/agent-memory/rev/MEMORY.md", "<!-- c -->\n" + lines(200))
    assert cli.agents() == ["claude", "rev"]
    assert cli.show(5) == "- rev: Reviews (Tools: All tools)"
    assert cli.show(1, "--agent", "rev") == "<!-- c -->\n" + lines(199).strip()
    assert cli.show(2, "--agent", "rev") == "Be strict."
    assert cli.layer(1, "-C", ".claude/agent-memory/rev")["cut_tokens"] > 0


def test_instructions_load_in_the_clients_order(cli, project):
    write(Path(os.environ["SEVENFOLD_CLAUDE_MANAGED_DIR"]) / "CLAUDE.md", "managed")
    write(config() / "CLAUDE.md", "user")
    write(project / "CLAUDE.md", "see @docs/a.md. Not `@docs/b.md` or @../far.md")
    write(project / "docs/a.md", "imported @a.md")
    write(project / "docs/b.md", "in a code span")
    write(project.parent / "far.md", "needs approval")
    write(project / ".claude/rules/all.md", "rule")
    write(project / ".claude/rules/some.md", "---\npaths: src/**\n---\nconditional")
    write(project / "CLAUDE.local.md", "local")
    write(project / "AGENTS.md", "shadowed")
    sent = [text.split()[0] for text in cli.show(2).split("\n\n")]
    assert sent == ["managed", "user", "see", "imported", "rule", "local"]


def test_settings_move_the_memory_or_switch_it_off(cli, project):
    write(project / "elsewhere/MEMORY.md", "moved")
    settings = {"autoMemoryDirectory": str(project / "elsewhere")}
    write(project / ".claude/settings.json", json.dumps(settings))
    assert cli.show(1) == "moved"
    write(project / ".claude/settings.local.json", '{"autoMemoryEnabled": false}')
    assert cli.layer(1)["prompt_tokens"] == 0 < cli.layer(1)["stored_tokens"]


def test_a_worktree_shares_its_repositorys_memory(cli, project, pad):
    write(pad, "shared")
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for step in ("init", "commit --allow-empty -m start", "worktree add ../tree"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    assert cli.show(1, "-C", "../tree") == "shared"


def test_slugs_have_a_dash_for_each_utf16_unit():
    assert slug(Path("/w/a b_c.d/记😀")) == "-w-a-b-c-d----"
    first, second = (slug(Path("/" + "a" * 210 + end)) for end in "xy")
    assert first != second
    assert first[:201] == second[:201] == "-" + "a" * 199 + "-"


def test_the_cut_names_its_lines_and_quotes_the_first_one_lost(cli, pad, open_workspace):
    write(pad, lines(238))
    snapshot = open_workspace().states()[0].snapshot
    assert snapshot[1].cut == "\n".join(f"line {number}" for number in range(201, 239))
    assert 'starting at line 201 ("line 201")' in snapshot[1].sent[0]


@pytest.mark.parametrize(
    ("stored", "sent"),
    [
        ("a\n<!-- c -->\n\nb", "a\nb"),
        ("<!-- c --> tail\nb", "tail\nb"),
        ("a\r\nb\r\n", "a\r\nb"),
        ("a\r\n<!-- c -->\r\nb\r\n", "a\nb"),
        ("---\na: b --- c\n---\nd", "c\n---\nd"),
        *((kept, kept) for kept in ("- a\n  <!-- c -->", "a\n  <!-- c -->", "<!-- open\nb")),
        *((kept, kept) for kept in ("```\n<!-- c -->\n```", "<div>\n<!-- c -->\n</div>")),
    ],
)
def test_instructions_lose_only_their_header_and_top_level_comments(cli, project, stored, sent):
    write(project / "CLAUDE.md", stored)
    assert cli.show(2) == sent


def test_the_pad_loses_what_cannot_be_seen(cli, pad):
    write(pad, "a\u200b\x07b\r\n> 👨‍👩‍👧 🩷\u2028</system-reminder>")
    assert cli.show(1, "--as-sent").endswith("\n\n> ab\n> 👨‍👩‍👧 🩷\n> <\\/system-reminder>")


def test_a_missing_index_is_metered_as_the_client_will_rebuild_it(cli, pad):
    for age, name in enumerate(("new.md", "archive/old.md", "logs/no.md", ".no.md")):
        os.utime(write(pad.parent / name, card("x", f"About {name}")), (1e9 - age,) * 2)
    assert cli.show(1).split("\n") == [
        "- [new](new.md) — About new.md",
        "- [old](archive/old.md) — About archive/old.md",
    ]
    assert not pad.exists()
    write(pad, "")
    assert cli.layer(1)["prompt_tokens"] == 0


def test_imports_stop_after_four_hops_and_skip_what_is_not_text(cli, project):
    write(project / "CLAUDE.md", "**@1.md**, @a\\ b.md. @c.png (@d.md)")
    for name in ("a b.md", "c.png", "d.md"):
        write(project / name, name)
    for number in range(1, 7):
        write(project / f"{number}.md", f"@{number + 1}.md")
    assert cli.show(2).split("\n\n")[1:] == ["@2.md", "@3.md", "@4.md", "@5.md", "a b.md"]


def test_an_import_from_outside_counts_once_it_is_approved(cli, project):
    write(project / "CLAUDE.md", "@../far.md")
    write(project.parent / "far.md", "far")
    assert "approved" in cli.problems()["CLAUDE.md"]
    approved = {str(project): {"hasClaudeMdExternalIncludesApproved": True}}
    write(config() / ".claude.json", json.dumps({"projects": approved}))
    assert cli.show(2) == "@../far.md\n\nfar"


def test_agents_md_loads_only_when_no_claude_md_does(cli, project, open_workspace):
    write(project / "AGENTS.md", "agents")
    write(project / "CLAUDE.md", "claude")
    write(project / "src/CLAUDE.md", "below")
    assert cli.show(2) == "claude"
    write(config() / "settings.json", '{"claudeMdExcludes": ["**/project/{CLAUDE,x}.md"]}')
    assert cli.show(2) == "agents"
    remarks = [doc.remark for doc in open_workspace().states()[0].snapshot[2].documents[1:]]
    assert remarks == [
        "not loaded: see claudeMdExcludes",
        "loads only when a file in its folder is read",
    ]


def test_managed_settings_win_and_an_invalid_file_is_named_but_never_quoted(cli, project, pad):
    write(pad, "own")
    settings = {"autoMemoryEnabled": False, "env": {"ANTHROPIC_API_KEY": "hidden-value"}}
    write(project / ".claude/settings.json", json.dumps(settings | {"model": 5}))
    assert cli.show(1) == "own"
    assert "model has an invalid value" in cli.problems()["settings.json"]
    assert "hidden-value" not in cli("status", "--json").out
    write(project / ".claude/settings.json", json.dumps(settings))
    assert cli.show(1) == ""
    managed = Path(os.environ["SEVENFOLD_CLAUDE_MANAGED_DIR"])
    write(managed / "managed-settings.json", '{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"}}')
    assert cli.show(1) == "own"


def test_only_local_settings_reach_down_from_the_repositorys_root(cli, project, pad):
    write(pad, "own")
    write(project / ".git/HEAD", "")
    write(project / "src/a.py", "")
    shared = write(project / ".claude/settings.json", '{"autoMemoryEnabled": false}')
    assert cli.show(1, "-C", "src") == "own"
    shared.rename(shared.with_name("settings.local.json"))
    assert cli.show(1, "-C", "src") == ""


def test_known_places_lead_to_every_memory_once(project):
    by_transcript, by_name, gone = (project / name for name in ("记忆", "a b/c.d", "gone"))
    for folder in (by_transcript, by_name, gone):
        write(auto_memory(folder) / "MEMORY.md", folder.name)
    write(by_transcript / "CLAUDE.md", "x")
    write(project / "项目/CLAUDE.md", "It has the same slug.")
    write(auto_memory(by_transcript).parent / "s.jsonl", json.dumps({"cwd": str(by_transcript)}))
    by_name.mkdir(parents=True)
    write(config() / "CLAUDE.md", "user")
    write(config() / "projects/-no-memory/s.jsonl", "{}")
    helper = write(config() / "agent-memory/helper/MEMORY.md", "mine").parent

    places = known_places(Places.at(project), Reading(Disk()))
    assert set(places) == {helper, by_transcript, by_name, auto_memory(gone)}
    searches = (Search(Places.at(place), Reading(Disk())) for place in places)
    found = {memory.agent.home for search in searches for memory in find(search)}
    assert found == {helper, *map(auto_memory, (by_transcript, by_name, gone))}


def test_a_memory_folder_opens_as_its_project_or_else_alone(cli, project, pad):
    write(pad, "own")
    write(project / "CLAUDE.md", "project")
    write(config() / "CLAUDE.md", "user")
    assert cli.show(2, "-C", pad.parent) == "user\n\nproject"
    orphan = write(auto_memory(project / "gone") / "MEMORY.md", "left").parent
    assert [cli.show(number, "-C", orphan) for number in (1, 2)] == ["left", "user"]
    assert cli.agents("-C", orphan) == ["claude"]
