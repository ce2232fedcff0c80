"""Every write to one of Hermes's two files is made under its lock."""

import contextlib
import os
import threading
from unittest.mock import patch

import pytest
from hermes_memories import home
from racing import intrude, rename_over

from sevenfold.store.writing import locks, writer
from sevenfold.store.writing.attempt import Attempt
from sevenfold.store.writing.slot import Slot

from driving import using
from memories import tree, write

fcntl = pytest.importorskip("fcntl")
pytestmark = pytest.mark.usefixtures("impatient")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.02)
    monkeypatch.setattr(writer, "_RECOVERY_WAIT", 0)


def lock_of(path):
    return path.with_name(f"{path.name}.lock")


@contextlib.contextmanager
def hermes_holding(path):
    with lock_of(path).open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def edit(workspace, path, old="a", new=b"c"):
    agent, notes = workspace.keys()[0], workspace.states()[0].snapshot.notes.values()
    block = next(note for note in notes if note.text == old)
    return workspace.save_edit(agent, workspace.passage(agent, path, block), new)


def test_an_edit_keeps_the_delimiter_and_is_written_under_the_lock(
    project, open_workspace, monkeypatch
):
    pad, tried = home(project, "a\n§\nb"), []

    def hermes_tries():
        with pytest.raises(BlockingIOError), hermes_holding(pad):
            pass
        tried.append(lock_of(pad).stat().st_ino)

    intrude(monkeypatch, "write", hermes_tries, owner=Slot)
    intrude(monkeypatch, "commit", hermes_tries, owner=Attempt)
    edit(open_workspace(), pad)
    assert pad.read_text("utf-8") == "c\n§\nb"
    assert tried == [lock_of(pad).stat().st_ino] * 2
    with hermes_holding(pad):
        assert sorted(os.listdir(pad.parent)) == ["MEMORY.md", "MEMORY.md.lock"]


def test_what_hermes_saves_while_we_wait_is_kept(project, open_workspace, monkeypatch):
    pad = home(project, "a\n§\nb")
    monkeypatch.setattr(locks, "WAIT_SECONDS", 30)
    with contextlib.ExitStack() as held:
        held.enter_context(hermes_holding(pad))

        def saves():
            rename_over(pad, "a\n§\nb\n§\nnew")
            held.close()

        intrude(monkeypatch, "_take", lambda: None, saves, owner=locks)
        edit(open_workspace(), pad)
    assert pad.read_text("utf-8") == "c\n§\nb\n§\nnew"


@pytest.mark.parametrize("name", ["MEMORY.md", "USER.md"])
@pytest.mark.parametrize("command", ["undo", "restore", "convert"])
def test_a_held_lock_refuses_each_kind_of_write(cli, project, name, command):
    path = home(project, "a\n§\nb", "a\n§\nb").with_name(name)
    cli.json("log")
    write(path, "a\n§\nb".encode("utf-16") if command == "convert" else "a")
    words = command, path if command == "convert" else cli.json("log")["operations"][0]["id"]
    with hermes_holding(path):
        before, refused = tree(project, times=True), cli(*words)
        assert (refused.status, tree(project, times=True)) == (3, before)
        assert f"held the lock {lock_of(path)}" in refused.err
    assert cli(*words).status == 0
    assert path.read_text("utf-8") == "a\n§\nb"


def test_a_move_needs_both_locks_and_a_refusal_leaves_no_new_one(cli, project):
    pad, move = home(project, "a\n§\nb", "c"), ("store", "MEMORY.md:3", "--to", "identity", "--yes")
    with hermes_holding(pad.with_name("USER.md")):
        before = tree(project, times=True)
        assert (cli(*move).status, tree(project, times=True)) == (3, before)
    assert cli(*move).status == 0
    assert lock_of(pad).is_file()


def test_recovery_waits_for_the_lock_too(cli, project, open_workspace):
    pad, workspace = home(project, "a\n§\nb"), open_workspace()
    with patch.object(Attempt, "commit", side_effect=SystemExit), pytest.raises(SystemExit):
        edit(workspace, pad)
    with hermes_holding(pad):
        assert cli.show(1) == "c\n§\nb"
    assert cli.show(1) == "a\n§\nb"
    assert sorted(os.listdir(pad.parent)) == ["MEMORY.md", "MEMORY.md.lock"]


def test_looking_makes_no_lock_and_needs_none(cli, project):
    pad = home(project, user="Likes tea.")
    write(pad.with_name("MEMORY.md.bak.1798000000"), "An old copy.")
    with hermes_holding(pad):
        before = tree(project, times=True)
        assert [cli(command).status for command in ("status", "review", "log", "check")] == [0] * 4
        assert tree(project, times=True) == before
    assert "old copy" not in cli("search", "copy").out


@pytest.mark.parametrize("kind", ["link", "pipe"])
def test_a_lock_that_is_not_a_file_is_not_followed(cli, project, kind):
    pad, outside = home(project), project.parent / "outside"
    cli.json("log")
    write(pad, "a")
    lock_of(pad).symlink_to(outside) if kind == "link" else os.mkfifo(lock_of(pad))
    refused = cli("undo", cli.json("log")["operations"][0]["id"])
    assert (refused.status, pad.read_text(), outside.exists()) == (3, "a", False)
    assert "Could not take the lock" in refused.err


def test_a_linked_file_is_locked_beside_the_link(project, open_workspace):
    kept, pad = write(project.parent / "dotfiles/notes.md", "a\n§\nb"), home(project, user="")
    pad.unlink()
    pad.symlink_to(kept)
    edit(open_workspace(), pad)
    assert (kept.read_text("utf-8"), os.listdir(kept.parent)) == ("c\n§\nb", ["notes.md"])
    assert lock_of(pad).is_file()


def test_another_runtimes_agent_takes_it_for_a_file_that_it_imports(project, open_workspace):
    profile = home(project / "agent", user="a").with_name("USER.md")
    write(project / "CLAUDE.md", f"@{profile}\n")
    workspace = open_workspace()
    assert [state.agent.runtime for state in workspace.states()] == ["claude-code"]
    edit(workspace, profile)
    assert lock_of(profile).is_file()


async def test_the_app_answers_while_it_waits(project, open_workspace, monkeypatch):
    pad, waiting = home(project, "a\n§\nb"), threading.Event()
    monkeypatch.setattr(locks, "WAIT_SECONDS", 30)
    intrude(monkeypatch, "_take", waiting.set, owner=locks)
    workspace = open_workspace()
    async with using(workspace) as person:
        with hermes_holding(pad):
            person.app.run_worker(person.app.attempt(lambda: edit(workspace, pad)))
            await person.until(waiting.is_set)
            await person.pilot.press("3")
            await person.sees("Hermes has no topic files")
        await person.until(lambda: pad.read_text("utf-8") == "c\n§\nb")
