"""Which outside edits deserve an alert: a collapse, a mass deletion, an overwritten approval."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..model.alert import AlertKind
from ..model.change import Change, Edit
from ..model.layers import Level
from ..model.removals import line_counts, records_of
from ..model.restore import is_placeholder
from ..model.visible import counted
from .state import MemoryState

#: So many files or entries are a mass deletion. A few will do, if they were half of all.
MANY, FEW = 5, 3
#: A file that shrinks to half has collapsed if it lost so many lines, or bytes.
COLLAPSE_LINES, COLLAPSE_BYTES = 8, 1000
#: An approved edit is overwritten once this share of its lines has been reverted.
OVERWRITTEN_SHARE = 0.8


@dataclass(frozen=True)
class Loss:
    kind: AlertKind
    message: str


def is_shrinking(change: Change) -> bool:
    return any(edit.growth < 0 or edit.after is None for edit in change.edits)


def loss_in(change: Change, after: MemoryState) -> Loss | None:
    """Text that turns up in another of the change's files has moved, and is not lost."""
    before = after.after(change.reversed())
    holders = (holder for layer in before.snapshot.layers for holder in layer.holders)
    quoted = {d.path for _, d in before.snapshot.documents() if not d.curated}
    quoted &= before.snapshot.borrowed
    own = {holder.path for holder in holders} - quoted
    loaded = {document.path for _, document in before.snapshot.documents()} - quoted
    arrived = _arrived(change.edits)
    edits = [edit for edit in change.edits if edit.path in own and _lost(edit, arrived)]
    files = sum(edit.after is None and _records(edit) is None for edit in edits)
    entries = sum(map(_records_gone, edits))
    whole = len(before.snapshot[Level.CODEX].entries) + len(loaded)
    collapses = [text for edit in edits if (text := _collapse(edit, arrived, loaded, after))]
    if (deleted := files + entries) >= MANY or (deleted >= FEW and 2 * deleted >= whole):
        counts = ((files, "file", "files"), (entries, "codex entry", "codex entries"))
        what = " and ".join(counted(*count) for count in counts if count[0])
        return Loss(AlertKind.DELETION, ", and ".join([f"{what} were deleted", *collapses[:1]]))
    if not collapses:
        return None
    more = f", and {counted(len(collapses) - 1, 'more file')} collapsed" * (len(collapses) > 1)
    return Loss(AlertKind.COLLAPSE, collapses[0] + more)


def reverts(theirs: Edit, ours: Edit, *, is_loss: bool) -> bool:
    """Whether an outside edit put a file back as it was before an edit of ours.

    If it `is_loss`, that alert already covers the lines of ours that merely went.
    """
    if ours.before is None:
        return False
    went, came = _difference(ours)
    their_went, their_came = _difference(theirs)
    back, gone = went & their_came, came & their_went
    if ((went or is_loss) and not back) or theirs.after is None:
        return False
    total = went.total() + came.total()
    return bool(total) and back.total() + gone.total() >= OVERWRITTEN_SHARE * total


def _difference(edit: Edit) -> tuple[Counter[bytes], Counter[bytes]]:
    old, new = _units(edit.path, edit.before), _units(edit.path, edit.after)
    return old - new, new - old


def _units(path: Path, data: bytes | None) -> Counter[bytes]:
    records = records_of(path, data)
    return line_counts(data) if records is None else Counter(key.encode() for key in records)


def _arrived(edits: Sequence[Edit]) -> set[bytes]:
    return {line for edit in edits for line in _difference(edit)[1]}


def _lost(edit: Edit, arrived: set[bytes]) -> list[bytes]:
    return [line for line in _difference(edit)[0].elements() if line not in arrived]


def _records(edit: Edit) -> int | None:
    records = records_of(edit.path, edit.before)
    return None if records is None else len(records)


def _records_gone(edit: Edit) -> int:
    return max((_records(edit) or 0) - len(records_of(edit.path, edit.after) or ()), 0)


def _collapse(edit: Edit, arrived: set[bytes], loaded: set[Path], state: MemoryState) -> str:
    name, lost = state.agent.label(edit.path), _lost(edit, arrived)
    size, lost_size = len(edit.before or b""), sum(map(len, lost))
    if _records(edit) is not None:
        is_broken = edit.after is not None and records_of(edit.path, edit.after) is None
        return f"{name} can no longer be read" * is_broken
    if edit.after is None or not edit.after.strip():
        is_grave = edit.path in loaded or (edit.after is not None and len(lost) >= FEW)
        return f"{name} was {'deleted' if edit.after is None else 'emptied'}" * is_grave
    has_placeholder = any(map(is_placeholder, _difference(edit)[1])) and len(lost) >= FEW
    is_much = len(lost) >= COLLAPSE_LINES or lost_size >= COLLAPSE_BYTES
    is_halved = 2 * len(edit.after) <= size <= 3 * lost_size
    if not (has_placeholder or (is_much and is_halved)):
        return ""
    old, new = (len((side or b"").splitlines()) for side in (edit.before, edit.after))
    shrank = f"{old:,} lines to {new:,}" if new < old else f"{size:,} bytes to {len(edit.after):,}"
    return f"{name} went from {shrank}" + ", with a placeholder for the rest" * has_placeholder
