"""Which outside edits have lost enough for an alert."""

from collections import Counter
from dataclasses import dataclass

from ...model.blocks import normalise
from ...model.change import Change, Edit
from ...model.history.alert import AlertKind
from ...model.layers import Level
from ...model.text.alignment import bare_lines
from ...model.text.placeholders import is_placeholder
from ...model.text.removals import records_of
from ...model.visible import counted
from ..state import MemoryState

#: So many files or entries are a mass deletion. A few will do, if they were half of all.
MANY, FEW = 5, 3
#: A file that shrinks to half has collapsed if it lost so many lines, or bytes.
COLLAPSE_LINES, COLLAPSE_BYTES = 8, 1000
#: So many lines are an alert if their file is deleted, or if they were nearly all of it.
LONG_FILE_LINES = 50
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Loss:
    kind: AlertKind
    message: str


def may_lose(change: Change) -> bool:
    """A cheap first look, which passes over the usual append."""
    return any(not (edit.after or b"").startswith(edit.before or b"") for edit in change.edits)


def loss_in(change: Change, after: MemoryState) -> Loss | None:
    """Text that turns up in another of the change's files has moved, and is not lost."""
    before = after.after(change.reversed()).snapshot
    quoted = {d.path for _, d in before.documents() if not d.curated} & before.borrowed
    own = {holder.path for layer in before.layers for holder in layer.holders} - quoted
    loaded = {document.path for _, document in before.documents()} - quoted
    sides = [(edit, _said(edit.before), _said(edit.after)) for edit in change.edits]
    arrived = {line for _, old, new in sides for line in new - old}
    files = entries = 0
    collapses = []
    for edit, old, new in (side for side in sides if side[0].path in own):
        name, lost = (
            after.agent.label(edit.path),
            [x for x in (old - new).elements() if x not in arrived],
        )
        records, left = (records_of(edit.path, side) for side in (edit.before, edit.after))
        if records is not None and left is None and edit.after is not None:
            return Loss(AlertKind.DAMAGE, f"{name} can no longer be read")
        if records is not None:
            entries += max(len(records) - len(left or ()), 0)
        elif edit.after is None:
            files += 2 * sum(map(len, lost)) > sum(map(len, old.elements()))
        is_same_entries = records is None or len(records) <= len(left or ())
        if is_same_entries and (how := _collapse(edit, lost, new - old, edit.path in loaded)):
            collapses.append(f"{name} {how}")
    whole = len(before[Level.CODEX].entries) + len(loaded)
    if (deleted := files + entries) >= MANY or (deleted >= FEW and 2 * deleted >= whole):
        counts = ((files, "file", "files"), (entries, "codex entry", "codex entries"))
        shrunk = [how for how in collapses if not how.endswith(" was deleted")]
        what = " and ".join(counted(*count) for count in counts if count[0])
        return Loss(AlertKind.DELETION, ", and ".join([f"{what} were deleted", *shrunk[:1]]))
    if not collapses:
        return None
    more = f", and {counted(len(collapses) - 1, 'more file')} collapsed" * (len(collapses) > 1)
    return Loss(AlertKind.COLLAPSE, collapses[0] + more)


def _said(data: bytes | None) -> Counter[str]:
    return Counter(normalise(line.decode()) for line in bare_lines(data) if line)


def _collapse(edit: Edit, lost: list[str], added: Counter[str], is_loaded: bool) -> str:
    size, lost_size = len(edit.before or b""), len("".join(lost).encode())
    if not lost:
        return ""
    if edit.after is None:
        return "was deleted" * (is_loaded or len(lost) >= LONG_FILE_LINES)
    if not edit.after.strip():
        return "was emptied" * (is_loaded or len(lost) >= FEW)
    old, new = (len(bare_lines(side)) for side in (edit.before, edit.after))
    shrank = f"{old:,} lines to {new:,}" if new < old else f"{size:,} bytes to {len(edit.after):,}"
    if (
        len(lost) >= FEW
        and edit.growth < 0
        and any(is_placeholder(line.encode()) for line in added)
    ):
        return f"went from {shrank}, with a placeholder for the rest"
    is_much = len(lost) >= COLLAPSE_LINES or lost_size >= COLLAPSE_BYTES
    if is_much and 2 * len(edit.after) <= size <= 3 * lost_size:
        return f"went from {shrank}"
    is_replaced = len(lost) >= max(LONG_FILE_LINES, _NEARLY_ALL * _said(edit.before).total())
    return f"was replaced: {len(lost):,} of its lines are gone" * (is_replaced and is_loaded)
