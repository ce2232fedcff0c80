"""The symbolic links that were deleted, so that an undo brings back a link and not a copy."""

import contextlib
import hashlib
import os
from pathlib import Path

from ...model.change import Edit
from ..writing import system


class RemovedLinks:
    def __init__(self, state: Path) -> None:
        self._folder = state / "links"

    def remember(self, edit: Edit) -> None:
        """Call it for each deletion: a regular file may have taken the place of an earlier link."""
        if edit.path.is_symlink():
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._record(edit).write_bytes(os.fsencode(os.readlink(edit.path)))
        else:
            system.remove(self._record(edit))

    def link_for(self, edit: Edit) -> str | None:
        """The link that was where the edit makes a file, if it would still give that content."""
        if edit.before is None and not edit.path.is_symlink():
            with contextlib.suppress(OSError):
                text = os.fsdecode(self._record(edit).read_bytes())
                if system.read_settled(edit.path.parent / text) == edit.after:
                    return text
        return None

    def _record(self, edit: Edit) -> Path:
        return self._folder / hashlib.sha256(os.fsencode(edit.path)).hexdigest()[:32]
