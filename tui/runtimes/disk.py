"""Reading a file safely, and not again until it changes."""

import os
import stat
import time
from pathlib import Path

from .files import File, Signature, UnreadableError
from .logs import Logs

MAX_FILE_BYTES = 16 * 2**20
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
            if os.path.islink(path):
                raise UnreadableError("a link that loops or leads nowhere")
            return None
        mode, _, size, _, changed = found
        if cached is None or trusted != found:
            if not stat.S_ISREG(mode):
                raise UnreadableError("not a regular file")
            if size > MAX_FILE_BYTES and not tail:
                raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
            data = _read(path, max(0, size - TAIL_BYTES) if tail else 0)
            if data == b"" and cached is not None and cached.data:
                data = _await_rewrite(path)
            if data is None:
                return None
            if cached is None or cached.data != data or cached.is_link != path.is_symlink():
                cached = File(path, data, path.is_symlink())
        settled = tail or time.time_ns() - changed > _TIMESTAMP_GRAIN_NS
        self._cache[path, tail] = found if settled else None, cached
        return cached


def _read(path: Path, offset: int) -> bytes | None:
    try:
        with path.open("rb") as stream:
            if offset:
                stream.seek(offset)
                stream.readline()
            return stream.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from error


def _await_rewrite(path: Path) -> bytes | None:
    """An agent that rewrites in place truncates first. Give it a moment to write."""
    deadline = time.monotonic() + _REWRITE_SECONDS
    while (data := _read(path, 0)) == b"" and time.monotonic() < deadline:
        time.sleep(0.01)
    return data
