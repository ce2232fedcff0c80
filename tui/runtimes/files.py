"""Reading one file or folder safely, and not again until it changes."""

import json
import os
import stat
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.blocks import BOM, Block, parse

T = TypeVar("T")
Signature = tuple[int, ...] | None

MAX_FILE_BYTES = 16 * 2**20
TAIL_BYTES = 4 * 2**20
# Within this time a second write can leave size and timestamps as they were.
_TIMESTAMP_GRAIN_NS = 2 * 10**9
_REWRITE_SECONDS = 0.15


class UnreadableError(Exception):
    pass


class File:
    """One version of a file. What is worked out from it lives as long as it does."""

    def __init__(self, path: Path, data: bytes, is_link: bool = False) -> None:
        self.path = path
        self.data = data
        self.is_link = is_link
        self._derived: dict[object, object] = {}

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace")

    @cached_property
    def is_utf8(self) -> bool:
        return b"\0" not in self.data and self.text.encode() == self.data

    @cached_property
    def lf_text(self) -> str:
        """As Python's text mode reads it."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return parse(self.text, self.path)

    @cached_property
    def json(self) -> Any:
        """None if it is not JSON."""
        return _json_or_none(self.text.removeprefix(BOM))

    def records(self, *containing: bytes) -> list[dict[str, Any]]:
        """The objects of a JSON Lines file. Broken and unfinished lines are passed over."""
        lines = self.data.split(b"\n")
        if containing:
            lines = [line for line in lines if any(mark in line for mark in containing)]
        values = (_json_or_none(line.decode("utf-8", "replace")) for line in lines if line)
        return [value for value in values if isinstance(value, dict)]

    def derive(self, work: Callable[["File"], T]) -> T:
        if work not in self._derived:
            self._derived[work] = work(self)
        return cast(T, self._derived[work])


def _json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(value: object, *keys: str, expect: type[T]) -> T | None:
    """A nested value of foreign JSON, if it is there and has the expected type."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, expect) else None


def signature(path: Path) -> Signature:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_folder(found: Signature) -> bool:
    return found is not None and stat.S_ISDIR(found[0])


class Disk:
    def __init__(self) -> None:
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
