"""The layers' sizes over time, for each agent and tokenizer."""

import json
import os
from collections.abc import Iterable

from ...model.history.growth import Sample
from ..database import Database

MOST_SAMPLES = 2000
_OF_AGENT = "agent = ? AND tokenizer = ?"


class Samples:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def of(self, agent: str, tokenizer: str) -> tuple[list[Sample], int]:
        """Oldest first, and the latest operation that they take in."""
        query = (
            f"SELECT time, sent, stored, operation FROM samples WHERE {_OF_AGENT} ORDER BY rowid"
        )
        rows = self._sql.execute(query, (os.fsencode(agent), tokenizer)).fetchall()
        samples = [Sample(t, tuple(json.loads(a)), tuple(json.loads(b))) for t, a, b, _ in rows]
        return samples, rows[-1][3] if rows else 0

    def summary(self, agent: str, tokenizer: str) -> tuple[int, float | None, int]:
        """How many there are, the time of the last, and the latest operation that they take in."""
        key = os.fsencode(agent), tokenizer
        query = f"SELECT count(*), max(rowid) FROM samples WHERE {_OF_AGENT}"
        count, last = self._sql.execute(query, key).fetchone()
        query = "SELECT time, operation FROM samples WHERE rowid = ?"
        return count, *(self._sql.execute(query, (last,)).fetchone() or (None, 0))

    def add(self, agent: str, tokenizer: str, operation: int, samples: Iterable[Sample]) -> None:
        """Past `MOST_SAMPLES`, every second one of the older half goes. The first stays."""
        key = os.fsencode(agent), tokenizer
        rows = (
            (*key, s.time, operation, json.dumps(s.sent), json.dumps(s.stored)) for s in samples
        )
        self._sql.executemany("INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", rows)
        if self.summary(agent, tokenizer)[0] > MOST_SAMPLES:
            query = f"SELECT rowid FROM samples WHERE {_OF_AGENT} ORDER BY rowid"
            ids = self._sql.execute(query, key).fetchall()
            self._sql.executemany("DELETE FROM samples WHERE rowid = ?", ids[1 : len(ids) // 2 : 2])

    def reopen(self, agent: str, operation: int) -> None:
        """An operation has grown, so the samples that took it in are out of date."""
        query = "UPDATE samples SET operation = ?2 - 1 WHERE agent = ?1 AND operation >= ?2"
        self._sql.execute(query, (os.fsencode(agent), operation))
