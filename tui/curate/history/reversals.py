"""The remedies that the history offers: undo, restore, and applying a change again."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from ...model.change import Change, Edit
from ...model.errors import RefusedError
from ...model.forms import Lineage
from ...model.history.operation import RESTORE, UNDO, Operation
from ...model.history.traces import MARK
from ...model.paths import resolve_link
from ...model.text.alignment import bare_lines
from ...model.text.links import file_targets
from ...model.text.removals import Removal
from ...model.visible import counted, excerpt
from ...runtimes.base import Memory
from ..fullness import overfilled
from ..remedy import Remedy
from ..state import MemoryState

_FRONT_MATTER = re.compile(rb"---\r?\n.*?\n---\r?\n", re.DOTALL)
_AGAIN = "again: "


def undoing(state: MemoryState, operation: Operation, done: Change) -> Remedy:
    told = operation.description
    if operation.undone:
        raise RefusedError(f"Operation {operation.id} has already been undone.")
    effect = f"Reverts operation {operation.id} exactly, and keeps the edits made since."
    summary = f"#{operation.id}, {told.action} {told.summary}"
    return Remedy(state, UNDO, summary, effect, partial(inverse, done), undoes=operation.id)


def redoing(state: MemoryState, operation: Operation, done: Change) -> Remedy:
    told = operation.description
    effect = f"Applies operation {operation.id} again, and keeps the edits made since."
    summary = _AGAIN + told.summary.removeprefix(_AGAIN)
    return Remedy(state, told.action, summary, effect, partial(replayed, done))


def restoring(
    state: MemoryState,
    operations: Sequence[int],
    edits: Sequence[Edit],
    files: Collection[Path] = (),
    blocks: Collection[Removal] = (),
) -> Remedy:
    """Of what `edits` removed: some files, some blocks, or with neither, all of it."""
    named = [state.agent.label(path) for path in files] + [
        f"“{excerpt(b.text, 40)}”" for b in blocks
    ]
    whence = f"#{operations[0]}" + (f"–{operations[-1]}" if len(operations) > 1 else "")
    what = named[0] if len(named) == 1 else counted(len(named), "part") if named else "everything"
    effect = f"Brings back {what} from before {whence}, and keeps what has been added."
    make = partial(_restoration, edits, frozenset(files), frozenset(blocks))
    if state.memory.when_overfull and (full := overfilled(state, make(state))):
        effect += f" {full}"
    return Remedy(state, RESTORE, f"{what} from {whence}", effect, make)


def inverse(done: Change, state: MemoryState) -> Change:
    hint = "Undo the later operation first, or use `sevenfold restore`, which keeps both."
    return _each(done, state, partial(reverted, state.memory, hint))


def replayed(done: Change, state: MemoryState) -> Change:
    def applied(edit: Edit, current: bytes | None) -> bytes | None:
        if edit.before is None and current is not None:
            return current  # The file that it made is still there, perhaps with more in it.
        # Text that leaves a file can leave in part: where the agent changed it, it stays.
        if current is not None and edit.growth < 0 and edit.path.suffix != ".json":
            if edit.after is None:
                return None if current == edit.before else current
            return state.memory.merge(edit.path, edit.before or b"", edit.after, current).data
        return reverted(state.memory, "", edit.reversed(), current)

    return _each(Change(done.edits), state, applied)


def _each(
    done: Change, state: MemoryState, rewrite: Callable[[Edit, bytes | None], bytes | None]
) -> Change:
    pairs = ((edit, _current(state, edit.path)) for edit in done.edits)
    edits = (Edit(edit.path, now, rewrite(edit, now), edit.mode) for edit, now in pairs)
    return Change(tuple(edit for edit in edits if edit.before != edit.after), done.vacated)


def _current(state: MemoryState, path: Path) -> bytes | None:
    file = state.reading.file(path)
    if file is None and os.path.exists(path):
        raise RefusedError(f"{path} is no longer a regular file that can be read.")
    return file.data if file else None


def reverted(memory: Memory, hint: str, edit: Edit, current: bytes | None) -> bytes | None:
    if current in (edit.after, edit.before):
        return edit.before
    if current is not None and edit.after is not None:
        # What was added later to a file that we made still needs its front matter.
        header = _FRONT_MATTER.match(edit.after)
        original = edit.before if edit.before is not None else header[0] if header else b""
        merged = memory.merge(edit.path, edit.after, original, current)
        if merged.clean:
            return merged.data
    raise RefusedError(
        f"{edit.path} has since been changed in the same place, and that would be lost.", hint
    )


def _restoration(
    edits: Sequence[Edit], files: frozenset[Path], blocks: frozenset[Removal], state: MemoryState
) -> Change:
    renamed = {edit.after for edit in edits if edit.before is None}
    revived = {edit.path for edit in edits if edit.after is None and edit.path in files}
    change = Change()
    for edit in reversed(edits):
        is_renamed = edit.after is None and edit.before in renamed
        is_whole = edit.path in files if files or blocks else not is_renamed
        form = state.snapshot.form_of(edit.path)
        gone = [each for each in form.removals(edit) if set(each.text.split()) != {MARK}]
        chosen = [r for r in gone if is_whole or r in blocks or _points_to(r, revived)]
        if not chosen and not (is_whole and edit.after is None):
            continue
        earlier = next((e for e in change.edits if e.path == edit.path), None)
        now = earlier.after if earlier else _current(state, edit.path)
        parts = {part for removal in chosen for part in (*removal.parts, *removal.context)}
        if now is None and gone and bare_lines(edit.before)[:1] == [b"---"]:
            parts |= gone[0].parts  # An entry is nothing without its front matter.
        new = form.restored(edit, now, parts, is_whole=is_whole)
        if now and new and now != new:  # The runtime keeps the bytes of what is there.
            new = state.memory.merge(edit.path, now, new, now).data or new
        step = Change((Edit(edit.path, now, new, edit.mode),))
        change = change.then(form.carried(step, Lineage({}, [edit.before or b""], is_exact=True)))
    return Change(tuple(sorted(change.edits, key=lambda edit: (edit.before is None, edit.path))))


def _points_to(removal: Removal, files: Collection[Path]) -> bool:
    """A file that comes back needs its index line."""
    targets = file_targets(removal.text) if files else ()
    return any(resolve_link(removal.path.parent, target) in files for target in targets)
