"""The agents and files that have been seen, and each file as it last was."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..database import Database
from .blobs import Blobs

#: Joins to `edits` the agents that hold its file as `held`, under its own name or through a link.
HOLDERS = """JOIN files AS edited ON edited.path = edits.path
    JOIN files AS alias ON alias.target = edited.target
    JOIN agent_files AS held ON held.path = alias.path"""


@dataclass(frozen=True, slots=True)
class Sighting:
    hash: str | None
    """None for a file that has since been deleted."""
    target: bytes | None
    """Where it really lay, links followed."""
    mode: int | None


class Sightings:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._blobs = Blobs(database)

    def last(self, path: Path) -> Sighting | None:
        query = "SELECT hash, target, mode FROM files WHERE path = ?"
        row = self._sql.execute(query, (os.fsencode(path),)).fetchone()
        return Sighting(*row) if row else None

    def other_names(self, path: Path) -> list[Path]:
        """The names under which the same real file has been seen, and that still lead to it."""
        name = os.fsencode(path)
        return self._other_names(name, os.path.realpath(name))

    def _other_names(self, name: bytes, real: bytes) -> list[Path]:
        query = "SELECT path FROM files WHERE target = ? AND path != ?"
        rows = self._sql.execute(query, (real, name)).fetchall()
        return [Path(os.fsdecode(other)) for (other,) in rows if os.path.realpath(other) == real]

    def add(self, agent: str, path: Path, data: bytes | None) -> None:
        """A file is seen under all its names at once, so that no edit is entered twice."""
        name = os.fsencode(path)
        try:
            mode = path.stat().st_mode & 0o777
        except OSError:
            mode = None
        row = name, self._blobs.put(data), os.path.realpath(name), mode
        self._sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", row)
        for other in self._other_names(name, row[2]):
            query = "UPDATE files SET hash = ?, mode = ? WHERE path = ?"
            self._sql.execute(query, (row[1], mode, os.fsencode(other)))
        query = "INSERT OR IGNORE INTO agent_files VALUES (?, ?)"
        self._sql.execute(query, (os.fsencode(agent), name))

    def add_name(self, path: Path, known: Path) -> None:
        """A further name for a file, which takes up its record where that stands."""
        query = "INSERT OR IGNORE INTO files SELECT ?, hash, target, mode FROM files WHERE path = ?"
        self._sql.execute(query, (os.fsencode(path), os.fsencode(known)))

    def leave(self, agent: str, paths: Iterable[Path]) -> None:
        rows = ((os.fsencode(agent), os.fsencode(path)) for path in paths)
        self._sql.executemany("DELETE FROM agent_files WHERE agent = ? AND path = ?", rows)

    def files_of(self, agent: str, among: Iterable[Path] | None = None) -> dict[Path, str | None]:
        query = "SELECT path, hash FROM agent_files JOIN files USING (path) WHERE agent = ?"
        key, one = os.fsencode(agent), f"{query} AND path = ?"
        if among is None:
            rows = self._sql.execute(query, (key,)).fetchall()
        else:
            rows = [row for p in among for row in self._sql.execute(one, (key, os.fsencode(p)))]
        return {Path(os.fsdecode(path)): content for path, content in rows}

    def paths_with(self, key: str) -> list[Path]:
        rows = self._sql.execute("SELECT path FROM files WHERE hash = ?", (key,))
        return [Path(os.fsdecode(path)) for (path,) in rows]

    def agents(self) -> set[str]:
        return {os.fsdecode(key) for (key,) in self._sql.execute("SELECT agent FROM agents")}

    def first_seen(self, agent: str) -> float | None:
        query = "SELECT first_seen FROM agents WHERE agent = ?"
        row = self._sql.execute(query, (os.fsencode(agent),)).fetchone()
        return float(row[0]) if row else None

    def add_agent(self, agent: str) -> None:
        query = "INSERT OR IGNORE INTO agents VALUES (?, ?, 0)"
        self._sql.execute(query, (os.fsencode(agent), time.time()))

    def looked(self) -> dict[str, int]:
        """By agent, the latest operation that the person has had before them in the timeline."""
        rows = self._sql.execute("SELECT agent, looked FROM agents")
        return {os.fsdecode(agent): operation for agent, operation in rows}

    def look(self, agent: str, operation: int) -> None:
        query = "UPDATE agents SET looked = ?2 WHERE agent = ?1 AND looked < ?2"
        self._sql.execute(query, (os.fsencode(agent), operation))
