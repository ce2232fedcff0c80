"""Files that can't be read, or should not be: each is named, and the rest works."""

import errno
import json
import os
import socket

import pytest

from sevenfold.model.text.diff import hunks
from sevenfold.runtimes import ceilings, opening
from sevenfold.runtimes.files import UnreadableError

import memories
from memories import card, config, write

ALIASES = "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
HEADERS = {
    "nested": "x: " + "[" * 200 + "]" * 200,
    "aliases": "a0: &a0 {k: v}\n" + ALIASES,
    "characters": "x: " + "y" * ceilings.YAML_CHARACTERS,
}


def a_socket(path):
    with socket.socket(socket.AF_UNIX) as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(path.parent)  # Its whole path would be too long for a socket's.
        server.bind(path.name)


SPECIALS = {
    "a pipe": os.mkfifo,
    "a socket": a_socket,
    "a device": lambda path: path.symlink_to("/dev/zero"),
    "a link that loops": lambda path: path.symlink_to(path.name),
    "limit of 16 MiB": lambda path: os.truncate(write(path, ""), ceilings.FILE_BYTES + 1),
    "limit of 500,000 lines": lambda path: write(path, "\n" * (ceilings.FILE_LINES + 1)),
}
LINGTAI_FILES = """init.json .agent.json .status.json .agent.heartbeat system/pad.md
    system/system.md system/pad_append.json system/lingtai.md codex/codex.json notes/a.md
    logs/events.jsonl logs/token_ledger.jsonl history/chat_history.jsonl delegates/ledger.jsonl
    mailbox/read.json mailbox/contacts.json mailbox/inbox/1/message.json
    system/summaries/molt_1_1.md""".split()
CLAUDE_FILES = """CLAUDE.md CLAUDE.local.md .claude/settings.json .claude/settings.local.json
    .claude/rules/a.md .claude/commands/a.md .claude/agents/a.md
    .claude/skills/a/SKILL.md""".split()


