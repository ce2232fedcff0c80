"""A table of counts that forgets the unused ones, so that it stays small in an app left open."""

from time import monotonic

_FEW, _MANY = 2000, 100_000
_GENERATION_SECONDS = 10


class Recent:
    """Two generations. One that is filled in a burst, as by a large memory, may grow large."""

    def __init__(self) -> None:
        self._new: dict[int, int] = {}
        self._old: dict[int, int] = {}
        self._began = monotonic()

    def get(self, key: int) -> int | None:
        if (count := self._new.get(key)) is None and (count := self._old.get(key)) is not None:
            self._new[key] = count
        return count

    def put(self, key: int, count: int) -> None:
        if (size := len(self._new)) >= _FEW and (
            size >= _MANY or monotonic() - self._began > _GENERATION_SECONDS
        ):
            self._new, self._old, self._began = {}, self._new, monotonic()
        self._new[key] = count

    def all(self) -> dict[int, int]:
        return self._new | self._old
