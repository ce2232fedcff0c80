"""The alerts that were raised. One is open until it is mended or dismissed."""

import os
import time
from collections.abc import Iterable

from ...model.history.alert import SUBJECT_PREFIX, Alert, AlertKind
from ..database import Database

_MOST_OPEN = 20
IS_OPEN = f"""closed_by IS NULL AND NOT EXISTS (SELECT 1 FROM rejections
    WHERE subject = '{SUBJECT_PREFIX}' || alerts.id)"""
# Another agent's alert concerns this one if it loads every file of it.
_IS_SHARED = """NOT EXISTS (SELECT 1 FROM alert_operations JOIN edits USING (operation)
    WHERE alert = alerts.id AND NOT EXISTS (SELECT 1 FROM files AS edited
        JOIN files AS alias USING (target) JOIN agent_files AS held ON held.path = alias.path
        WHERE edited.path = edits.path AND +held.agent = ?1))"""
_OF_LOSS = f"""FROM alerts JOIN alert_operations ON alert = id
    WHERE operation = ? AND kind IN ('{AlertKind.COLLAPSE}', '{AlertKind.DELETION}')"""


class Alerts:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def open(self, agent: str) -> list[Alert]:
        """Its own and those on files that it shares, newest first, up to `_MOST_OPEN`."""
        rows = self._sql.execute(
            f"SELECT id, agent, kind, time, message, overwritten FROM alerts WHERE {IS_OPEN}"
            f" AND (agent = ?1 OR {_IS_SHARED}) ORDER BY id DESC LIMIT {_MOST_OPEN}",
            (os.fsencode(agent),),
        )
        return [
            Alert(n, os.fsdecode(owner), AlertKind(kind), when, message, self._operations(n), ours)
            for n, owner, kind, when, message, ours in rows.fetchall()
        ]

    def is_any_open(self) -> bool:
        return bool(self._sql.execute(f"SELECT 1 FROM alerts WHERE {IS_OPEN} LIMIT 1").fetchone())

    def covers(self, operation: int) -> bool:
        query = "SELECT 1 FROM alert_operations WHERE operation = ?"
        return self._sql.execute(query, (operation,)).fetchone() is not None

    def of_loss(self, operation: int) -> tuple[str, ...]:
        """The subjects of the alerts for what an operation lost, open or not."""
        rows = self._sql.execute(f"SELECT id {_OF_LOSS}", (operation,))
        return tuple(f"{SUBJECT_PREFIX}{number}" for (number,) in rows)

    def is_dismissed(self, operation: int) -> bool:
        query = f"SELECT 1 {_OF_LOSS} AND closed_by IS NULL AND NOT ({IS_OPEN})"
        return self._sql.execute(query, (operation,)).fetchone() is not None

    def add(
        self,
        agent: str,
        kind: AlertKind,
        message: str,
        operations: Iterable[int],
        overwritten: int | None = None,
    ) -> None:
        row = os.fsencode(agent), kind, time.time(), _storable(message), overwritten
        cursor = self._sql.execute("INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, NULL)", row)
        self._cover(cursor.lastrowid, operations)

    def revise(self, alert: Alert, message: str, operations: Iterable[int] = ()) -> None:
        if message != alert.message:
            query = "UPDATE alerts SET message = ? WHERE id = ?"
            self._sql.execute(query, (_storable(message), alert.id))
        self._cover(alert.id, operations)

    def close(self, alert: Alert, operation: int) -> None:
        self._sql.execute("UPDATE alerts SET closed_by = ? WHERE id = ?", (operation, alert.id))

    def reopen(self, closed_by: int) -> None:
        self._sql.execute("UPDATE alerts SET closed_by = NULL WHERE closed_by = ?", (closed_by,))

    def _cover(self, alert: int | None, operations: Iterable[int]) -> None:
        rows = ((alert, operation) for operation in operations)
        self._sql.executemany("INSERT OR IGNORE INTO alert_operations VALUES (?, ?)", rows)

    def _operations(self, alert: int) -> tuple[int, ...]:
        query = "SELECT operation FROM alert_operations WHERE alert = ? ORDER BY operation"
        return tuple(number for (number,) in self._sql.execute(query, (alert,)))


def _storable(message: str) -> str:
    """A file's name need not be UTF-8."""
    return message.encode("utf-8", "replace").decode()
