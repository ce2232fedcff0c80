"""Opening a path that could be anything: a pipe, a device, a link that loops."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..model.present import unrepeatable
from .files import UnreadableError

# Opening a pipe would wait for a writer, and opening a terminal could make it ours.
_AT_ONCE = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0)
_KINDS = {
    stat.S_IFDIR: "a folder",
    stat.S_IFIFO: "a pipe",
    stat.S_IFSOCK: "a socket",
    stat.S_IFCHR: "a device",
    stat.S_IFBLK: "a device",
}
_OUT_OF_REACH = {
    errno.ELOOP: "its folder is a link that loops",
    errno.EACCES: "its folder can't be opened",
}


def check_missing(path: Path) -> None:
    """Raises if it is not so much missing as out of reach."""
    try:
        is_link = stat.S_ISLNK(os.lstat(path).st_mode)
    except (OSError, ValueError) as error:
        if cause := _OUT_OF_REACH.get(getattr(error, "errno", 0)):
            raise UnreadableError(cause) from error
    else:
        if is_link:
            raise UnreadableError("a link that loops or leads nowhere")


def _check_regular(mode: int) -> None:
    if not stat.S_ISREG(mode):
        raise UnreadableError(f"{_KINDS.get(stat.S_IFMT(mode), 'something')}, not a regular file")


@contextmanager
def open_regular(path: Path) -> Iterator[BinaryIO]:
    """Never waits, even for a pipe that has only just taken a file's place.

    Raises FileNotFoundError, or else UnreadableError.
    """
    try:
        _check_regular(os.stat(path).st_mode)  # Merely opening a device can set it going.
        with open(path, "rb", opener=_open_at_once) as stream:
            _check_regular(os.fstat(stream.fileno()).st_mode)
            yield stream
    except FileNotFoundError:
        raise
    except OSError as error:
        if not isinstance(error, PermissionError):
            unrepeatable()  # It may be a passing fault.
        raise UnreadableError(error.strerror or str(error)) from error


def _open_at_once(path: str, flags: int) -> int:
    return os.open(path, os.O_RDONLY | flags | _AT_ONCE)


def start_of(path: Path, length: int) -> bytes | None:
    """None if it is missing or can't be read."""
    try:
        with open_regular(path) as stream:
            return stream.read(length)
    except (FileNotFoundError, UnreadableError):
        return None
