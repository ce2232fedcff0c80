"""A real process, killed at every step of a change or of its recovery."""

import json
import shutil
import sys
from contextlib import closing
from unittest.mock import patch

import pytest
from racing import (
    MERGE,
    TRIM,
    edits_of,
    intrude,
    kill_at,
    needs_fork,
    state,
    steps_of,
    use_path,
    with_line,
)

from sevenfold.model.change import Edit
from sevenfold.model.errors import RefusedError
from sevenfold.model.history.operation import Author, Description
from sevenfold.store.database import Database
from sevenfold.store.tables.history import History
from sevenfold.store.writing.attempt import Attempt
from sevenfold.store.writing.pending import is_pending
from sevenfold.store.writing.slot import Slot
from sevenfold.store.writing.writer import Writer

import memories
from memories import append, tree, write

pytestmark = needs_fork
LINE = "- After the crash.\n"
#: The memory, what was done before, and the command that is killed.
CHANGES = {
    "merge": (memories.plain, (), MERGE),
    "trim into new folders": (memories.lingtai_new, (), (*TRIM[:-1], "400")),
    "undo": (memories.plain, MERGE, ("undo",)),
}


class Rehearsal:
    """A command's own change, to be written again and again from the same start."""

    def __init__(self, cli, project, name):
        kind, earlier, command = CHANGES[name]
        self.pad, self._folders = kind(project), (project, state())
        cli.json(*earlier or ["log"])
        with patch.object(Writer, "apply", side_effect=RefusedError("")) as apply:
            cli(*command)
        self._arguments = apply.call_args.args
        for folder in self._folders:
            shutil.copytree(folder, folder.with_suffix(".start"))
        self.absent, self.decisions = tree(project), self.count_decisions()
        self.steps = steps_of(self.write, *self._folders)
        self.whole = tree(project)

    def reset(self):
        for folder in self._folders:
            for child in folder.iterdir():
                shutil.rmtree(child) if child.is_dir() else child.unlink()
            shutil.copytree(folder.with_suffix(".start"), folder, dirs_exist_ok=True)

    def write(self):
        with closing(Database(state())) as database:
            Writer(database).apply(*self._arguments)

    def crash_at(self, step):
        self.reset()
        kill_at(step, self.write)

    def crash_before_the_commit(self):
        self.reset()
        with patch.object(Attempt, "commit", side_effect=SystemExit), pytest.raises(SystemExit):
            self.write()

    def count_decisions(self):
        with closing(Database(state())) as database:
            assert not History(database).unfinished()
            found = History(database).operations([self._arguments[1].agent])
        assert "rescued" not in [operation.description.action for operation in found]
        return sum(operation.description.author is Author.SEVENFOLD for operation in found)

    def outcome(self, line=""):
        """Checks that the files are as the history says, and that nothing else is left."""
        is_whole = bool(self.count_decisions() - self.decisions)
        expected = with_line(self.whole if is_whole else self.absent, self.pad, line)
        assert tree(self._folders[0]) == expected
        assert not is_pending(state())
        return "whole" if is_whole else "absent"


def recover():
    if is_pending(state()):
        with closing(Database(state())) as database:
            Writer(database).recover()


@pytest.mark.parametrize(
    ("name", "path", "line"),
    [
        *((name, path, LINE) for name in CHANGES for path in ("native", "portable")),
        ("merge", "portable", ""),
        ("undo", "linkless", ""),
    ],
)
def test_a_kill_at_any_step_leaves_a_change_whole_or_absent(
    cli, project, monkeypatch, name, path, line
):
    use_path(monkeypatch, path)
    change, outcomes = Rehearsal(cli, project, name), set()
    for step in change.steps:
        change.crash_at(step)
        if line:
            append(change.pad, line)
        recover()
        outcomes.add(change.outcome(line))
    assert outcomes == {"whole", "absent"}


@pytest.mark.parametrize(
    ("name", "path", "line"),
    [
        ("merge", "native", LINE),
        ("merge", "portable", LINE),
        ("undo", "native", ""),
        ("undo", "portable", ""),
    ],
)
def test_so_does_a_kill_at_any_step_of_the_recovery(cli, project, monkeypatch, path, name, line):
    use_path(monkeypatch, path)
    change = Rehearsal(cli, project, name)

    def crash():
        change.crash_before_the_commit()
        append(change.pad, line)

    crash()
    steps = steps_of(recover, project, state())
    assert len(steps) > 5
    for step in steps:
        crash()
        kill_at(step, recover)
        append(change.pad, "- And after the second.\n")
        recover()
        assert change.outcome(line + "- And after the second.\n") == "absent"


