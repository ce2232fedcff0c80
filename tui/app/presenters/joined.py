"""Lists of rows, one after another, without making those of a lazy one."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain

from .lazy_rows import Lazy, keys_of
from .rows import Row


def joined(*parts: Sequence[Row]) -> Sequence[Row]:
    starts = list(accumulate(map(len, parts), initial=0))

    def make(number: int) -> Row:
        at = bisect_right(starts, number) - 1
        return parts[at][number - starts[at]]

    own = [keys_of(part) for part in parts]
    padded = (keys or [""] * len(part) for keys, part in zip(own, parts, strict=True))
    return Lazy(list(chain.from_iterable(padded)) if any(own) else (), make, starts[-1])
