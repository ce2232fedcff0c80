"""Counts by a hash of their text, so that neither a later run nor an edit repeats the work."""

from array import array
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from hashlib import blake2b
from itertools import islice

from .. import cache
from ..model.text.pieces import Latest, common_ends
from .chunks import WHOLE_BYTES, chunks
from .recent import Recent

#: The counts of this run are kept up to the first number, and older ones up to the second.
_MOST_KEPT, _ROOM_FOR_OLDER = 50_000, 8000
_OPENING = 64
#: What follows a cut decides whether it is one.
_SEAM_BYTES = 4


class KeptCounts:
    def __init__(
        self, count: Callable[[str], int], edition: Callable[[], object], path: str | None
    ) -> None:
        """`count` adds up over `chunks`. Counts that another `edition` made are not used."""
        self._count, self._edition, self._path = count, edition, path
        self._used = Recent()
        self._latest: Latest[tuple[bytes, list[int], list[int]]] = Latest()
        self._has_news = False

    def count(self, text: str) -> int:
        data = text.encode("utf-8", "surrogatepass")
        if (total := self._known(key := _key(data))) is None:
            total = self._count(text) if len(data) <= WHOLE_BYTES else self._count_long(data)
            self._note(key, total)
        return total

    def unknown_bytes(self, text: str) -> int:
        data = text.encode("utf-8", "surrogatepass")
        if self._known(_key(data)) is not None:
            return 0
        return sum(len(part) for part in chunks(data) if self._known(_key(part)) is None)

    def keep(self) -> None:
        if self._path and self._has_news:
            self._has_news, counts = False, self._used.all()
            most = min(max(len(counts), _ROOM_FOR_OLDER), _MOST_KEPT)
            counts = counts | self._saved() | counts
            columns = (array("Q", islice(each, most)) for each in (counts, counts.values()))
            cache.save(self._path, (self._edition(), *(column.tobytes() for column in columns)))

    @cached_property
    def _earlier(self) -> dict[int, int]:
        return self._saved()

    def _saved(self) -> dict[int, int]:
        found = cache.load(self._path) if self._path else None
        if not found or found[0] != self._edition():
            return {}
        return dict(zip(array("Q", found[1]), array("Q", found[2]), strict=True))

    def _count_long(self, data: bytes) -> int:
        """Up to where it differs from the last text that started alike, the sums are known."""
        old, ends, sums = self._latest.get(data[:_OPENING]) or (b"", [0], [0])
        kept = max(bisect_left(ends, common_ends(old, data)[0] - _SEAM_BYTES), 1)
        ends, sums = ends[:kept], sums[:kept]
        for part in chunks(data[ends[-1] :]):
            ends.append(ends[-1] + len(part))
            sums.append(sums[-1] + self._count_chunk(part))
        return self._latest.keep(data[:_OPENING], (data, ends, sums))[2][-1]

    def _count_chunk(self, data: bytes) -> int:
        if (total := self._known(key := _key(data))) is None:
            self._note(key, total := self._count(data.decode("utf-8", "surrogatepass")))
        return total

    def _known(self, key: int) -> int | None:
        if (total := self._used.get(key)) is None and (total := self._earlier.get(key)):
            self._used.put(key, total)
        return total

    def _note(self, key: int, total: int) -> None:
        self._used.put(key, total)
        self._has_news = True


def _key(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest())
