"""A change on a disk that is full, read-only or failing."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from racing import (
    MERGE,
    NOBODY,
    TRIM,
    failing,
    intrude,
    linux_only,
    needs_fork,
    start,
    state,
    status_of,
    use_path,
)

from sevenfold.store.tables.history import History
from sevenfold.store.writing.pending import is_pending

import memories
from memories import tree, write


@pytest.fixture(params=["native", "portable"])
def pad(request, project, monkeypatch):
    use_path(monkeypatch, request.param)
    return memories.plain(project)


@pytest.mark.parametrize("step", ["stage", "move", "swap_in", "sync_folders"])
def test_an_error_at_any_one_call_leaves_everything_as_it_was(cli, pad, monkeypatch, step):
    before = tree(pad.parent)
    for fine in range(20):
        with monkeypatch.context() as patched:
            intrude(patched, step, *[lambda: None] * fine, failing(errno.ENOSPC))
            result = cli(*MERGE)
        if result.status == 0:
            break
        assert (result.status, "No space left" in result.err) == (3, True)
        assert tree(pad.parent) == before
    assert fine
    assert len(cli.json("log")["operations"]) == 1


@pytest.mark.parametrize("step", ["add", "finish"])
def test_a_history_that_cannot_be_written_stops_the_change(cli, pad, monkeypatch, step):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    before = tree(pad.parent)
    monkeypatch.setattr(History, step, full)
    result = cli(*MERGE)
    assert (result.status, "disk is full" in result.err) == (3, True)
    assert tree(pad.parent) == before
    assert not is_pending(state())


@pytest.fixture
def small_disk():
    mounted = []

    def mount(folder):
        folder.mkdir()
        command = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]
        if subprocess.run(command, capture_output=True).returncode:
            pytest.skip("may not mount a file system")
        mounted.append(folder)

    yield mount
    for folder in mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


@linux_only
@pytest.mark.parametrize("full", ["memory", "state"])
def test_a_disk_that_is_really_full_leaves_a_change_whole_or_absent(cli, project, small_disk, full):
    small_disk(folder := project / "memory" if full == "memory" else state())
    memories.plain(project)
    before = tree(project)
    cli.json("log")
    for pages in range(200):
        write(folder / ".filler", bytes(max(0, shutil.disk_usage(folder).free - pages * 4096)))
        status = cli(*MERGE).status
        (folder / ".filler").unlink()
        if cli.json("log")["operations"]:
            break
        assert (status, tree(project)) == (3, before)
    assert (status, pages > 1) == (0, True)
    cli.json("undo")
    assert tree(project) == before


@pytest.fixture
def unprivileged(cli, monkeypatch):
    """A project, and a way to run a command in it as a user whom permissions bind."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        for variable in ("HOME", "CLAUDE_CONFIG_DIR", "SEVENFOLD_HOME"):
            monkeypatch.setenv(variable, str(root / "state"))
        for variable in ("SEVENFOLD_CLAUDE_MANAGED_DIR", "TIKTOKEN_CACHE_DIR"):
            monkeypatch.setenv(variable, str(root / "none"))
        (root / "project").mkdir()
        monkeypatch.chdir(root / "project")

        def command(*words):
            if os.getuid() == 0:
                for path in (root, *root.rglob("*")):
                    os.chown(path, NOBODY, NOBODY)
                os.setgid(NOBODY)
                os.setuid(NOBODY)
            return cli(*words).status

        yield root / "project", lambda *words: status_of(start(lambda: command(*words)))


@needs_fork
@pytest.mark.parametrize("guarded", ["system", "system/pad.md", "knowledge", "../../../state"])
def test_a_read_only_folder_or_file_refuses_the_whole_change(cli, unprivileged, guarded):
    project, run = unprivileged
    path = memories.lingtai_new(project).parents[1] / guarded
    trim = (*TRIM[:-1], "400")
    cli.json(*trim)
    cli.json("undo")
    before, mode = tree(project), path.stat().st_mode
    path.chmod(mode & ~0o222)
    assert run(*trim) == 3
    path.chmod(mode)
    assert tree(project) == before
    assert run(*trim) == 0
    assert tree(project) != before


@needs_fork
def test_a_recovery_that_cannot_write_yet_is_tried_again(cli, unprivileged, monkeypatch):
    project, run = unprivileged
    folder = memories.plain(project).parent
    before = tree(project)
    with monkeypatch.context() as patched:
        intrude(patched, "swap_in", lambda: None, sys.exit)
        cli(*MERGE)
    folder.chmod(0o555)
    assert (run("status"), run(*TRIM)) == (0, 3)
    assert is_pending(state())
    folder.chmod(0o755)
    assert run("status") == 0
    assert tree(project) == before
