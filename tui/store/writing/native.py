"""The calls that only some systems have. Each says when it is missing, and none is required."""

import errno
import os
import signal
import sys
from functools import cache
from pathlib import Path
from typing import Any

_AT_FDCWD, _LINUX_NOREPLACE, _LINUX_EXCHANGE = -100, 1, 2
_MACOS_SWAP, _MACOS_EXCL, _MACOS_ACL_AND_XATTR = 2, 4, 5
# A sandbox answers EPERM to a call that it does not know.
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM}
_WINDOWS_IGNORE_MERGE_ERRORS = 2
_WINDOWS_UNSUPPORTED = {1, 50, 87}
_WINDOWS_HALF_REPLACED = 1177
#: Access denied, a sharing or a lock violation, and the two ways in which ReplaceFileW backs out.
_WINDOWS_IN_USE = {5, 32, 33, 1175, 1176}


def exchange(first: Path, second: Path) -> bool:
    """Swap two files in one step. False if that can't be done here."""
    return _rename(first, second, _LINUX_EXCHANGE, _MACOS_SWAP)


def rename_new(source: Path, target: Path) -> bool:
    """Rename, or raise FileExistsError. False if that can't be done here."""
    return _rename(source, target, _LINUX_NOREPLACE, _MACOS_EXCL)


def replace_file(new: Path, target: Path, displaced: Path) -> bool:
    """Windows' swap, which keeps ACLs and streams. If False, `target` may be `displaced` by now."""
    names = str(target), str(new), str(displaced)
    code = _call("ReplaceFileW", *names, _WINDOWS_IGNORE_MERGE_ERRORS, None, None)
    if code is None or code == _WINDOWS_HALF_REPLACED or code in _WINDOWS_UNSUPPORTED:
        return False
    if code in _WINDOWS_IN_USE:
        raise BlockingIOError(errno.EBUSY, "another program is using it", str(target))
    if code:
        raise OSError(errno.EIO, f"Windows error {code}", str(target), code)
    return True


def is_in_use(error: OSError) -> bool:
    """Whether it is worth trying again: on Windows a reader or a virus scanner is in the way."""
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return True
    return isinstance(error, BlockingIOError)


def copy_attributes(source: Path, target: Path) -> None:
    """The extended attributes and ACL on macOS, where `shutil.copystat` leaves them out."""
    _call("copyfile", os.fsencode(source), os.fsencode(target), None, _MACOS_ACL_AND_XATTR)


def lease(descriptor: int) -> bool | None:
    """Whether nobody has the file open for writing; then nobody can until it is closed.

    None if there is no way to tell.
    """
    if sys.platform == "linux" and not _is_portable():
        try:
            import fcntl

            # A writer that breaks the lease would by default kill us with SIGIO. SIGURG is ignored.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return False
        except (ImportError, AttributeError, OSError):
            return None
        return True
    return None


def lock(descriptor: int) -> None:
    """Take an advisory lock until the descriptor is closed, or raise BlockingIOError."""
    if sys.platform != "win32":
        try:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except (ImportError, AttributeError, OSError):
            pass


def _is_portable() -> bool:
    return os.environ.get("SEVENFOLD_PORTABLE_WRITES", "0") not in ("", "0")


def _rename(source: Path, target: Path, linux_flag: int, macos_flag: int) -> bool:
    old, new = os.fsencode(source), os.fsencode(target)
    code = _call("renameat2", _AT_FDCWD, old, _AT_FDCWD, new, linux_flag)
    if code is None:
        code = _call("renamex_np", old, new, macos_flag)
    if code is None or code in _UNSUPPORTED:
        return False
    if code:
        raise OSError(code, os.strerror(code), str(target))
    return True


def _call(name: str, *arguments: object) -> int | None:
    """A function of the system's library: 0, or its error's number. None if there is none."""
    if _is_portable() or (function := getattr(_library(), name, None)) is None:
        return None
    import ctypes

    if sys.platform == "win32":
        return 0 if function(*arguments) else ctypes.get_last_error()
    return ctypes.get_errno() if function(*arguments) else 0


@cache
def _library() -> Any:
    try:
        import ctypes

        if sys.platform == "win32":
            return ctypes.WinDLL("kernel32", use_last_error=True)
        return ctypes.CDLL(None, use_errno=True)
    except (ImportError, OSError):
        return None
