"""JSON Lines files that only grow: each line is read once, and only its digest is kept."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Generic, TypeVar, cast

from .files import Signature, json_or_none
from .opening import check_missing, open_regular

K = TypeVar("K")
T = TypeVar("T")

RECENT_BYTES = 16 * 2**20
LONGEST_LINE = 16 * 2**20
_CHUNK_BYTES = 4 * 2**20
_SEAM_BYTES = 256
_LAST_PLAUSIBLE_TIME = 4e9


class Digest(ABC, Generic[T]):
    """Folds the records of one log into a value."""

    marks: ClassVar[tuple[bytes, ...]] = (b"{",)
    """Only lines that hold one of these are parsed."""
    landmarks: ClassVar[tuple[bytes, ...]] = ()
    """The same, for what lies more than `RECENT_BYTES` from the end when first read."""

    @abstractmethod
    def add(self, record: dict[str, Any]) -> None:
        """A record is foreign JSON: any field may be missing, or of any type."""

    @abstractmethod
    def result(self) -> T:
        """A value that later records will not change."""


@dataclass
class _Bookmark:
    digest: Digest[Any]
    offset: int = 0
    seams: tuple[bytes, bytes] = (b"", b"")
    """The first and the last bytes read. If either differs, the file was rewritten."""
    signature: Signature = None
    result: Any = None


class Logs:
    def __init__(self) -> None:
        self._bookmarks: dict[tuple[Path, object], _Bookmark] = {}
        self._lock = threading.Lock()

    def follow(self, path: Path, found: Signature, kind: type[Digest[T]]) -> T:
        with self._lock:
            mark = self._bookmarks.pop((path, kind), None)
            if found is None:
                check_missing(path)
                return kind().result()
            if mark is None or mark.signature != found:
                try:
                    with open_regular(path) as stream:
                        mark = _catch_up(stream, mark, kind)
                except FileNotFoundError:
                    return kind().result()
                mark.signature = found
            self._bookmarks[path, kind] = mark
            return cast(T, mark.result)


def moment(value: object) -> float | None:
    """Unix seconds, from those or from an ISO time."""
    try:
        seconds = datetime.fromisoformat(value).timestamp() if isinstance(value, str) else value
    except (ValueError, OverflowError, OSError):
        return None
    is_time = isinstance(seconds, int | float) and 1 < seconds < _LAST_PLAUSIBLE_TIME
    return float(cast(float, seconds)) if is_time else None


def keep_recent(table: dict[K, T], key: K, value: T, most: int) -> None:
    """For a digest's tables: one that is full forgets its oldest key."""
    table.pop(key, None)
    table[key] = value
    if len(table) > most:
        del table[next(iter(table))]


def _catch_up(stream: BinaryIO, mark: _Bookmark | None, kind: type[Digest[Any]]) -> _Bookmark:
    if mark is None or _seams(stream, mark.offset) != mark.seams:
        mark = _Bookmark(kind())
    size = stream.seek(0, os.SEEK_END)
    stream.seek(mark.offset)
    while chunk := stream.read(_CHUNK_BYTES) + stream.readline(LONGEST_LINE):
        end = chunk.rfind(b"\n") + 1
        # A last line with no newline is still being written, unless it is already whole.
        if len(chunk) - end >= LONGEST_LINE or _record(chunk[end:]) is not None:
            end = len(chunk)
        is_recent = size - mark.offset - end <= RECENT_BYTES
        for line in _lines_with(chunk[:end], kind.marks if is_recent else kind.landmarks):
            if (record := _record(line)) is not None:
                mark.digest.add(record)
        mark.offset += end
        if end < len(chunk):
            break
    mark.seams, mark.result = _seams(stream, mark.offset), mark.digest.result()
    return mark


def _seams(stream: BinaryIO, offset: int) -> tuple[bytes, bytes]:
    length = min(offset, _SEAM_BYTES)
    stream.seek(0)
    first = stream.read(length)
    stream.seek(offset - length)
    return first, stream.read(length)


def _lines_with(data: bytes, marks: tuple[bytes, ...]) -> Iterator[bytes]:
    spans = set()
    for mark in marks:
        end = 0
        while (at := data.find(mark, end)) >= 0:
            end = data.find(b"\n", at) + 1 or len(data)
            spans.add((data.rfind(b"\n", 0, at) + 1, end))
    return (data[start:end] for start, end in sorted(spans))


def _record(line: bytes) -> dict[str, Any] | None:
    value = json_or_none(line.decode("utf-8-sig", "replace")) if line else None
    return value if isinstance(value, dict) else None