def put(make, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    make(path)
    return path


def problems(cli):
    found = {}
    for problem in cli.json("status")["problems"]:
        found.setdefault(problem["path"], problem["message"])
    return found


@pytest.mark.parametrize("cause", SPECIALS)
def test_each_kind_is_named_and_the_rest_works(cli, project, cause):
    put(SPECIALS[cause], memories.plain(project).with_name("odd.md"))
    assert cause in cli.problems()["odd.md"]
    assert cli.proposals("merge")


@pytest.mark.parametrize("cause", ["a pipe", "a link that loops"])
def test_every_file_that_a_runtime_reads_can_be_one(cli, project, cause):
    home = memories.lingtai_old(project).parents[1]
    pad = memories.claude(project)
    paths = [*(home / name for name in LINGTAI_FILES), *(project / name for name in CLAUDE_FILES)]
    paths += pad, pad.parent.with_name("a.jsonl"), config() / "sessions/1.json"
    for path in paths:
        put(SPECIALS[cause], path)
    found = problems(cli)
    assert [path for path in paths if cause not in found.get(str(path), "")] == []
    assert cli.agents() == ["lead", "claude"]
    assert cli("review").status == cli("log").status == 0


def test_an_agent_whose_only_file_is_a_pipe_is_still_listed(cli, project):
    os.mkfifo(project / "CLAUDE.md")
    assert "a pipe" in cli.problems()["CLAUDE.md"]


def test_a_pipe_that_takes_a_files_place_at_the_last_moment_is_not_waited_for(project, monkeypatch):
    path, real_open = write(project / "a.md", "Text"), os.open

    def swapping(name, flags):
        put(os.mkfifo, path)
        assert flags & os.O_NONBLOCK
        return real_open(name, flags)

    monkeypatch.setattr(os, "open", swapping)
    with pytest.raises(UnreadableError, match="a pipe"), opening.open_regular(path):
        pass


def test_a_file_without_permission_is_named_and_never_replaced(cli, project, monkeypatch):
    log, real_open = write(memories.plain(project).with_name("vault.md"), "Kept.\n"), os.open

    def refusing(name, *arguments, **options):
        if str(name) == str(log):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(name, *arguments, **options)

    monkeypatch.setattr(os, "open", refusing)
    assert cli.problems() == {"vault.md": "skipped: Permission denied"}


@pytest.mark.parametrize("excess", HEADERS)
def test_front_matter_past_a_limit_is_named_by_every_reader(cli, project, excess):
    text = card("a", f"b\n{HEADERS[excess]}")
    paths = [
        memories.claude(project).with_name("a.md"),
        memories.lingtai_new(project).parents[1] / "knowledge/a/KNOWLEDGE.md",
        *(
            project / ".claude" / name
            for name in ("skills/a/SKILL.md", "agents/a.md", "rules/a.md")
        ),
    ]
    for path in paths:
        write(path, text)
    found = problems(cli)
    assert [path for path in paths if excess not in found.get(str(path), "")] == []


def test_imports_and_pins_past_their_limits_are_named(cli, project):
    write(project / "CLAUDE.md", " ".join(f"@a{n}.md" for n in range(ceilings.IMPORTS + 1)))
    pad = memories.lingtai_new(project)
    write(pad.with_name("pad_append.json"), json.dumps(["system/lingtai.md"] * (ceilings.PINS + 1)))
    assert "imports past the limit" in cli.problems()["CLAUDE.md"]
    assert "pins past the limit" in cli.problems()["pad_append.json"]


def test_a_pad_of_700_kilobytes_is_read_whole(cli, project):
    text = "- The row yielded a good deal of fruit across the terraces this year.\n" * 10_000
    memories.lingtai_new(project, text)
    assert (cli.show(1), cli.problems()) == (text, {})


def test_a_huge_diff_is_still_a_small_one():
    old = list(range(60_000))
    found = hunks(old, ["first", *old[1:30_000], *old[30_001:], "last"])
    assert [(hunk.start, hunk.stop) for hunk in found] == [(0, 1), (30_000, 30_001), (60_000,) * 2]


CORRUPT = {
    "it is empty": b"",
    "line 1, column 22": b'{"entries": [{"id": 1',
    "byte-order mark": b'\xef\xbb\xbf{"entries": []}',
    "no list of entries": b'{"entries": {"a": 1}}',
    "nested over the limit": b'{"entries": [], "a": ' + b"[" * 500 + b"]" * 500 + b"}",
    "UTF-16": '{"entries": []}'.encode("utf-16"),
}


@pytest.mark.parametrize("cause", CORRUPT)
@pytest.mark.parametrize("build", [memories.lingtai_old, memories.lingtai_new])
def test_a_corrupt_codex_is_reported_and_kept(cli, project, build, cause):
    pad = build(project)
    codex = write(pad.parents[1] / "codex/codex.json", CORRUPT[cause])
    assert cause in cli.problems()["codex.json"]
    memories.append(pad, "- The well is 40 metres deep.\n")
    for queue in ("p6", "trim"):
        cli.json("approve", "--all", "--queue", queue, "--budget", 600)
    assert cli.layer(1)["prompt_tokens"] <= 600
    assert codex.read_bytes() == CORRUPT[cause]


def test_a_corrupt_list_of_pins_is_reported_and_kept(cli, project):
    text = '["knowledge/pump-restart/KNOWLEDGE.md"'
    pins = write(memories.lingtai_new(project).with_name("pad_append.json"), text)
    assert "line 1, column 39" in cli.problems()["pad_append.json"]
    assert cli.json("approve", "--all", "--queue", "merge")["operation"]
    assert pins.read_text() == text


def test_a_merge_edits_the_list_that_the_kernel_reads_and_keeps_its_escapes(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    text = codex.read_text().replace('"version"', '"entries": [1], "version"')
    write(codex, text.replace("freezes first.", r"has \ud800, see 0000aaa0"))
    assert cli.json("approve", cli.proposals("merge")[0]["id"])["operation"]
    frost, merged = json.loads(codex.read_text())["entries"]
    assert frost["content"] == f"The low field has \ud800, see {merged['id']}"
