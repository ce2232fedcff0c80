"""What was empty in a settings file before we added to it, so that a removal can leave it so.

`{}`, `{"hooks": {}}` and no file at all look alike once the hook is in. A note holds only the
names of such places and their blanks, never a setting.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from ..model.paths import real_path

_FOLDER = "hollows"


def recall(state: Path, settings: Path) -> dict[str, str]:
    with contextlib.suppress(OSError, ValueError, AttributeError):
        noted = json.loads(_note(state, settings).read_bytes())
        return {name: blanks for name, blanks in noted.items() if isinstance(blanks, str)}
    return {}


def keep(state: Path, settings: Path, hollows: Mapping[str, str]) -> None:
    """Failing to is no reason to stop: a removal then takes the empty places along."""
    note = _note(state, settings)
    with contextlib.suppress(OSError):
        if hollows:
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
            note.parent.mkdir(mode=0o700, exist_ok=True)
            note.write_text(json.dumps(hollows), "ascii")
        else:
            note.unlink(missing_ok=True)


def _note(state: Path, settings: Path) -> Path:
    name = hashlib.sha256(os.fsencode(real_path(settings))).hexdigest()[:16]
    return state / _FOLDER / f"{name}.json"
