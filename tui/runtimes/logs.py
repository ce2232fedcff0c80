"""JSON Lines files that only grow: each line is read once, and only its digest is kept."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Generic, TypeVar, cast
from weakref import WeakValueDictionary

from ..model.progress import pulse, report
from .files import Signature, json_or_none
from .opening import check_missing, open_regular

K = TypeVar("K")
T = TypeVar("T")

RECENT_BYTES = 16 * 2**20
LONGEST_LINE = 16 * 2**20
#: How much of a long log's end a glance takes in.
GLANCE_BYTES = 2**16
_WIDEST_GLANCE = 2**22
#: One reading takes in no more than this many of the longest logs.
_LOGS_AT_ONCE = 8
_CHUNK_BYTES = 2**19
_SEAM_BYTES = 256
_LAST_PLAUSIBLE_TIME = 4e9


class Digest(ABC, Generic[T]):
    """Folds the records of one log into a value."""

    marks: ClassVar[tuple[bytes, ...]] = (b"{",)
    """Only lines that hold one of these are parsed."""
    landmarks: ClassVar[tuple[bytes, ...]] = ()
    """The same, for what lies more than `RECENT_BYTES` from the end when first read."""
    latest: ClassVar[bytes] = b""
    """Marks the record that tells how things stand. A glance goes back as far as the last one."""

    @abstractmethod
    def add(self, record: dict[str, Any]) -> None:
        """A record is foreign JSON: any field may be missing, or of any type."""

    def skip(self) -> None:
        """Some records were passed over, apart from their landmarks."""

    @abstractmethod
    def result(self) -> T:
        """A value that later records will not change."""


@dataclass
class Bookmark:
    digest: Digest[Any]
    offset: int = 0
    seams: tuple[bytes, bytes] = (b"", b"")
    """The first and the last bytes read. If either differs, the file was rewritten."""
    signature: Signature = None
    result: Any = None
    unread: int = 0
    """The bytes at its start that a glance passed over."""
    first_read: int = 0
    """The bytes that were read to make it, if it is new."""

    @classmethod
    def empty(cls, kind: type[Digest[Any]]) -> "Bookmark":
        return cls(digest := kind(), result=digest.result())


class Logs:
    def __init__(self, longest: int | None = None) -> None:
        """A log that is longer than `longest` gets only a glance, until it is studied."""
        self._longest = longest
        # A digest is kept for as long as a reading has it, or it is the latest.
        self._bookmarks: WeakValueDictionary[tuple[Path, object], Bookmark] = WeakValueDictionary()
        self._latest: Bookmark | None = None
        self._lock = threading.Lock()

    def follow(
        self, path: Path, found: Signature, kind: type[Digest[Any]], spent: int = 0
    ) -> Bookmark:
        """`spent` is how much of other logs the same reading has taken in."""
        with self._lock:
            mark = self._bookmarks.pop((path, kind), None)
            if found is None:
                check_missing(path)
                return Bookmark.empty(kind)
            if mark is None or mark.signature != found:
                try:
                    with open_regular(path) as stream:
                        if mark is None or _seams(stream, mark.offset) != mark.seams:
                            mark = self._begin(stream, kind, spent)
                        else:
                            mark = replace(mark, first_read=0)
                        mark = _catch_up(stream, mark, kind)
                except FileNotFoundError:
                    return Bookmark.empty(kind)
                mark.signature = found
            self._latest = self._bookmarks[path, kind] = mark
            return mark

    def study(self, path: Path, kind: type[Digest[Any]]) -> Bookmark:
        """Read one from its start, and keep nobody waiting meanwhile."""
        with open_regular(path) as stream:
            mark = _catch_up(stream, None, kind)
        with self._lock:
            self._bookmarks[path, kind] = mark
        return mark

    def _begin(self, stream: BinaryIO, kind: type[Digest[Any]], spent: int) -> Bookmark:
        size, start = stream.seek(0, os.SEEK_END), 0
        if self._longest is not None:
            if spent > self._longest * _LOGS_AT_ONCE and not kind.latest:
                start = size
            elif size > self._longest:
                start = _glance_start(stream, size, kind.latest)
        seams = _seams(stream, start)
        return Bookmark(kind(), start, seams, unread=start, first_read=size - start)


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


def _glance_start(stream: BinaryIO, size: int, wanted: bytes) -> int:
    """The start of a line, far enough back to take in a finished one that holds `wanted`."""
    length = GLANCE_BYTES
    while length < size:
        stream.seek(size - length)
        data = stream.read(length)
        first = data.find(b"\n") + 1
        if (first and data.find(wanted, first, data.rfind(b"\n")) >= 0) or length >= _WIDEST_GLANCE:
            return size - length + first
        length *= 4
    return 0


def _catch_up(stream: BinaryIO, mark: Bookmark | None, kind: type[Digest[Any]]) -> Bookmark:
    mark = mark or Bookmark(kind())
    size = stream.seek(0, os.SEEK_END)
    if not kind.landmarks:
        mark.offset = max(mark.offset, size - RECENT_BYTES - _CHUNK_BYTES)
    stream.seek(mark.offset)
    while chunk := stream.read(_CHUNK_BYTES) + stream.readline(LONGEST_LINE):
        if size - mark.offset > _CHUNK_BYTES:
            report("Reading a transcript", mark.offset, size)
        end = chunk.rfind(b"\n") + 1
        # A last line with no newline is still being written, unless it is already whole.
        if len(chunk) - end >= LONGEST_LINE or _record(chunk[end:]) is not None:
            end = len(chunk)
        is_recent = size - mark.offset - end <= RECENT_BYTES
        for line in _lines_with(chunk[:end], kind.marks if is_recent else kind.landmarks):
            pulse()
            if (record := _record(line)) is not None:
                mark.digest.add(record)
        if not is_recent:
            mark.digest.skip()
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
