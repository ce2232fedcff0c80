"""Writes that follow each other closely are one operation."""

import time
from collections.abc import Sequence
from pathlib import Path

from ..change import Change, Edit
from ..text.alignment import bare_lines
from ..text.pieces import common_ends
from ..text.removals import Removal, line_counts, records_of, removals
from .operation import Operation

#: A burst ends after this long with no write, or this long after its first.
GAP_SECONDS, LONGEST_SECONDS = 2.0, 60
# A burst shows what it came to. Taking back this many of its own lines must be seen by itself.
_RETRACTED_LINES = 5


def continues(burst: Operation, so_far: Change, step: Change) -> bool:
    if time.time() > burst.time + LONGEST_SECONDS:
        return False
    earlier = {edit.path: edit for edit in so_far.edits}
    return all(_follows(earlier[edit.path], edit) for edit in step.edits if edit.path in earlier)


def fleeting(writes: Sequence[Edit], net: Change) -> list[tuple[Edit, Removal]]:
    """What a burst wrote and then took back, each with the write that removed it."""
    ends = {edit.path: edit for edit in net.edits}
    first: dict[Path, Edit] = {}
    found = {}
    for write in writes:
        if (start := first.setdefault(write.path, write)) is not write:
            lasting = start.before, ends[write.path].after if write.path in ends else None
            records = {key for side in lasting for key in records_of(write.path, side) or ()}
            text = b"\n".join(line for side in lasting for line in bare_lines(side))
            for removal in removals(write):
                if records.isdisjoint(removal.parts) and removal.text.encode() not in text:
                    found[removal.text] = write, removal
    return list(found.values())


def _follows(so_far: Edit, step: Edit) -> bool:
    old, new = step.before or b"", step.after or b""
    head, tail = common_ends(old, new)
    went = old[head : len(old) - tail]
    if went.count(b"\n") + went.count(b"\r") + 1 < _RETRACTED_LINES:
        return so_far.after == step.before
    added = line_counts(so_far.after) - line_counts(so_far.before)
    retracted = added & (line_counts(step.before) - line_counts(step.after))
    return so_far.after == step.before and retracted.total() < _RETRACTED_LINES