def test_a_plain_status_recovers(cli, project):
    change = Rehearsal(cli, project, "merge")
    change.crash_at(change.steps[len(change.steps) // 2])
    assert list(project.rglob(".sevenfold-*"))
    cli.json("status")
    assert change.outcome() == "absent"


def test_no_file_stays_set_aside_if_the_history_is_gone_too(cli, project, monkeypatch):
    use_path(monkeypatch, "portable")
    pad = memories.plain(project)
    intrude(monkeypatch, "create", sys.exit, on=pad)
    cli(*TRIM)
    assert not pad.exists()
    (state() / "history.sqlite3").unlink()
    cli.json("status")
    assert "cider press" in pad.read_text()


def crash_after_files(cli, count, *command):
    real, written = Slot.write, []

    def dying(slot):
        real(slot)
        written.append(slot.edit.path)
        if len(written) == count:
            raise SystemExit

    with patch.object(Slot, "write", dying):
        cli(*command)
    return written


def test_a_change_that_the_agent_has_built_on_is_finished(cli, project):
    pad = memories.plain(project)
    (topic,) = crash_after_files(cli, 1, *TRIM[:-1], "700")
    append(topic, LINE)
    append(pad, "- Also here.\n")
    assert [each["action"] for each in cli.json("log")["operations"]][-1] == "trim"
    assert topic.name in pad.read_text()
    assert pad.read_text().endswith("- Also here.\n")
    assert topic.read_text().endswith(LINE)
    assert not list(project.rglob(".sevenfold-*"))


def test_if_it_can_go_neither_way_the_text_is_twice_and_the_history_says_so(cli, project):
    pad = memories.plain(project)
    (topic,) = crash_after_files(cli, 1, *TRIM[:-1], "700")
    append(topic, LINE)
    agents = write(pad, pad.read_text().replace("terraces", "steps")).read_text()
    ours = cli.json("log")["operations"][-1]
    assert ours["summary"].startswith("in part")
    assert [edit.path for edit in edits_of(ours["id"])] == [topic]
    assert pad.read_text() == agents


def test_recovery_never_merges_json_by_line(cli, project):
    codex = memories.lingtai_old(project).parents[1] / "codex/codex.json"
    assert crash_after_files(cli, 1, *MERGE) == [codex]
    agents = json.loads(codex.read_text())
    agents["entries"].insert(0, {"id": "0000bbbb", "title": "new", "summary": "", "content": ""})
    write(codex, json.dumps(agents, indent=2))
    cli.json("status")
    assert json.loads(codex.read_text()) == agents
    assert [each["author"] for each in cli.json("log")["operations"]] == ["outside", "sevenfold"]


@pytest.mark.parametrize(
    "left",
    [
        {"a.md": "old\n", "1.new": "ne", "0.new": "made\n"},
        {"a.md": "old\n", "1.new": "new\n", "c.md": "made\n"},
        {"a.md": "new\n", "1.new": "old\n", "c.md": "made\n"},
        {"a.md": "new\n", "1.old": "old\n", "c.md": "made\n"},
        {"a.md": "new\n", "1.old": "old\n", "c.md": "made\n", "2.old": "gone\n", "b.md": None},
    ],
)
def test_a_change_left_by_the_first_version_is_rolled_back(cli, project, left):
    folder = memories.plain(project).parent
    a, b = write(folder / "a.md", "old\n"), write(folder / "b.md", "gone\n")
    cli.json("log")
    before = tree(project)
    edits = [
        Edit(folder / "c.md", None, b"made\n"),
        Edit(a, b"old\n", b"new\n"),
        Edit(b, b"gone\n", None),
    ]
    with closing(Database(state())) as database, database.sql:
        History(database).add(Description("x", Author.SEVENFOLD, "merge", ""), edits, "0a1b2c3d")
    for name, text in left.items():
        path = folder / (name if name.endswith(".md") else f".sevenfold-0a1b2c3d-{name}.tmp")
        write(path, text) if text else path.unlink()
    assert cli.json("log")["operations"] == []
    assert tree(project) == before
