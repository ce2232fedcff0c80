"""Telling a workspace by its own files, where no settings name it."""

from pathlib import Path

from ...model.patterns import lazy
from ..reading import Reading
from ..topic_folder import FOLDER_NAME
from .home import config_in
from .versions import (
    AGENTS,
    BOOTSTRAP,
    HEARTBEAT,
    IDENTITY,
    MEMORY,
    SET_UP_FILES,
    SOUL,
    TOOLS,
    USER,
)

#: Other runtimes use several of these names, so no one of them is enough.
_WEIGHTS = dict.fromkeys((SOUL, IDENTITY, HEARTBEAT, "DREAMS.md"), 2) | dict.fromkeys(
    (AGENTS, USER, TOOLS, BOOTSTRAP, MEMORY), 1
)
_ENOUGH = 3
_DAILY_NOTE = lazy(r"\d{4}-\d\d-\d\d.*\.md")
_ANNOTATION = b"<!-- openclaw-memory-"


def is_workspace(folder: Path, reading: Reading) -> bool:
    notes = folder / FOLDER_NAME
    if any(map(reading.exists, (notes / ".dreams", *(folder / name for name in SET_UP_FILES)))):
        return True
    present = [name for name in _WEIGHTS if reading.exists(folder / name)]
    if present in ([], [AGENTS]) or folder.name == FOLDER_NAME:
        return False
    pad = reading.file(folder / MEMORY) if MEMORY in present else None
    if pad and _ANNOTATION in pad.data:
        return True
    if pad and "\n§\n" in pad.lf_text:
        return False
    if not pad and any(map(reading.exists, (notes / MEMORY, folder / "memories"))):
        return False  # Its memory is where OpenClaw would never look.
    enough = _ENOUGH + reading.exists(folder / "CLAUDE.md") - 2 * bool(config_in(folder, reading))
    if sum(map(_WEIGHTS.__getitem__, present)) < enough - 1:
        return False
    # Some file systems find IDENTITY.md where there is only an identity.md.
    weight = sum(_WEIGHTS[name] for name in present if name in reading.listing(folder))
    return weight + any(map(_DAILY_NOTE.fullmatch, reading.listing(notes))) >= enough


def has_files(folder: Path, reading: Reading) -> bool:
    """Enough for a folder that settings name as a workspace."""
    return any(reading.exists(folder / name) for name in (*_WEIGHTS, FOLDER_NAME, "skills"))
