"""Which row takes over the selection when a list changes under it."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain

from ..presenters.lazy_rows import keys_of
from ..presenters.rows import Row

_ALIKE_PERCENT = 60
#: A rewrite can bring thousands of new rows, and only so many of the nearest are compared.
_MOST_COMPARED = 100


def successor(before: Sequence[Row], selected: int, rows: Sequence[Row]) -> int | None:
    """The same row; else what it was reworded to; else its nearest neighbour that is left."""
    old, keys = keys_of(before), keys_of(rows)
    if selected < len(keys) and keys[selected] == old[selected]:
        return selected

    def distance(number: int) -> int:
        return abs(number - selected)

    if old[selected] in keys:
        return min((n for n, key in enumerate(keys) if key == old[selected]), key=distance)
    from rapidfuzz.fuzz import ratio

    was, known = before[selected].text[:300], {"", *old}
    arrivals = nsmallest(
        _MOST_COMPARED, (n for n, key in enumerate(keys) if key not in known), key=distance
    )
    likeness, best = max(((ratio(was, rows[n].text[:300]), n) for n in arrivals), default=(0, 0))
    if likeness >= _ALIKE_PERCENT:
        return best
    places = {key: number for number, key in enumerate(keys) if key}
    neighbours = chain(old[selected:], reversed(old[:selected]))
    first = next((number for number, key in enumerate(keys) if key), None)
    return next((places[key] for key in neighbours if key in places), first)
