"""Where a new D-ND memory goes, and what is there already."""

import os
from pathlib import Path

from ..model.errors import RefusedError
from ..model.layers import Level
from ..model.paths import relative
from ..model.text.links import short_pointer
from ..model.visible import excerpt
from .plain import PROTOCOL_LINES, PlainFolder
from .reading import Reading
from .topic_folder import FOLDER_NAME, PAD_NAME

_ADVICE = "Move it away, or run this in another folder. Nothing was written."


def place_in(start: Path) -> Path:
    """Someone who stands in a memory's folder means that memory."""
    is_inside = start.name == FOLDER_NAME and os.path.lexists(start / PAD_NAME)
    return start / PAD_NAME if is_inside else start / FOLDER_NAME / PAD_NAME


def is_there(pad: Path) -> bool:
    """Raises if something else has its name, or its folder's."""
    for path, fits, kind in ((pad.parent, os.path.isdir, "folder"), (pad, os.path.isfile, "file")):
        if os.path.lexists(path) and not fits(path):
            what = f"not a {kind}" if os.path.exists(path) else "a link to nothing"
            raise RefusedError(f"{path} is {what}.", _ADVICE)
    return os.path.isfile(pad)


def index_for(pad: Path, reading: Reading) -> list[str]:
    """A line for each topic file that lies there, as long as half the pad stays free."""
    entries = PlainFolder(pad).read(reading)[Level.CODEX].entries
    return [
        short_pointer(excerpt(entry.title), relative(entry.path, pad.parent), entry.summary)
        for entry in entries[: PROTOCOL_LINES // 2]
    ]
