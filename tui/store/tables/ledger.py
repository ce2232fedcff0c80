"""What has been decided: the standing of each note, and the rejected proposals."""

import json
import os
import time
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from pathlib import Path

from ...model.blocks import Block
from ...model.history.decisions import Batch, Decisions, Ruling, wording
from ...model.history.operation import Author
from ...model.passages import passage
from ..database import Database
from .sightings import HOLDERS, Sightings

BASELINE, SETTLED = "baseline", "settled"
# An agent's own come last, and so prevail over those given in the files that it shares.
_RULINGS = f"""SELECT wording, verdict, operation, time FROM verdicts WHERE agent = ?1
    OR operation IN (SELECT operation FROM edits {HOLDERS} WHERE held.agent = ?1)
    ORDER BY agent = ?1, operation"""

#: By block id. None is the standing of a note that waits for a verdict, or is gone.
Standings = Mapping[str, str | None]


class Ledger:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql
        self._sightings = Sightings(database)
        self._database = database
        self._rejected: tuple[object, frozenset[str]] = None, frozenset()

    def rejected(self) -> frozenset[str]:
        """A subject is made from its file's path, so a rejection holds for all who load that."""
        if self._rejected[0] != (revision := self._database.revision()):
            rows = self._sql.execute("SELECT subject FROM rejections")
            self._rejected = revision, frozenset(subject for (subject,) in rows)
        return self._rejected[1]

    def decisions(self, agent: str, notes: Collection[str], pad: Path) -> Decisions:
        key = (os.fsencode(agent),)
        texts = self._sql.execute("SELECT text FROM passages WHERE agent = ? ORDER BY rowid", key)
        passages = {block.id: block for block in (passage(text, pad) for (text,) in texts)}
        standings = self._standings(every := [*notes, *passages])
        first_seen = self._sightings.first_seen(agent)
        return Decisions(
            frozenset(note for note in every if standings.get(note) == BASELINE),
            frozenset(note for note in every if standings.get(note) == SETTLED),
            self.rejected(),
            tuple(block for block in passages.values() if block.id not in standings),
            self._batches([note for note in notes if note not in standings]),
            {row[0]: Ruling(*row[1:]) for row in self._sql.execute(_RULINGS, key)},
            days=self._days(notes),
            first_day=date.fromtimestamp(first_seen) if first_seen else None,
        )

    def add_arrivals(
        self, agent: str, operation: int, notes: Collection[str], since: int | None = 0
    ) -> None:
        """They join the agent's latest batch, unless the person has decided something since.

        That batch must be of an operation after `since`. With None they are a batch of their own.
        """
        if not notes:
            return
        query = (
            "SELECT batch, arrivals.time FROM arrivals JOIN operations ON id = operation"
            " WHERE agent = ?1 AND operation > (SELECT ifnull(max(id), 0) FROM operations"
            " WHERE agent = ?1 AND author = ?2) AND operation > ?3 LIMIT 1"
        )
        latest = self._sql.execute(query, (os.fsencode(agent), Author.SEVENFOLD, since)).fetchone()
        batch = latest or (operation, time.time())
        rows = ((note, operation, *batch) for note in notes)
        self._sql.executemany("INSERT OR REPLACE INTO arrivals VALUES (?, ?, ?, ?)", rows)
        days = ((note, date.today().isoformat(), operation) for note in notes)
        self._sql.executemany("INSERT OR IGNORE INTO arrival_days VALUES (?, ?, ?)", days)

    def add_rulings(self, agent: str, operation: int, verdicts: Mapping[Block, str]) -> None:
        rows = (
            (os.fsencode(agent), wording(note), verdict, operation, time.time())
            for note, verdict in verdicts.items()
        )
        self._sql.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", rows)

    def drop_rulings(self, operation: int) -> None:
        self._sql.execute("DELETE FROM verdicts WHERE operation = ?", (operation,))

    def add_passage(self, agent: str, block: Block) -> None:
        """One that was decided before waits for a verdict again."""
        row = os.fsencode(agent), block.text
        self._sql.execute("INSERT OR IGNORE INTO passages VALUES (?, ?)", row)
        self._sql.execute("DELETE FROM notes WHERE block = ?", (block.id,))

    def remove_passage(self, agent: str, block: Block) -> None:
        query = "DELETE FROM passages WHERE agent = ? AND text = ?"
        self._sql.execute(query, (os.fsencode(agent), block.text))

    def add_baseline(self, notes: Iterable[str]) -> None:
        """One that the history saw come, in a file that another agent had first, still waits."""
        query = """INSERT OR IGNORE INTO notes SELECT ?1, ?2
            WHERE NOT EXISTS (SELECT 1 FROM arrivals WHERE block = ?1)"""
        self._sql.executemany(query, ((note, BASELINE) for note in notes))

    def inherit(self, note: str, forebears: Collection[str]) -> set[str]:
        """A note that has had other ids waits if any of those does, and returns them.

        Else it stands as they do.
        """
        standings = self._standings(forebears)
        if not (waiting := set(forebears) - standings.keys()):
            standing = SETTLED if SETTLED in standings.values() else BASELINE
            self._sql.execute("INSERT OR IGNORE INTO notes VALUES (?, ?)", (note, standing))
        for old in waiting or forebears:
            for query in (
                "arrivals SELECT ?, operation, batch, time FROM arrivals",
                "arrival_days SELECT ?, day, operation FROM arrival_days",
            ):
                self._sql.execute(f"INSERT OR IGNORE INTO {query} WHERE block = ?", (note, old))
        return waiting

    def reinstate(self, standings: Standings) -> None:
        rows = (row for row in standings.items() if row[1] is not None)
        self._sql.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?)", rows)

    def set_standings(self, operation: int, standings: Standings) -> None:
        """The old standings are kept with the operation, for its undo."""
        old = dict.fromkeys(standings) | self._standings(standings.keys())
        self._sql.execute(
            "UPDATE operations SET notes = ? WHERE id = ?", (json.dumps(old), operation)
        )
        self._sql.executemany("DELETE FROM notes WHERE block = ?", ((note,) for note in standings))
        self.reinstate(standings)

    def standings_before(self, operation: int) -> Standings:
        (notes,) = self._sql.execute(
            "SELECT notes FROM operations WHERE id = ?", (operation,)
        ).fetchone()
        standings: Standings = json.loads(notes)
        return standings

    def reject(self, agent: str, queue: str, subjects: Iterable[str]) -> None:
        rows = ((os.fsencode(agent), queue, subject) for subject in subjects)
        self._sql.executemany("INSERT OR IGNORE INTO rejections VALUES (?, ?, ?)", rows)

    def take_back(self, agent: str, subjects: Iterable[str]) -> None:
        """Whether they were rejected through this agent, or another that has their file."""
        rows = ((subject,) for subject in subjects)
        self._sql.executemany("DELETE FROM rejections WHERE subject = ?", rows)

    def clear_rejections(self, agent: str, queue: str) -> None:
        query = "DELETE FROM rejections WHERE agent = ? AND queue = ?"
        self._sql.execute(query, (os.fsencode(agent), queue))

    def _batches(self, notes: Collection[str]) -> dict[str, Batch]:
        query = "SELECT block, batch, time FROM arrivals JOIN json_each(?) ON block = value"
        rows = self._sql.execute(query, (json.dumps(list(notes)),))
        return {note: Batch(number, when) for note, number, when in rows}

    def _days(self, notes: Collection[str]) -> dict[str, frozenset[date]]:
        query = "SELECT block, day FROM arrival_days JOIN json_each(?) ON block = value"
        found: dict[str, frozenset[date]] = {}
        for note, day in self._sql.execute(query, (json.dumps(list(notes)),)):
            found[note] = found.get(note, frozenset()) | {date.fromisoformat(day)}
        return found

    def _standings(self, notes: Collection[str]) -> dict[str, str]:
        query = "SELECT block, standing FROM notes WHERE block IN (SELECT value FROM json_each(?))"
        return dict(self._sql.execute(query, (json.dumps(list(notes)),)))
