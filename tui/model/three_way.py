"""A three-way merge that never gives up a line that the other side wrote."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from .diff import Hunk, hunks, split_lines

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Merged:
    data: bytes
    clean: bool
    """False if both sides changed the same lines. `data` then has their version of those."""


#: Takes the base, our version and theirs.
Merge = Callable[[bytes, bytes, bytes], Merged]


def merge_lines(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """Unlike git's, this merge accepts edits that merely touch: an agent may append at any time."""
    if theirs in (base, ours):
        return Merged(ours, clean=True)
    if ours == base:
        return Merged(theirs, clean=True)
    newline = b"\r\n" if b"\r\n" in base + theirs else b"\n"
    sides = (base, ours, theirs)
    base_open, ours_open, theirs_open = unended = [
        bool(side) and not side.endswith(b"\n") for side in sides
    ]
    lines, clean = merge_sequences(
        *(
            split_lines(side + newline * is_open)
            for side, is_open in zip(sides, unended, strict=True)
        )
    )
    data = b"".join(lines)
    appended_to = bool(lines) and not (ours + newline).endswith(lines[-1])
    ends_open = theirs_open if theirs_open != base_open or appended_to else ours_open
    return Merged(data.removesuffix(newline) if ends_open else data, clean)


def merge_sequences(
    base: Sequence[T], ours: Sequence[T], theirs: Sequence[T]
) -> tuple[list[T], bool]:
    def new(hunk: Hunk, side: Sequence[T]) -> list[T]:
        return list(side[hunk.new_start : hunk.new_stop])

    their_edits = [(hunk, new(hunk, theirs)) for hunk in hunks(base, theirs)]
    same = {(hunk.start, hunk.stop, *items) for hunk, items in their_edits}
    they_removed = {n for hunk, _ in their_edits for n in range(hunk.start, hunk.stop)}
    our_edits, clean = [], True
    for hunk in hunks(base, ours):
        if (hunk.start, hunk.stop, *new(hunk, ours)) in same:
            continue
        if they_removed.isdisjoint(range(hunk.start, hunk.stop)):
            our_edits.append((hunk, new(hunk, ours)))
        else:
            clean = False
    merged: list[T] = []
    position = 0
    # The sort is stable, so of two insertions at one place ours comes first.
    for hunk, items in sorted(our_edits + their_edits, key=lambda e: (e[0].start, e[0].stop)):
        merged += [*base[position : hunk.start], *items]
        position = max(position, hunk.stop)
    return [*merged, *base[position:]], clean
