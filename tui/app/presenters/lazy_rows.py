"""Long lists whose members are made only when they are drawn."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar, overload

from .rows import Row

T = TypeVar("T")


class Lazy(Sequence[T], Generic[T]):
    """`keys` has each member's key, or "". If none has one, leave it empty and give `length`."""

    def __init__(self, keys: Sequence[str], make: Callable[[int], T], length: int = 0) -> None:
        self.keys = keys
        self._make = make
        self._numbers = range(length or len(keys))

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> list[T]: ...
    def __getitem__(self, at: int | slice) -> T | list[T]:
        if isinstance(at, slice):
            return [self._make(number) for number in self._numbers[at]]
        return self._make(self._numbers[at])


LazyRows = Lazy[Row]


def keys_of(rows: Sequence[Row]) -> Sequence[str]:
    """Empty if no row can be selected."""
    keys = rows.keys if isinstance(rows, Lazy) else [row.key for row in rows]
    return keys if any(keys) else ()
