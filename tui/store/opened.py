"""The folders in which memory was opened before. It is kept apart, so `status` needs no history."""

import contextlib
import json
import os
from pathlib import Path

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
    if folder in opened(state):
        return
    line = json.dumps({"version": VERSION, "path": str(folder)})
    with contextlib.suppress(OSError):
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with open(os.open(state / _FILE_NAME, flags, 0o600), "ab") as stream:
            stream.write(f"\n{line}".encode())
