"""Moves what the history holds of a pad from one agent's key to another's."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from .database import Database
from .drafts import drafted_merges, keep_merges

_WHOLE = (
    "operations",
    "alerts",
    "submissions",
    "verdicts",
    "rejections",
    "passages",
    "agent_files",
)


class Succession:
    """Every method expects a session of the store."""

    def __init__(self, database: Database) -> None:
        self._sql, self._state = database.sql, database.folder

    def heir_of(self, former: str) -> str | None:
        """The agent that was last seen to have claimed the pad of another."""
        query = "SELECT agent FROM heirs WHERE former = ?"
        row = self._sql.execute(query, (os.fsencode(former),)).fetchone()
        return os.fsdecode(row[0]) if row else None

    def name_heir(self, former: str, agent: str | None) -> None:
        self._sql.execute("DELETE FROM heirs WHERE former = ?", (os.fsencode(former),))
        if agent:
            self._sql.execute("INSERT INTO heirs VALUES (?, ?)", _keys(former, agent))

    def move_all(self, old: str, new: str) -> None:
        """Afterwards the history knows no agent `old`."""
        keys = _keys(old, new)
        self._carry_on(old, new)
        for table in _WHOLE:
            self._sql.execute(f"UPDATE OR IGNORE {table} SET agent = ?2 WHERE agent = ?1", keys)
        for table in (*_WHOLE, "samples", "agents"):
            self._sql.execute(f"DELETE FROM {table} WHERE agent = ?", keys[:1])
        self._sql.execute("UPDATE heirs SET agent = ?2 WHERE agent = ?1", keys)

    def move_files(self, old: str, new: str, paths: Collection[Path]) -> None:
        """What concerns only these files. The agent `old` lives on with the rest."""
        keys, names = _keys(old, new), {os.fsencode(path) for path in paths}
        self._carry_on(old, new)
        query = "SELECT id, path FROM operations JOIN edits ON id = operation WHERE agent = ?"
        edits = self._sql.execute(query, keys[:1]).fetchall()
        numbers = {n for n, _ in edits} - {n for n, path in edits if path not in names}
        moved = "(SELECT value FROM json_each(?3))"
        for table, which in (
            ("operations", f"id IN {moved}"),
            ("verdicts", f"operation IN {moved}"),
            ("alerts", f"id IN (SELECT alert FROM alert_operations WHERE operation IN {moved})"),
        ):
            query = f"UPDATE OR IGNORE {table} SET agent = ?2 WHERE agent = ?1 AND {which}"
            self._sql.execute(query, (*keys, json.dumps(list(numbers))))
        for table in ("submissions", "agent_files"):
            query = f"UPDATE OR IGNORE {table} SET agent = ?2 WHERE agent = ?1 AND path = ?3"
            self._sql.executemany(query, ((*keys, name) for name in names))

    def _carry_on(self, old: str, new: str) -> None:
        """The heir's past begins where the other's did."""
        keys = _keys(old, new)
        self._sql.execute(
            "INSERT INTO agents SELECT ?2, first_seen, looked FROM agents WHERE agent = ?1"
            " ON CONFLICT (agent) DO UPDATE SET first_seen = min(first_seen, excluded.first_seen),"
            " looked = max(looked, excluded.looked)",
            keys,
        )
        self._sql.execute(
            "UPDATE operations SET open_until = NULL WHERE agent = ?1 AND open_until NOTNULL"
            " AND EXISTS (SELECT 1 FROM operations WHERE agent = ?2 AND open_until NOTNULL)",
            keys,
        )
        # Samples are read in the order of their rows, so the two series are written anew as one.
        query = """SELECT DISTINCT ?2, tokenizer, time, operation, sent, stored FROM samples AS each
            WHERE agent = ?2 OR agent = ?1 AND NOT EXISTS (SELECT 1 FROM samples
                WHERE agent = ?2 AND tokenizer = each.tokenizer AND time <= each.time)
            ORDER BY time, operation"""
        samples = self._sql.execute(query, keys).fetchall()
        self._sql.execute("DELETE FROM samples WHERE agent = ?", keys[1:])
        self._sql.executemany("INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", samples)
        if drafts := drafted_merges(self._state, old):
            own = drafted_merges(self._state, new)
            keep_merges(self._state, new, list(dict.fromkeys([*own, *drafts])))


def _keys(old: str, new: str) -> tuple[bytes, bytes]:
    return os.fsencode(old), os.fsencode(new)
