"""The clients that are running. Each keeps a file in `sessions/` until it exits."""

import os
from pathlib import Path

from ...model.present import process_start
from ...model.quick import dataclass
from ...places import Places
from ..files import dig
from ..reading import Reading
from .home import Home
from .projects import as_folder, repository


@dataclass(frozen=True, slots=True)
class Client:
    session_id: str
    start: Path
    version: str


def running_clients(reading: Reading, home: Home) -> list[Client]:
    """Those that work with this home's memory."""
    folder, clients = home.config / "sessions", []
    for name in reading.listing(folder):
        # The folder also holds keys, which are never opened.
        if name.endswith(".json") and (file := reading.file(folder / name)):
            session_id, cwd, version, born = (
                dig(file.json, key, expect=str) or ""
                for key in ("sessionId", "cwd", "version", "procStart")
            )
            start = as_folder(cwd)
            if start and shares_memory(start, home, reading) and _runs(file.path.stem, born):
                clients.append(Client(session_id, start, version))
    return clients


def shares_memory(start: Path, home: Home, reading: Reading) -> bool:
    """Whether a client that starts in a folder belongs to this home's project."""
    if start == home.places.start:
        return True
    return repository(Places(start, home.places.environ), reading) == home.repository


def _runs(pid: str, born: str) -> bool:
    if os.name != "posix":  # There, signal 0 is no mere probe.
        return True
    if not pid.isdecimal() or not int(pid):
        return False
    started = process_start(int(pid))
    # A client that crashed may have left its number to another process.
    return started is not None and (not born.isdecimal() or started in ("", born))
