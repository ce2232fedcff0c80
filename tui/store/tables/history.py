"""The operations that happened, with the content of each file before and after."""

import contextlib
import json
import os
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from ...model.change import Change, Edit
from ...model.errors import RefusedError
from ...model.history.operation import Author, Description, Operation
from ..database import Database
from ..decided import undo_times
from .blobs import Blobs
from .sightings import HOLDERS, Sightings

_TOLD = "agent, author, action, summary, prompt_delta, stored_delta, exact, undoes, via"
_SELECT = f"""SELECT id, time, open_until, {_TOLD},
    (SELECT max(position) FROM edits WHERE operation = operations.id),
    EXISTS (SELECT 1 FROM operations AS undo WHERE undo.undoes = operations.id) FROM operations"""
_KEPT_OPERATIONS = 256
# An agent's operations: its own, and those that another agent made in a file that it shares.
_OF_AGENTS = f"""(agent IN ({{marks}}) OR EXISTS (SELECT 1 FROM edits {HOLDERS}
    WHERE operation = operations.id AND +held.agent IN ({{marks}})))"""
_SAME_FILE = """path IN (SELECT ?1 UNION SELECT alias.path FROM files AS own
    JOIN files AS alias USING (target) WHERE own.path = ?1)"""


class History:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._blobs = Blobs(database)
        self._sightings = Sightings(database)
        self._known: dict[int, tuple[object, Operation]] = {}
        """The feed asks for the same ones at every write."""

    def add(
        self,
        description: Description,
        edits: Sequence[Edit],
        unfinished: str | None = None,
        folders_made: Iterable[Path] = (),
    ) -> int:
        """`unfinished` names the temporary files of a change that is about to be written."""
        folders = json.dumps([str(folder) for folder in folders_made])
        cursor = self._sql.execute(
            f"INSERT INTO operations (time, unfinished, folders_made, {_TOLD})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (time.time(), unfinished, folders, *_row_of(description)),
        )
        assert cursor.lastrowid
        self._add_edits(cursor.lastrowid, description.author, edits)
        return cursor.lastrowid

    def extend(self, operation: int, description: Description, edits: Sequence[Edit]) -> None:
        """Add the next writes of a burst. The versions in between are kept."""
        query = f"UPDATE operations SET ({_TOLD}) = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
        self._sql.execute(query, (*_row_of(description), operation))
        self._add_edits(operation, description.author, edits)

    def keep_open(self, operation: int, until: float | None) -> None:
        self._sql.execute("UPDATE operations SET open_until = ? WHERE id = ?", (until, operation))

    def open_burst(self, agent: str) -> Operation | None:
        query = f"{_SELECT} WHERE agent = ? AND open_until IS NOT NULL"
        row = self._sql.execute(query, (os.fsencode(agent),)).fetchone()
        return self._operation(row) if row else None

    def finish(self, operation: int) -> None:
        self._sql.execute("UPDATE operations SET unfinished = NULL WHERE id = ?", (operation,))

    def discard(self, operation: int) -> None:
        self._sql.execute("UPDATE operations SET undoes = NULL WHERE undoes = ?", (operation,))
        self._sql.execute("DELETE FROM operations WHERE id = ?", (operation,))

    def unfinished(self) -> list[tuple[int, str]]:
        query = "SELECT id, unfinished FROM operations WHERE unfinished IS NOT NULL"
        return self._sql.execute(query).fetchall()

    def operations(
        self, agents: Collection[str], most: int | None = None, after: int = 0
    ) -> list[Operation]:
        """Newest first."""
        keys = [os.fsencode(agent) for agent in agents]
        condition = _OF_AGENTS.format(marks=", ".join("?" * len(keys)))
        rows = self._sql.execute(
            f"{_SELECT} WHERE unfinished IS NULL AND id > ? AND {condition}"
            " ORDER BY id DESC LIMIT ?",
            (after, *keys, *keys, -1 if most is None else most),
        )
        return [self._operation(row) for row in rows.fetchall()]

    def owner(self, operation: int, agents: Collection[str]) -> str | None:
        """Of some agents, the one that made an operation, or else one that shares its files."""
        query = "SELECT agent FROM operations WHERE id = ?"
        row = self._sql.execute(query, (operation,)).fetchone() if operation < 2**63 else None
        if row is None or os.fsdecode(row[0]) in agents:
            return os.fsdecode(row[0]) if row else None
        query = f"SELECT held.agent FROM edits {HOLDERS} WHERE operation = ?"
        sharers = {os.fsdecode(key) for (key,) in self._sql.execute(query, (operation,))}
        return next((agent for agent in agents if agent in sharers), None)

    def latest_decision(self, agent: str, partners: Collection[str] = ()) -> int | None:
        """Its own, or one that any of `partners` made in a file of its."""
        query = f"{_SELECT} WHERE author = ? AND unfinished IS NULL AND {_OF_AGENTS}"
        query = f"{query.format(marks='?')} ORDER BY id DESC"
        rows = self._sql.execute(query, (Author.SEVENFOLD, *[os.fsencode(agent)] * 2))
        makers = {agent, *partners}
        with contextlib.closing(rows):
            standing = (op for op in map(self._operation, rows) if op.is_standing_decision)
            return next((op.id for op in standing if op.description.agent in makers), None)

    def touching(
        self, path: Path, author: Author | None = None, before: int = 0, most: int = -1
    ) -> list[int]:
        """The operations on a file, under any of its names, newest first."""
        query = (
            "SELECT DISTINCT operation FROM edits JOIN operations ON id = operation"
            f" WHERE {_SAME_FILE}"
            " AND unfinished IS NULL AND author = ifnull(?2, author) AND (id < ?3 OR ?3 = 0)"
            " ORDER BY operation DESC LIMIT ?4"
        )
        return [n for (n,) in self._sql.execute(query, (os.fsencode(path), author, before, most))]

    def get(self, operation: int) -> Operation:
        row = self._sql.execute(f"{_SELECT} WHERE id = ?", (operation,)).fetchone()
        if row is None:
            raise RefusedError(f"Operation {operation} is no longer in the history.")
        return self._operation(row)

    def edits(self, operation: int) -> list[Edit]:
        """Every write in its order. A burst can have several to one file."""
        return [self._edit(*row) for row in self._rows(operation)]

    def change(self, operation: int, only: Path | None = None) -> Change:
        """What an operation came to, in the order written. `vacated` has the folders it made."""
        net: dict[bytes, list[Any]] = {}
        for row in self._rows(operation) if only is None else self._rows_of(operation, only):
            net.setdefault(row[0], list(row))[2] = row[2]
        edits = tuple(self._edit(*row) for row in net.values() if row[1] != row[2])
        query = "SELECT folders_made FROM operations WHERE id = ?"
        (folders,) = self._sql.execute(query, (operation,)).fetchone() or ("[]",)
        return Change(edits, tuple(map(Path, json.loads(folders))))

    def targets(self, operation: int) -> dict[Path, Path]:
        """Where each of its files really lay before it, if that is on record."""
        query = "SELECT path, target FROM edits WHERE operation = ? ORDER BY position DESC"
        rows = self._sql.execute(query, (operation,))
        return {Path(os.fsdecode(path)): Path(os.fsdecode(real)) for path, real in rows if real}

    def fingerprint(self, operation: int) -> tuple[object, ...]:
        """Differs once a purge has changed its text. Empty once it has been pruned."""
        return tuple(self._rows(operation))

    def has(self, operation: int) -> bool:
        query = "SELECT 1 FROM edits WHERE operation = ? LIMIT 1"
        return self._sql.execute(query, (operation,)).fetchone() is not None

    def is_undone(self, operation: int) -> bool:
        return len(undo_times(self._sql, operation)) % 2 == 1

    def see(self, agent: str, path: Path, data: bytes | None) -> None:
        self._sightings.add(agent, path, data)

    def _add_edits(self, operation: int, author: Author, edits: Sequence[Edit]) -> None:
        query = "SELECT ifnull(max(position) + 1, 0) FROM edits WHERE operation = ?"
        for position, edit in enumerate(edits, *self._sql.execute(query, (operation,)).fetchone()):
            name = os.fsencode(edit.path)
            last = self._sightings.last(edit.path) if author is Author.OUTSIDE else None
            target = last.target if last else os.path.realpath(name)
            sides = self._blobs.put(edit.before), self._blobs.put(edit.after)
            row = operation, position, name, *sides, edit.mode, target
            self._sql.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def _rows(self, operation: int) -> list[Any]:
        query = "SELECT path, before, after, mode FROM edits WHERE operation = ? ORDER BY position"
        return self._sql.execute(query, (operation,)).fetchall()

    def _rows_of(self, operation: int, path: Path) -> list[Any]:
        """Under the name that is asked for, whichever they were written under."""
        query = f"SELECT ?1, before, after, mode FROM edits WHERE operation = ?2 AND {_SAME_FILE}"
        rows = self._sql.execute(f"{query} ORDER BY position", (os.fsencode(path), operation))
        return rows.fetchall()

    def _edit(self, path: bytes, before: str | None, after: str | None, mode: int | None) -> Edit:
        return Edit(Path(os.fsdecode(path)), self._blobs.get(before), self._blobs.get(after), mode)

    def _operation(self, row: tuple[Any, ...]) -> Operation:
        number, when, until, agent, author, action, summary, prompt, stored, exact = row[:10]
        *rest, _, has_undo = row[10:]
        undone = bool(has_undo) and self.is_undone(number)
        if (known := self._known.get(number)) and known[0] == (row, undone):
            return known[1]
        query = "SELECT path FROM edits WHERE operation = ? GROUP BY path ORDER BY min(position)"
        paths = tuple(Path(os.fsdecode(path)) for (path,) in self._sql.execute(query, (number,)))
        description = Description(
            os.fsdecode(agent), Author(author), action, summary, prompt, stored, bool(exact), *rest
        )
        if len(self._known) >= _KEPT_OPERATIONS:
            self._known.clear()
        operation = Operation(number, when, description, paths, undone, open_until=until)
        self._known[number] = (row, undone), operation
        return operation


def _row_of(told: Description) -> tuple[object, ...]:
    words = told.author.value, told.action, told.summary.encode("utf-8", "replace").decode()
    figures = told.prompt_delta, told.stored_delta, told.exact
    return os.fsencode(told.agent), *words, *figures, told.undoes, told.via
