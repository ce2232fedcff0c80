"""What a write keeps of a file, and how it works on other systems."""

import os
import subprocess
import sys
from contextlib import closing

import pytest
from racing import (
    MERGE,
    TRIM,
    intrude,
    linux_only,
    state,
    use_path,
)

from sevenfold.model.change import Change, Edit
from sevenfold.model.errors import RefusedError
from sevenfold.model.history.operation import Author, Description
from sevenfold.model.text.three_way import merge_lines
from sevenfold.store.database import Database
from sevenfold.store.writing import native, system
from sevenfold.store.writing.writer import Writer

import memories
from memories import append, tree, write


@pytest.fixture(params=["native", "portable", "linkless"])
def pad(request, project, monkeypatch):
    use_path(monkeypatch, request.param)
    return memories.plain(project)


def moved_and_linked(path, real):
    path.rename(real)
    path.symlink_to(os.path.relpath(real, path.parent))
    return real


def test_links_and_modes_survive_and_the_mtime_is_fresh(cli, pad, project):
    real = moved_and_linked(pad, project / "real.md")
    real.chmod(0o640)
    os.utime(real, (1, 1))
    assert str(real) in cli.proposals("trim", "--budget", 600)[0]["diff"]
    cli.json(*TRIM)
    assert pad.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert real.stat().st_mtime > 1e9


def test_a_linked_folder_is_written_through(cli, pad, project):
    real = moved_and_linked(pad.parent, project / "kept")
    before = tree(real)
    cli.json(*MERGE)
    assert not (real / "pump-restart.md").exists()
    cli.json("undo")
    assert pad.parent.is_symlink()
    assert tree(real) == before


def apply(*edits):
    told = Description("agent", Author.SEVENFOLD, "edit", "")
    with closing(Database(state())) as database:
        return Writer(database).apply(
            Change(edits), told, {}, lambda _, *sides: merge_lines(*sides)
        )


def test_deleting_a_link_leaves_its_file_and_undo_brings_the_link_back(pad, project):
    real = moved_and_linked(pad, project / "shared.md")
    before, text, data = tree(project), os.readlink(pad), real.read_bytes()
    assert "was a link" in apply(Edit(pad, data, None)).warnings[0]
    assert (pad.is_symlink(), real.read_bytes()) == (False, data)
    apply(Edit(pad, None, data))
    assert os.readlink(pad) == text
    assert tree(project) == before


def test_two_names_of_one_file_must_agree(project):
    real = moved_and_linked(link := write(project / "a.md", "old"), project / "b.md")
    with pytest.raises(RefusedError, match="are one file"):
        apply(Edit(link, b"old", b"new"), Edit(real, b"old", None))
    apply(Edit(link, b"old", b"new"), Edit(real, b"old", b"new"))
    assert (link.is_symlink(), real.read_text()) == (True, "new")


@linux_only
def test_extended_attributes_and_a_deleted_files_mode_survive(cli, pad):
    try:
        os.setxattr(pad, "user.tag", b"red")
    except OSError:
        pytest.skip("no extended attributes here")
    (topic := pad.with_name("pump-restart.md")).chmod(0o604)
    cli.json(*MERGE)
    cli.json("undo")
    assert os.getxattr(pad, "user.tag") == b"red"
    assert topic.stat().st_mode & 0o777 == 0o604


def test_another_hard_link_is_warned_of(cli, project):
    os.link(memories.plain(project), project / "twin.md")
    assert "other hard links" in cli(*TRIM).err


WITHOUT_UNIX = """
import os, signal, sys
sys.modules["ctypes"] = sys.modules["fcntl"] = sys.modules["pwd"] = sys.modules["resource"] = None
for name in "chown fchown link fork getuid O_NOFOLLOW O_NONBLOCK O_DIRECTORY O_CLOEXEC".split():
    delattr(os, name)
for name in "SIGURG SIGIO SIGPIPE SIGHUP".split():
    delattr(signal, name)
from sevenfold.cli.main import main
sys.exit(main(["status"]) or main(["approve", "--all", "--queue", "merge"]) or main(["undo"]))
"""


@linux_only
def test_it_starts_and_writes_with_no_call_that_only_unix_has(cli, project):
    memories.plain(project)
    before = tree(project)
    run = subprocess.run([sys.executable, "-c", WITHOUT_UNIX], capture_output=True)
    assert run.returncode == 0, run.stderr
    assert [each["action"] for each in cli.json("log")["operations"]] == ["undo", "merge"]
    assert tree(project) == before


class MacOs:
    """Its calls as documented, played by Linux's."""

    def __init__(self):
        self.call, self.flags = native._call, set()

    def __call__(self, name, *arguments):
        if name != "renamex_np":
            return None
        old, new, flag = arguments
        self.flags.add(flag)
        return self.call("renameat2", -100, old, -100, new, {2: 2, 4: 1}[flag])


class Windows:
    """ReplaceFileW as documented. It fails first with each of `errors`."""

    def __init__(self, *errors):
        self.errors = list(errors)

    def __call__(self, name, *arguments):
        if name != "ReplaceFileW":
            return None
        replaced, replacement, backup, *_ = arguments
        code = self.errors.pop(0) if self.errors else 0
        if code in (0, 1177):
            os.rename(replaced, backup)
        if code == 0:
            os.rename(replacement, replaced)
        return code


@linux_only
@pytest.mark.parametrize(
    "make", [MacOs, Windows, lambda: Windows(32, 1175, 1176), lambda: Windows(1177, 50)]
)
def test_other_systems_calls_merge_a_last_moment_write(cli, project, monkeypatch, make):
    pad, other = memories.plain(project), make()
    monkeypatch.setattr(native, "_call", other)
    intrude(monkeypatch, "swap_in", lambda: append(pad, "- Raced.\n"))
    cli.json(*TRIM)
    assert pad.read_text().endswith("- Raced.\n")
    assert cli.layer(1)["prompt_tokens"] < 620
    assert other.flags == {2, 4} if make is MacOs else not other.errors


def test_a_sharing_violation_that_lasts_is_a_refusal(cli, project, monkeypatch):
    memories.plain(project)
    before = tree(project)
    monkeypatch.setattr(native, "_call", Windows(*[32] * 1000))
    monkeypatch.setattr(system, "WAIT_SECONDS", 0.1)
    assert "another program is using it" in cli(*TRIM).err
    assert tree(project) == before
