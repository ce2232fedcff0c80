"""Reading and replacing a file beside a process that takes no lock, on any system."""

import contextlib
import errno
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from . import native

T = TypeVar("T")

WAIT_SECONDS = 2.0
#: Without a lease, a file counts as written once it has been left alone this long.
QUIET_SECONDS = 0.05
# An empty file is most likely one that has been truncated for a rewrite.
_LONGER_IF_EMPTY = 10
_LOCK_SECONDS = 15.0


class BusyError(OSError):
    def __init__(self, path: Path) -> None:
        super().__init__(errno.EBUSY, "another program keeps it open for writing", str(path))


def read_settled(path: Path, wait: float | None = None) -> bytes | None:
    """A file's content at a moment when nobody is writing it. None if there is no file."""
    try:
        return _patiently(partial(_read_if_settled, path), wait)
    except FileNotFoundError:
        return None
    except BlockingIOError as error:
        raise BusyError(path) from error


def sees_writers(path: Path) -> bool:
    """Whether `read_settled` knows of a writer that holds this file open and is idle."""
    with _open_regular(path) as stream:
        return native.lease(stream.fileno()) is not None


def stage(path: Path, data: bytes, like: Path | None, mode: int | None) -> None:
    """Write a new file, with the permissions and attributes of `like` if that exists."""
    like = like if like and like.exists() else None
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags, 0o666 if like is None and mode is None else 0o600), "wb") as out:
        out.write(data)
        out.flush()
        os.fsync(out.fileno())
    if like and (chown := getattr(os, "chown", None)):
        # Someone who may not give a file away may still choose its group.
        for owner, group in ((-1, like.stat().st_gid), (like.stat().st_uid, -1)):
            with contextlib.suppress(OSError):
                chown(path, owner, group)
    try:
        if like:
            native.copy_attributes(like, path)
            shutil.copystat(like, path)
            os.utime(path)
        elif mode is not None:
            path.chmod(mode)
    except OSError as error:
        # Some file systems keep no permissions, and the agent may have removed `like`.
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.ENOENT):
            raise


def swap_in(new: Path, target: Path, displaced: Path) -> None:
    """Put `new` at `target`. The old file itself, which a writer may hold, goes to `displaced`.

    With no exchange there is an instant with no file. If someone makes one just then, this raises
    FileExistsError. Renaming over a hard-linked backup has no such instant, but it destroys a file
    that the agent renames into place between the two steps.
    """
    if native.exchange(new, target):
        move(new, displaced)
    elif not _patiently(partial(native.replace_file, new, target, displaced)):
        if not os.path.lexists(displaced):
            move(target, displaced)
        try:
            create(new, target)
        except FileExistsError:
            raise
        except OSError:
            with contextlib.suppress(OSError):
                create(displaced, target)
            raise


def create(new: Path, target: Path) -> None:
    """Move `new` to `target`, or raise FileExistsError."""
    if native.rename_new(new, target):
        return
    try:
        if new.is_symlink():
            target.symlink_to(new.readlink())
        else:
            os.link(new, target)
    except FileExistsError:
        raise
    except (OSError, AttributeError):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from None
        move(new, target)
    else:
        remove(new)


def move(source: Path, target: Path) -> None:
    _patiently(partial(os.rename, source, target))


def remove(path: Path) -> None:
    _patiently(partial(path.unlink, missing_ok=True))


def is_same(first: Path, second: Path) -> bool:
    """Whether `create` has made one from the other."""
    try:
        if first.is_symlink() and second.is_symlink():
            return first.readlink() == second.readlink()
        return os.path.samestat(first.lstat(), second.lstat())
    except FileNotFoundError:
        return False


def sync_folders(folders: Iterable[Path]) -> None:
    """Make renames outlast a power cut, where a folder can be opened and synced."""
    for folder in set(folders):
        with _open_folder(folder) as descriptor:
            try:
                if descriptor is not None:
                    os.fsync(descriptor)
            except OSError as error:
                if error.errno in (errno.EIO, errno.ENOSPC):
                    raise


@contextlib.contextmanager
def folders_locked(files: Iterable[Path]) -> Iterator[None]:
    """Orders Sevenfolds that share no state folder, and puts nothing in the memory to do so."""
    folders = {next(filter(Path.is_dir, file.parents), file.parent) for file in files}
    with contextlib.ExitStack() as held:
        # A change of very many folders must not use up the descriptors.
        for folder in sorted(folders)[:32]:
            if (descriptor := held.enter_context(_open_folder(folder))) is not None:
                _patiently(partial(native.lock, descriptor), _LOCK_SECONDS)
        yield


@contextlib.contextmanager
def _open_folder(folder: Path) -> Iterator[int | None]:
    try:
        descriptor = os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0))
    except OSError:
        yield None
        return
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _open_regular(path: Path) -> BinaryIO:
    """Opening a pipe would wait for its writer, and the file can become one at any moment."""
    descriptor = os.open(
        path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    )
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    return open(descriptor, "rb")


def _read_if_settled(path: Path) -> bytes:
    with _open_regular(path) as stream:
        is_settled = native.lease(stream.fileno())
        if is_settled is not False:
            before, data, after = (
                os.fstat(stream.fileno()),
                stream.read(),
                os.fstat(stream.fileno()),
            )
            quiet = QUIET_SECONDS * (1 if data else _LONGER_IF_EMPTY)
            is_same = (before.st_mtime_ns, len(data)) == (after.st_mtime_ns, after.st_size)
            if is_settled or (is_same and abs(time.time() - after.st_mtime) >= quiet):
                return data
    raise BlockingIOError


def _patiently(attempt: Callable[[], T], wait: float | None = None) -> T:
    deadline = time.monotonic() + (WAIT_SECONDS if wait is None else wait)
    while True:
        try:
            return attempt()
        except OSError as error:
            if not native.is_in_use(error) or time.monotonic() >= deadline:
                raise
        time.sleep(0.002)
