"""The person's latest decisions, for a reader that must not wait for another Sevenfold."""

import contextlib
import sqlite3
from collections.abc import Collection
from pathlib import Path

from ..model.history.operation import Author, Operation
from ..model.history.submission import Submission
from .database import Database
from .decided import decided_since
from .formats import VERSION
from .header import database_path, header_flaw
from .tables.history import History

#: The formats that have all that is read here. An upgrade must not silence the hook.
_READABLE = range(5, VERSION + 1)
_FIRST_OF_OURS = "SELECT min(id) FROM operations WHERE time > ? AND author = ?"


class _ReadOnly(Database):
    """It takes no lock of ours, and creates and migrates nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, database_path(folder)
        self.contents = {}
        if flaw := header_flaw(folder):
            raise sqlite3.DatabaseError(flaw)
        self.sql = sqlite3.connect(f"{self.path.as_uri()}?mode=ro", timeout=0.5, uri=True)


def decided_after(
    state: Path, agents: Collection[str], since: float
) -> tuple[list[Operation], list[Submission]] | None:
    """Our operations, oldest first, and the decided proposals. None if it can't be read now."""
    if not database_path(state).exists():
        return [], []
    with contextlib.suppress(sqlite3.Error), contextlib.closing(_ReadOnly(state)) as database:
        sql = database.sql
        sql.execute("BEGIN")  # Every query sees the same moment.
        if sql.execute("PRAGMA user_version").fetchone()[0] not in _READABLE:
            return [], []
        (first,) = sql.execute(_FIRST_OF_OURS, (since, Author.SEVENFOLD)).fetchone()
        found = History(database).operations(agents, after=first - 1) if first else []
        ours = [each for each in reversed(found) if each.description.author is Author.SEVENFOLD]
        return ours, [each for agent in agents for each in decided_since(sql, agent, since)]
    return None
