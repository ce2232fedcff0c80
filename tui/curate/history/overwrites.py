"""Telling that a change of ours has been reverted."""

from collections import Counter

from ...model.change import Edit
from ...model.text.alignment import bare_lines
from ...model.text.diff import hunks
from ...model.text.removals import line_counts, records_of

#: An approved edit is overwritten once this share of its lines has been reverted.
OVERWRITTEN_SHARE = 0.8


def reverts(theirs: Edit, ours: Edit, *, is_loss: bool = False) -> bool:
    """Whether an edit put a file back as it was before an edit of ours.

    If it `is_loss`, that alert already covers the lines of ours that merely went.
    """
    if ours.before is None or theirs.after is None:
        return False
    went, came = _difference(ours)
    if not (went or came):
        return _moves_back(theirs, ours)
    their_went, their_came = _difference(theirs)
    back, gone = went & their_came, came & their_went
    is_most = back.total() + gone.total() >= OVERWRITTEN_SHARE * (went.total() + came.total())
    return is_most and bool(back or not (went or is_loss))


def _difference(edit: Edit) -> tuple[Counter[bytes], Counter[bytes]]:
    def units(data: bytes | None) -> Counter[bytes]:
        records = records_of(edit.path, data)
        return line_counts(data) if records is None else Counter(key.encode() for key in records)

    old, new = units(edit.before), units(edit.after)
    return old - new, new - old


def _moves_back(theirs: Edit, ours: Edit) -> bool:
    """Our edit only moved lines, so their order tells."""
    before, after = (
        [line for line in bare_lines(side) if line] for side in (ours.before, ours.after)
    )

    def leans_to_before(data: bytes | None) -> bool:
        lines = [line for line in bare_lines(data) if line]
        old, new = (sum(h.stop - h.start for h in hunks(side, lines)) for side in (before, after))
        return old < new

    return leans_to_before(theirs.after) and not leans_to_before(theirs.before)
