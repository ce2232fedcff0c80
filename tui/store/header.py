"""Where the database is, and what its first bytes tell without opening it."""

import os
from pathlib import Path

_MAGIC, _SMALLEST = b"SQLite format 3\0", 512


def database_path(state: Path) -> Path:
    return state / "history.sqlite3"


def header_flaw(state: Path) -> str:
    """SQLite itself would take a file of one byte for an empty database, and overwrite it."""
    path = database_path(state)
    if not os.path.isfile(path):
        return "it is not a regular file" * os.path.lexists(path)
    try:
        with path.open("rb") as stream:
            start = stream.read(_SMALLEST)
    except OSError as error:
        return error.strerror or "it can't be read"
    is_sound = not start or (start.startswith(_MAGIC) and len(start) == _SMALLEST)
    return "" if is_sound else "it is not a database"
