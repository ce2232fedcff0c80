"""What was empty in a settings file before we added to it, so that a removal can leave it so.

`{}`, `{"hooks": {}}` and no file at all look alike once the hook is in. A note holds only the
names of such places and their blanks, never a setting.
"""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from ..model.blocks import digest
from ..model.errors import RefusedError
from ..model.paths import real_path
from .side_files import read_lines, write_lines

_FOLDER = "hollows"


def recall(state: Path, settings: Path) -> dict[str, str]:
    noted = ((line.get("name"), line.get("blanks")) for line in read_lines(_note(state, settings)))
    return {n: blanks for n, blanks in noted if isinstance(n, str) and isinstance(blanks, str)}


def keep(state: Path, settings: Path, hollows: Mapping[str, str]) -> None:
    """Failing to is no reason to stop: a removal then takes the empty places along."""
    note = _note(state, settings)
    with contextlib.suppress(OSError, RefusedError):
        if hollows:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_lines(note, [{"name": name, "blanks": each} for name, each in hollows.items()])
        else:
            note.unlink(missing_ok=True)


def _note(state: Path, settings: Path) -> Path:
    return state / _FOLDER / f"{digest(real_path(settings))}.jsonl"
