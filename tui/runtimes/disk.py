"""Reading a file safely, and not again until it changes."""

import os
import time
from pathlib import Path
from weakref import WeakValueDictionary

from . import ceilings
from .files import File, Signature, UnreadableError, is_settled
from .logs import Logs
from .opening import check_missing, open_regular

TAIL_BYTES = 4 * 2**20
_REWRITE_SECONDS = 0.15


class Disk:
    def __init__(self, longest_log: int | None = None) -> None:
        """Of a log that is longer than `longest_log`, only the end is read until it is studied."""
        self.logs = Logs(longest_log)
        self.studied: set[Path] = set()
        self.shared: WeakValueDictionary[object, object] = WeakValueDictionary()
        self._glance = min(longest_log or TAIL_BYTES, TAIL_BYTES)
        # A version is kept for as long as a reading has it, and so nothing piles up here.
        self._files: WeakValueDictionary[tuple[Path, bool], File] = WeakValueDictionary()

    def read(self, path: Path, found: Signature, tail: bool = False) -> File | None:
        """The file that `found` describes; with `tail`, only its last whole lines."""
        if found is None:
            check_missing(path)
            return None
        size = found[2]
        most = size if not tail else TAIL_BYTES if path in self.studied else self._glance
        unread = max(min(size, TAIL_BYTES) - most, 0)
        file = self._files.get((path, tail))
        if file is not None and file.signature == found and file.unread == unread:
            return file
        is_trusted = tail or is_settled(found)
        data = _read(path, max(0, size - most))
        if data == b"" and not unread and file is not None and file.data:
            data = _await_rewrite(path)
        if data is None:
            return None
        is_link = os.path.islink(path)
        if file is None or file.data != data or file.is_link != is_link:
            file = self._files[path, tail] = File(path, data, is_link)
        file.signature, file.unread = found if is_trusted else None, unread
        return file


def _read(path: Path, offset: int) -> bytes | None:
    too_large = f"larger than the limit of {ceilings.FILE_BYTES >> 20} MiB"
    try:
        with open_regular(path) as stream:
            if (size := os.fstat(stream.fileno()).st_size - offset) > ceilings.FILE_BYTES:
                raise UnreadableError(too_large)
            if offset:
                stream.seek(offset)
                stream.readline(TAIL_BYTES)
            data = stream.read(max(size, 0) + 1) or b""
            if len(data) > size:  # It is still growing, or its size says nothing.
                data += stream.read(ceilings.FILE_BYTES) or b""
    except FileNotFoundError:
        return None
    if len(data) > ceilings.FILE_BYTES:
        raise UnreadableError(too_large)
    ends = (end for end in (b"\n", b"\r") if len(data) > ceilings.FILE_LINES and end in data)
    if any(data.count(end) > ceilings.FILE_LINES for end in ends):
        raise UnreadableError(f"longer than the limit of {ceilings.FILE_LINES:,} lines")
    return data


def _await_rewrite(path: Path) -> bytes | None:
    """An agent that rewrites in place truncates first. Give it a moment to write."""
    deadline = time.monotonic() + _REWRITE_SECONDS
    while (data := _read(path, 0)) == b"" and time.monotonic() < deadline:
        time.sleep(0.002)
    return data
