"""Replaced files that a writer may still hold open, on systems that can't tell.

Each is moved to the state folder, where its writer's descriptor follows it, and kept for a while.
"""

import contextlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from . import system

KEPT_FILES = 100
KEPT_SECONDS = 86_400
_NOTE = "json"

#: Takes the agent's key, the path that the file had, and what it holds now.
Rescue = Callable[[str, Path, bytes], None]


class Displaced:
    """A file is named `TIME.SIZE-MTIME` as it was last read, and `TIME.json` says whose it is."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "displaced"

    def keep(self, file: Path, read_at: os.stat_result, agent: str, path: Path) -> None:
        """Leaves the file where it is if the state folder is full or on another file system."""
        moment = time.time_ns()
        while (note := self._folder / f"{moment}.{_NOTE}").exists():
            moment += 1
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            note.write_text(json.dumps([agent, str(path)]), "ascii")
            system.move(file, self._folder / f"{moment}.{_signature(read_at)}")

    def sweep(self, rescue: Rescue, most: int = KEPT_FILES) -> None:
        """Rescue what was written to them, and drop the oldest. With `most=0`, drop them all."""
        try:
            names = [name.partition(".") for name in os.listdir(self._folder)]
        except FileNotFoundError:
            return
        files = {moment: rest for moment, _, rest in names if rest != _NOTE and moment.isdecimal()}
        for age, moment in enumerate(sorted(files, reverse=True)):
            with contextlib.suppress(OSError, ValueError):
                file = self._folder / f"{moment}.{files[moment]}"
                if (now := _signature(file.stat())) != files[moment]:
                    agent, path = json.loads(file.with_suffix(f".{_NOTE}").read_bytes())
                    rescue(agent, Path(path), file.read_bytes())
                    file = file.rename(file.with_suffix(f".{now}"))
                if age >= most or time.time() - int(moment) / 1e9 > KEPT_SECONDS:
                    system.remove(file)
                    del files[moment]
        for moment in {moment for moment, _, _ in names} - files.keys():
            system.remove(self._folder / f"{moment}.{_NOTE}")


def _signature(status: os.stat_result) -> str:
    return f"{status.st_size}-{status.st_mtime_ns}"
