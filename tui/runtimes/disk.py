"""Reading a file safely, and not again until it changes."""

import os
import time
from pathlib import Path

from . import ceilings
from .files import File, Signature, UnreadableError
from .logs import Logs
from .opening import check_missing, open_regular

TAIL_BYTES = 4 * 2**20
# Within this time a second write can leave size and timestamps as they were.
_TIMESTAMP_GRAIN_NS = 2 * 10**9
_REWRITE_SECONDS = 0.15


class Disk:
    def __init__(self) -> None:
        self.logs = Logs()
        self._cache: dict[tuple[Path, bool], tuple[Signature, File]] = {}

    def read(self, path: Path, found: Signature, tail: bool) -> File | None:
        """The file that `found` describes; with `tail`, only its last whole lines."""
        trusted, cached = self._cache.pop((path, tail), (None, None))
        if found is None:
            check_missing(path)
            return None
        _, _, size, _, changed = found
        if cached is None or trusted != found:
            data = _read(path, max(0, size - TAIL_BYTES) if tail else 0)
            if data == b"" and cached is not None and cached.data:
                data = _await_rewrite(path)
            if data is None:
                return None
            is_link = os.path.islink(path)
            if cached is None or cached.data != data or cached.is_link != is_link:
                cached = File(path, data, is_link)
        settled = tail or time.time_ns() - changed > _TIMESTAMP_GRAIN_NS
        self._cache[path, tail] = found if settled else None, cached
        return cached


def _read(path: Path, offset: int) -> bytes | None:
    too_large = UnreadableError(f"larger than the limit of {ceilings.FILE_BYTES >> 20} MiB")
    try:
        with open_regular(path) as stream:
            if (size := os.fstat(stream.fileno()).st_size - offset) > ceilings.FILE_BYTES:
                raise too_large
            if offset:
                stream.seek(offset)
                stream.readline(TAIL_BYTES)
            data = stream.read(max(size, 0) + 1) or b""
            if len(data) > size:  # It is still growing, or its size says nothing.
                data += stream.read(ceilings.FILE_BYTES) or b""
    except FileNotFoundError:
        return None
    if len(data) > ceilings.FILE_BYTES:
        raise too_large
    if max(data.count(b"\n"), data.count(b"\r")) > ceilings.FILE_LINES:
        raise UnreadableError(f"longer than the limit of {ceilings.FILE_LINES:,} lines")
    return data


def _await_rewrite(path: Path) -> bytes | None:
    """An agent that rewrites in place truncates first. Give it a moment to write."""
    deadline = time.monotonic() + _REWRITE_SECONDS
    while (data := _read(path, 0)) == b"" and time.monotonic() < deadline:
        time.sleep(0.01)
    return data
