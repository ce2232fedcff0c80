"""A three-way merge that never gives up a line that the other side wrote."""

from codecs import BOM_UTF8
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from ..quick import dataclass
from .diff import hunks, split_lines
from .lines import usual_end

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
    # A byte-order mark and a missing last newline belong to the file, and not to a line of it.
    base_bom, our_bom, their_bom = (side.startswith(BOM_UTF8) for side in (base, ours, theirs))
    base, ours, theirs = sides = [side.removeprefix(BOM_UTF8) for side in (base, ours, theirs)]
    base_open, our_open, their_open = unended = [side[-1:] not in b"\r\n" for side in sides]
    newline = usual_end(max(sides, key=_has_line_end).decode("latin-1")).encode()
    ended = (side + newline * is_open for side, is_open in zip(sides, unended, strict=True))
    lines, clean = merge_sequences(*map(split_lines, ended))
    data = b"".join(lines)
    appended_to = bool(lines) and not (ours + newline * our_open).endswith(lines[-1])
    if their_open if their_open != base_open or appended_to else our_open:
        data = data.removesuffix(newline)
    return Merged(BOM_UTF8 * (our_bom if their_bom == base_bom else their_bom) + data, clean)


def merge_sequences(
    base: Sequence[T], ours: Sequence[T], theirs: Sequence[T]
) -> tuple[list[T], bool]:
    their_edits = _edits(base, theirs)
    they_removed = {n for start, stop in their_edits for n in range(start, stop)}
    our_edits, clean = {}, True
    for span, items in _edits(base, ours).items():
        if span in their_edits and (both := _longer(items, their_edits[span])) is not None:
            their_edits[span] = both
        elif they_removed.isdisjoint(range(*span)):
            our_edits[span] = items
        else:
            clean = False
    merged: list[T] = []
    position = 0
    # The sort is stable, so of two insertions at one place ours comes first.
    edits = sorted([*our_edits.items(), *their_edits.items()], key=lambda edit: edit[0])
    for (start, stop), items in edits:
        merged += [*base[position:start], *items]
        position = max(position, stop)
    return [*merged, *base[position:]], clean


def _edits(base: Sequence[T], side: Sequence[T]) -> dict[tuple[int, int], list[T]]:
    return {(h.start, h.stop): list(side[h.new_start : h.new_stop]) for h in hunks(base, side)}


def _longer(ours: list[T], theirs: list[T]) -> list[T] | None:
    """Where both made one edit and one of them went on, the edit is not made twice."""
    short, long = sorted((ours, theirs), key=len)
    is_part = bool(short) and short in (long[: len(short)], long[-len(short) :])
    return long if is_part or short == long else None


def _has_line_end(text: bytes) -> bool:
    return b"\n" in text or b"\r" in text
