"""The lock files that a runtime's own writers take. One is made if missing, and never removed."""

import contextlib
import errno
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...model.errors import RefusedError
from ...model.paths import real_path
from ...model.progress import report
from . import native

WAIT_SECONDS = 5.0
WAITING = "Waiting for the agent to unlock its memory"
_POLL_SECONDS = 0.001
# Opening a pipe would wait for its writer.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_UNCHANGED = "Nothing was changed."


@contextlib.contextmanager
def holding(locks: Iterable[Path], wait: float | None = None) -> Iterator[None]:
    """Exclusively, and all within one wait. Raises RefusedError if one can't be had.

    The wait is reported as progress, and so can be cancelled.
    """
    wait = WAIT_SECONDS if wait is None else wait
    deadline = time.monotonic() + wait
    with contextlib.ExitStack() as held:
        taken: list[os.stat_result] = []
        paths = {real_path(lock.parent) / lock.name for lock in locks}
        # The missing ones last, so that a refusal leaves no new file.
        for path in sorted(paths, key=lambda path: (not os.path.lexists(path), path)):
            try:
                while not _take(path, held, taken):
                    if time.monotonic() >= deadline:
                        raise RefusedError(
                            f"Another program has held the lock {path} for {wait:g} seconds.",
                            f"{_UNCHANGED} Try again when the agent has finished writing.",
                        )
                    report(WAITING, int(time.monotonic() + wait - deadline), int(wait))
                    time.sleep(_POLL_SECONDS)
            except OSError as error:
                message = f"Could not take the lock {path}: {error.strerror}."
                raise RefusedError(message, _UNCHANGED) from error
        yield


def _take(path: Path, held: contextlib.ExitStack, taken: list[os.stat_result]) -> bool:
    with contextlib.ExitStack() as trying:
        try:
            descriptor = _open(path)
            trying.callback(os.close, descriptor)
            status = os.fstat(descriptor)
            # A second name of a file that we hold would have us wait for ourselves.
            if not any(os.path.samestat(status, other) for other in taken):
                _lock(descriptor, trying)
            # A lock on a file that someone has removed meanwhile keeps nobody out.
            if not os.path.samestat(status, path.lstat()):
                return False
        except (BlockingIOError, FileExistsError, FileNotFoundError):
            return False
        taken.append(status)
        held.push(trying.pop_all())
        return True


def _open(path: Path) -> int:
    if not os.path.lexists(path):
        return _create(path)
    if not stat.S_ISREG(path.lstat().st_mode):
        cause = "it is a link" if path.is_symlink() else "it is not a regular file"
        raise OSError(errno.EINVAL, cause)
    try:
        # Over NFS an exclusive lock needs a file that is open for writing.
        return os.open(path, os.O_RDWR | _CAREFULLY)
    except PermissionError:
        return os.open(path, os.O_RDONLY | _CAREFULLY)


def _create(path: Path) -> int:
    """The agent may be another user, and could save nothing if it could not open its lock."""
    if not os.path.lexists(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    folder = path.parent.stat()
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL | _CAREFULLY, 0o600)
    if sys.platform != "win32":
        for owner, group in ((-1, folder.st_gid), (folder.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, group)
        with contextlib.suppress(OSError):
            os.fchmod(descriptor, 0o660 if folder.st_mode & stat.S_IWGRP else 0o600)
    return descriptor


def _lock(descriptor: int, held: contextlib.ExitStack) -> None:
    """`flock`, or on Windows a lock on the first byte. Raises BlockingIOError."""
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError as error:
            raise BlockingIOError from error
        held.callback(msvcrt.locking, descriptor, msvcrt.LK_UNLCK, 1)
    else:
        native.lock(descriptor)
