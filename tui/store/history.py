"""The operations that happened, with the content of each file before and after."""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..model.change import Change, Edit
from ..model.operation import Author, Description, Operation
from .database import Database

_COLUMNS = "id, time, agent, author, action, summary, prompt_delta, stored_delta, exact, undoes"
# An agent's operations: its own, and those that another agent made in a file that it shares.
_OF_AGENTS = """(agent IN ({marks}) OR id IN (
    SELECT operation FROM edits JOIN agent_files USING (path) WHERE agent IN ({marks})))"""


def content_hash(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


class History:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(
        self,
        description: Description,
        edits: Sequence[Edit],
        unfinished: str | None = None,
        folders_made: Iterable[Path] = (),
    ) -> int:
        """`unfinished` names the temporary files of a change that is about to be written."""
        d = description
        summary = d.summary.encode("utf-8", "replace").decode()
        cursor = self._sql.execute(
            f"INSERT INTO operations ({_COLUMNS}, unfinished, folders_made)"
            " VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(time.time(), os.fsencode(d.agent), d.author.value, d.action, summary),
                *(d.prompt_delta, d.stored_delta, d.exact, d.undoes, unfinished),
                json.dumps([str(folder) for folder in folders_made]),
            ),
        )
        assert cursor.lastrowid
        for position, edit in enumerate(edits):
            sides = self._keep(edit.before), self._keep(edit.after)
            row = cursor.lastrowid, position, os.fsencode(edit.path), *sides, edit.mode
            self._sql.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?)", row)
        return cursor.lastrowid

    def finish(self, operation: int) -> None:
        self._sql.execute("UPDATE operations SET unfinished = NULL WHERE id = ?", (operation,))

    def discard(self, operation: int) -> None:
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
            f"SELECT {_COLUMNS} FROM operations WHERE unfinished IS NULL AND {condition}"
            " AND id > ? ORDER BY id DESC LIMIT ?",
            (*keys, *keys, after, -1 if most is None else most),
        )
        return [self._operation(row) for row in rows.fetchall()]

    def get(self, operation: int) -> Operation:
        query = f"SELECT {_COLUMNS} FROM operations WHERE id = ?"
        return self._operation(self._sql.execute(query, (operation,)).fetchone())

    def change(self, operation: int) -> Change:
        """An operation's edits in the order written. `vacated` has the folders that it made."""
        query = "SELECT path, before, after, mode FROM edits WHERE operation = ? ORDER BY position"
        edits = tuple(
            Edit(Path(os.fsdecode(path)), self.content(before), self.content(after), mode)
            for path, before, after, mode in self._sql.execute(query, (operation,)).fetchall()
        )
        query = "SELECT folders_made FROM operations WHERE id = ?"
        (folders,) = self._sql.execute(query, (operation,)).fetchone()
        return Change(edits, tuple(map(Path, json.loads(folders))))

    def content(self, key: str | None) -> bytes | None:
        row = self._sql.execute("SELECT content FROM blobs WHERE hash = ?", (key,)).fetchone()
        return zlib.decompress(row[0]) if row else None

    def last_seen(self, path: Path) -> tuple[str | None] | None:
        """The hash that a file last had, in a tuple; None if the file was never seen."""
        query = "SELECT hash FROM files WHERE path = ?"
        row: tuple[str | None] | None = self._sql.execute(query, (os.fsencode(path),)).fetchone()
        return row

    def see(self, agent: str, path: Path, data: bytes | None) -> None:
        name = os.fsencode(path)
        self._sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (name, self._keep(data)))
        self._sql.execute(
            "INSERT OR IGNORE INTO agent_files VALUES (?, ?)", (os.fsencode(agent), name)
        )

    def files_of(self, agent: str) -> dict[Path, str | None]:
        query = "SELECT path, hash FROM agent_files JOIN files USING (path) WHERE agent = ?"
        rows = self._sql.execute(query, (os.fsencode(agent),))
        return {Path(os.fsdecode(path)): key for path, key in rows}

    def first_seen(self, agent: str) -> float | None:
        """When the agent was first recorded. None on the call that does so."""
        key = os.fsencode(agent)
        if row := self._sql.execute(
            "SELECT first_seen FROM agents WHERE agent = ?", (key,)
        ).fetchone():
            return float(row[0])
        self._sql.execute("INSERT INTO agents VALUES (?, ?)", (key, time.time()))
        return None

    def _keep(self, data: bytes | None) -> str | None:
        key = content_hash(data)
        known = self._sql.execute("SELECT 1 FROM blobs WHERE hash = ?", (key,)).fetchone()
        if data is not None and not known:
            self._sql.execute("INSERT INTO blobs VALUES (?, ?)", (key, zlib.compress(data)))
        return key

    def _is_undone(self, operation: int) -> bool:
        """Undoing an undo brings its operation back."""
        query = "SELECT max(id) FROM operations WHERE undoes = ? AND unfinished IS NULL"
        undone = False
        while (operation := self._sql.execute(query, (operation,)).fetchone()[0]) is not None:
            undone = not undone
        return undone

    def _operation(self, row: tuple[Any, ...]) -> Operation:
        number, when, agent, author, action, summary, prompt, stored, exact, undoes = row
        query = "SELECT path FROM edits WHERE operation = ? ORDER BY position"
        paths = tuple(Path(os.fsdecode(path)) for (path,) in self._sql.execute(query, (number,)))
        description = Description(
            os.fsdecode(agent), Author(author), action, summary, prompt, stored, bool(exact), undoes
        )
        return Operation(number, when, description, paths, self._is_undone(number))
