"""Reading a runtime's SQLite file while it runs, without a lock, a write or a side file."""

import struct
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from ..model.present import unrepeatable
from .files import UnreadableError
from .opening import open_regular
from .reading import Reading

T = TypeVar("T")

#: A larger database is read as of its last checkpoint.
REPLAYED_BYTES = 128 * 2**20
_MOST_STEPS = 50_000_000
_LOG_HEADER, _FRAME_HEADER = 32, 24


class Database(Protocol):
    def execute(self, sql: str, parameters: tuple[Any, ...] = ..., /) -> Iterator[Any]: ...


def query(reading: Reading, path: Path, ask: Callable[..., T], *arguments: Hashable) -> T | None:
    """`ask(database, *arguments)`, which is run again only when the file has changed.

    None if it is missing or can't be read; the latter is reported as a problem.
    """
    log = path.with_name(f"{path.name}-wal")
    size, logged = reading.size(path), reading.size(log)
    if not size:
        return None
    is_replayed = logged > _LOG_HEADER and size + logged <= REPLAYED_BYTES
    stamp = (size, logged, reading.modified(path), reading.modified(log))
    answer, cause = _answer(path, log if is_replayed else None, stamp, ask, arguments)
    if cause:
        reading.report(path, f"skipped: {cause}")
    return cast(T | None, answer)


def has_table(database: Database, name: str) -> bool:
    sql = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
    return any(database.execute(sql, (name,)))


@lru_cache(maxsize=64)
def _answer(
    path: Path,
    log: Path | None,
    stamp: object,
    ask: Callable[..., object],
    arguments: tuple[Hashable, ...],
) -> tuple[object, str]:
    """Even a read-only connection makes and writes -shm, so SQLite never sees the log."""
    import sqlite3

    try:
        with open_regular(path) as stream:
            image = _replayed(bytearray(stream.read(REPLAYED_BYTES)), log) if log else None
        address = ":memory:" if image else f"{path.as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as database:
            if image:
                database.deserialize(image)
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            database.set_progress_handler(lambda: 1, _MOST_STEPS)
            return ask(database, *arguments), ""
    except FileNotFoundError:
        return None, ""
    except UnicodeError:
        return None, "it holds a name that is not UTF-8"
    except (sqlite3.Error, UnreadableError, MemoryError) as error:
        unrepeatable()  # It may be a passing fault.
        return None, str(error) or "it is too large"


def _replayed(image: bytearray, log: Path) -> bytearray | None:
    """With the pages of each committed transaction of the write-ahead log in their places."""
    try:
        with open_regular(log) as stream:
            frames = stream.read(REPLAYED_BYTES)
    except FileNotFoundError:
        return None
    size, salts = int.from_bytes(frames[8:12]), frames[16:24]
    pending: dict[int, int] = {}
    for start in range(_LOG_HEADER, len(frames) - _FRAME_HEADER - size + 1, _FRAME_HEADER + size):
        page, pages, own = struct.unpack_from(">II8s", frames, start)
        if own != salts or pages * size > REPLAYED_BYTES:
            break  # Left from before the log last started over.
        pending[page] = start + _FRAME_HEADER
        if pages:
            image[pages * size :] = bytes(max(pages * size - len(image), 0))
            for page, offset in pending.items():
                if 0 < page <= pages:
                    image[(page - 1) * size : page * size] = frames[offset : offset + size]
            pending.clear()
    image[18:20] = b"\1\1"  # The header must no longer ask for a log.
    return image
