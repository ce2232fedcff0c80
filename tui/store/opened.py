"""The folders in which memory was opened before. It is kept apart, so `status` needs no history."""

import contextlib
import json
import os
from pathlib import Path

from ..model import present

VERSION = 1
_FILE_NAME = "opened.jsonl"


def opened(state: Path) -> list[Path]:
    """Oldest first. A line that can't be read is passed over."""
    found = []
    with contextlib.suppress(OSError):
        for line in (state / _FILE_NAME).read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError, KeyError):
                found.append(Path(json.loads(line)["path"]))
    return list(dict.fromkeys(found))


def remember(state: Path, folder: Path) -> None:
    """One append, so that two Sevenfolds need no lock. Failing to is no reason to stop."""
    path, line = state / _FILE_NAME, json.dumps({"version": VERSION, "path": str(folder)})
    unseen = present.witness.aside() if present.witness else contextlib.nullcontext()
    with unseen, contextlib.suppress(OSError):
        if not present.has_line(str(path), line.encode()) and folder not in opened(state):
            state.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as stream:
                stream.write(f"\n{line}".encode())
    if present.witness:  # A remembered answer skips all this, so it needs the line to be there.
        present.has_line(str(path), line.encode())
