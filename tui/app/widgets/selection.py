"""Which row takes over the selection when a list changes under it."""

from collections.abc import Sequence

from ..presenters.rows import Row

_ALIKE_PERCENT = 60


def successor(before: Sequence[Row], selected: int, rows: Sequence[Row]) -> int | None:
    """The same row; else what it was reworded to; else its nearest neighbour that is left."""
    was = before[selected]
    keyed = [number for number, row in enumerate(rows) if row.key]
    if same := [number for number in keyed if rows[number].key == was.key]:
        return min(same, key=lambda number: abs(number - selected))
    from rapidfuzz.fuzz import ratio

    known = {row.key for row in before}
    arrivals = (number for number in keyed if rows[number].key not in known)
    likeness, best = max(
        ((ratio(was.text[:300], rows[number].text[:300]), number) for number in arrivals),
        default=(0, 0),
    )
    if likeness >= _ALIKE_PERCENT:
        return best
    places = {rows[number].key: number for number in keyed}
    neighbours = (*before[selected:], *reversed(before[:selected]))
    return next(
        (places[row.key] for row in neighbours if row.key in places), min(keyed, default=None)
    )
