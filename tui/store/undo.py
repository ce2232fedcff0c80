"""The change that reverts an operation and keeps the edits made since."""

import re
from pathlib import Path

from ..model.change import Change, Edit
from ..model.errors import RefusedError
from .writer import MergeFile

_FRONT_MATTER = re.compile(rb"---\r?\n.*?\n---\r?\n", re.DOTALL)


def inverse(change: Change, merge: MergeFile) -> Change:
    edits = []
    for edit in change.edits:
        current = _current(edit.path)
        reverted = _reverted(edit, current, merge)
        if reverted != current:
            edits.append(Edit(edit.path, current, reverted, edit.mode))
    return Change(tuple(edits), change.vacated)


def _current(path: Path) -> bytes | None:
    if not path.exists():
        return None
    try:
        if path.is_file():
            return path.read_bytes()
    except OSError as error:
        raise RefusedError(f"{path} can't be read: {error.strerror}.") from error
    raise RefusedError(f"{path} is no longer a regular file.")


def _reverted(edit: Edit, current: bytes | None, merge: MergeFile) -> bytes | None:
    if current in (edit.after, edit.before):
        return edit.before
    if current is not None and edit.after is not None:
        # What was added later to a file that we made still needs its front matter.
        header = _FRONT_MATTER.match(edit.after)
        original = edit.before if edit.before is not None else header[0] if header else b""
        merged = merge(edit.path, edit.after, original, current)
        if merged.clean:
            return merged.data
    raise RefusedError(
        f"{edit.path} has since been changed in the same place, and an undo would lose that.",
        "Undo the later operation first; `sevenfold log` lists them.",
    )
