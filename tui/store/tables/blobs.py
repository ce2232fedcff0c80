"""File contents, each kept once. A large one is kept in chunks, which its versions share."""

import hashlib
import json
import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from ...model.text.pieces import common_ends
from ..database import Database

_SHORTEST_CHUNK = 4096
# One line in this many may end a chunk. Its content decides, so an insertion shifts no other chunk.
_LINES_PER_BOUNDARY = 16
_LONG = 2**16
# A burst needs a file's first version and its last two at every write.
_KEPT = 4


def content_hash(data: bytes | None) -> str | None:
    if data is None:
        return None
    return _long_hash(data) if len(data) > _LONG else hashlib.sha256(data).hexdigest()


@lru_cache(maxsize=2)  # One record asks for the same two several times.
def _long_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Blobs:
    def __init__(self, database: Database) -> None:
        self._sql, self._contents = database.sql, database.contents
        self._latest: tuple[str, bytes, list[int]] = "", b"", []
        """The last content that was stored in chunks: its hash, and the length of each."""

    def put(self, data: bytes | None) -> str | None:
        key = content_hash(data)
        if key is None or data is None:
            return None
        self._keep(key, data)
        if self._row(key):
            return key
        numbers, start = self._shared_start(data)
        if len(pieces := list(_pieces(data[start:]))) > 1 or numbers:
            self._latest = key, data, [*self._latest[2][: len(numbers)], *map(len, pieces)]
            numbers += map(self._chunk, pieces)
            row = key, b"", json.dumps(numbers, separators=(",", ":"))
            self._sql.execute("INSERT INTO blobs VALUES (?, ?, ?)", row)
        else:
            self._sql.execute("INSERT INTO blobs VALUES (?, ?, NULL)", (key, zlib.compress(data)))
        return key

    def get(self, key: str | None) -> bytes | None:
        if key is None:
            return None
        if key in self._contents:
            return self._keep(key, self._contents[key])
        content, chunks = self._row(key) or (b"", "[]")
        query = (
            "SELECT content FROM json_each(?) AS listed"
            " JOIN chunks ON chunks.id = listed.value ORDER BY listed.key"
        )
        rows = self._sql.execute(query, (chunks,)) if chunks else [(content,)]
        data = b"".join(zlib.decompress(piece) for (piece,) in rows)
        # A damaged copy must never be restored over a sound file.
        if content_hash(data) != key:
            raise sqlite3.DatabaseError("a stored version of a file is damaged")
        return self._keep(key, data)

    def holding(self, is_wanted: Callable[[bytes], object]) -> list[str]:
        """The contents with a piece that passes a test. No line lies in two pieces."""
        chunks = {
            number
            for number, content in self._sql.execute("SELECT id, content FROM chunks")
            if is_wanted(zlib.decompress(content))
        }
        return [
            key
            for key, content, parts in self._sql.execute("SELECT hash, content, chunks FROM blobs")
            if (chunks & set(json.loads(parts)) if parts else is_wanted(zlib.decompress(content)))
        ]

    def replace(self, key: str, data: bytes) -> None:
        """Wherever the history names one content, have it name another."""
        row = self.put(data), key
        for table, column in (("edits", "before"), ("edits", "after"), ("files", "hash")):
            self._sql.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", row)

    def drop_unused(self) -> None:
        self._contents.clear()
        self._sql.execute(
            "DELETE FROM blobs WHERE NOT EXISTS (SELECT 1 FROM edits WHERE before = blobs.hash)"
            " AND NOT EXISTS (SELECT 1 FROM edits WHERE after = blobs.hash)"
            " AND NOT EXISTS (SELECT 1 FROM files WHERE files.hash = blobs.hash)"
            " AND NOT EXISTS (SELECT 1 FROM submissions WHERE base = blobs.hash)"
            " AND NOT EXISTS (SELECT 1 FROM submissions WHERE new = blobs.hash)"
        )
        self._sql.execute(
            "DELETE FROM chunks WHERE id NOT IN (SELECT value FROM blobs, json_each(blobs.chunks))"
        )

    def _shared_start(self, data: bytes) -> tuple[list[int | None], int]:
        """The chunks with which both it and the last long content start, and their length."""
        key, old, lengths = self._latest
        # The row says that they are still stored, and under which numbers.
        if len(data) <= _LONG or b"\0" in data or not (row := self._row(key)) or not row[1]:
            return [], 0
        ends = list(accumulate(lengths[:-1], initial=0))
        count = bisect_left(ends, common_ends(old, data)[0]) - 1
        return (json.loads(row[1])[:count], ends[count]) if count > 0 else ([], 0)

    def _keep(self, key: str, data: bytes) -> bytes:
        self._contents[key] = self._contents.pop(key, data)
        if len(self._contents) > _KEPT:
            del self._contents[next(iter(self._contents))]
        return data

    def _row(self, key: str | None) -> tuple[bytes, str | None] | None:
        query = "SELECT content, chunks FROM blobs WHERE hash = ?"
        row: tuple[bytes, str | None] | None = self._sql.execute(query, (key,)).fetchone()
        return row

    def _chunk(self, piece: bytes) -> int | None:
        key = hashlib.sha256(piece).digest()
        if row := self._sql.execute("SELECT id FROM chunks WHERE hash = ?", (key,)).fetchone():
            return int(row[0])
        query = "INSERT INTO chunks VALUES (NULL, ?, ?)"
        return self._sql.execute(query, (key, zlib.compress(piece))).lastrowid


def _pieces(data: bytes) -> Iterator[bytes]:
    start = 0
    # In UTF-16, the byte of a line end can be half of any character.
    end = -1 if b"\0" in data else data.find(b"\n", _SHORTEST_CHUNK)
    while end >= 0 and (stop := data.find(b"\n", end + 1)) >= 0:
        if stop > end + 2 and zlib.crc32(data[end:stop]) % _LINES_PER_BOUNDARY == 0:
            yield data[start : stop + 1]
            start = stop + 1
            end = data.find(b"\n", start + _SHORTEST_CHUNK)
        else:
            end = stop
    yield data[start:]
