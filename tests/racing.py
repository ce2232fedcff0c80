"""Standing in for an agent, a crash or another system at a chosen moment of a write."""

import errno
import os
import signal
import sys
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from sevenfold.store.database import Database
from sevenfold.store.tables.history import History
from sevenfold.store.writing import system

from memories import tree, write

TRIM = ("approve", "--all", "--queue", "trim", "--budget", "600")
MERGE = ("approve", "--all", "--queue", "merge")
NOBODY = 65534
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's calls")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def use_path(monkeypatch, name):
    """`native`, `portable`, or `linkless`: portable on a file system with no hard links."""
    monkeypatch.setattr(system, "QUIET_SECONDS", 0)
    if name != "native":
        monkeypatch.setenv("SEVENFOLD_PORTABLE_WRITES", "1")
    if name == "linkless":
        monkeypatch.setattr(os, "link", failing(errno.EPERM))


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def intrude(monkeypatch, name, *acts, owner=system, on=None):
    """Do one of `acts` before each of the next calls of a function; with `on`, on that path."""
    real, pending = getattr(owner, name), list(acts)

    def intruded(*arguments, **options):
        if pending and (on is None or on in arguments):
            pending.pop(0)()
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, intruded)


def rename_over(path, text):
    os.replace(write(path.with_suffix(".tmp"), text), path)


def state():
    return Path(os.environ["SEVENFOLD_HOME"])


def edits_of(number):
    with closing(Database(state())) as database:
        return History(database).edits(number)


def with_line(files, path, line):
    """A `tree` after an append."""
    return files | {path: (files[path][0] + line.encode(), False)}


def start(work):
    """Run `work` in a process of its own. Its result is the exit status."""
    if child := os.fork():
        return child
    try:
        os._exit(work() or 0)
    except BaseException:
        traceback.print_exc()
        os._exit(70)


def status_of(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _at_each_system_call(work, act):
    looks = {"stat", "lstat", "fstat", "fspath", "_path_normpath", "readlink"}
    count = 0

    def watch(_, event, function):
        nonlocal count
        if event == "c_call" and function.__module__ == "posix" and function.__name__ not in looks:
            act(count := count + 1)

    sys.setprofile(watch)
    try:
        work()
    finally:
        sys.setprofile(None)


def steps_of(work, *folders):
    """The number of each call into the system that finds the disk changed since the last one."""
    seen, steps = [tree(*folders)], []

    def note(count):
        if (now := tree(*folders)) != seen[0]:
            seen[0] = now
            steps.append(count)

    _at_each_system_call(work, note)
    return steps


def kill_at(step, work):
    def die(count):
        if count == step:
            os.kill(os.getpid(), signal.SIGKILL)

    assert status_of(start(lambda: _at_each_system_call(work, die))) == -signal.SIGKILL
