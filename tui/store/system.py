"""What the operating system offers for writing beside a process that takes no lock.

Linux has leases, which tell whether anyone has a file open for writing, and an atomic exchange.
Elsewhere a quiet period stands in for the first, and a hard link for the second.
"""

import contextlib
import ctypes
import errno
import os
import shutil
import signal
import sys
import time
from pathlib import Path

WAIT_SECONDS = 2.0
_QUIET_SECONDS = 0.05
_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCHANGE = -100, 1, 2
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP}


class BusyError(OSError):
    def __init__(self, path: Path) -> None:
        super().__init__(errno.EBUSY, "another program keeps it open for writing", str(path))


def read_settled(path: Path, wait: float | None = None) -> bytes | None:
    """A file's content at a moment when nobody is writing it. None if there is no file."""
    deadline = time.monotonic() + (WAIT_SECONDS if wait is None else wait)
    while True:
        try:
            with path.open("rb") as stream:
                before = os.fstat(stream.fileno())
                leased = _lease(stream.fileno())
                data = stream.read()
                unchanged = os.fstat(stream.fileno()).st_mtime_ns == before.st_mtime_ns
        except FileNotFoundError:
            return None
        is_quiet = unchanged and abs(time.time() - before.st_mtime) >= _QUIET_SECONDS
        if leased or (leased is None and is_quiet):
            return data
        if time.monotonic() > deadline:
            raise BusyError(path)
        time.sleep(0.002)


def stage(path: Path, data: bytes, like: Path, mode: int | None) -> None:
    """Write a temporary file, with the permissions and attributes of `like` if that exists."""
    exists = like.exists()
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o600 if exists or mode else 0o666), "wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if exists:
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(path, like.stat().st_uid, like.stat().st_gid)
        shutil.copystat(like, path)
        # Claude Code silently overwrites a file whose mtime is older than its last read.
        os.utime(path)
    elif mode is not None:
        path.chmod(mode)


def swap_in(new: Path, target: Path, displaced: Path) -> None:
    """Put `new` at `target`. The old file itself, which a writer may hold, goes to `displaced`."""
    if _rename(new, target, _RENAME_EXCHANGE):
        os.replace(new, displaced)
        return
    displaced.unlink(missing_ok=True)
    try:
        os.link(target, displaced)
    except OSError:
        shutil.copy2(target, displaced)
    os.replace(new, target)


def create(new: Path, target: Path) -> None:
    """Move `new` to `target`, or raise FileExistsError."""
    if _rename(new, target, _RENAME_NOREPLACE):
        return
    try:
        os.link(new, target)
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from None
        os.replace(new, target)
    else:
        new.unlink()


def _lease(descriptor: int) -> bool | None:
    """Whether a read lease was granted, until the file is closed. None if there are none here."""
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        # A writer that breaks the lease would by default kill us with SIGIO. SIGURG is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


def _rename(source: Path, target: Path, flag: int) -> bool:
    """False if this system or file system has no such rename."""
    if sys.platform != "linux":
        return False
    renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if renameat2 is None:
        return False
    if renameat2(_AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target), flag) == 0:
        return True
    if (code := ctypes.get_errno()) in _UNSUPPORTED:
        return False
    raise OSError(code, os.strerror(code), str(target))
