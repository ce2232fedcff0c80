"""Moves what the history holds from one agent's key to another's."""

import os

from .database import Database
from .tables.drafts import drafted_merges, keep_merges

_TABLES = (
    "operations",
    "alerts",
    "submissions",
    "verdicts",
    "rejections",
    "passages",
    "agent_files",
)


def hand_over(database: Database, old: str, new: str) -> None:
    """Afterwards the history knows no agent `old`. It expects a session of the store."""
    sql, keys = database.sql, (os.fsencode(old), os.fsencode(new))
    sql.execute(
        "INSERT INTO agents SELECT ?2, first_seen, looked FROM agents WHERE agent = ?1"
        " ON CONFLICT (agent) DO UPDATE SET first_seen = min(first_seen, excluded.first_seen),"
        " looked = max(looked, excluded.looked)",
        keys,
    )
    # An agent has one open burst at most.
    sql.execute(
        "UPDATE operations SET open_until = NULL WHERE agent = ?1 AND open_until NOTNULL"
        " AND EXISTS (SELECT 1 FROM operations WHERE agent = ?2 AND open_until NOTNULL)",
        keys,
    )
    for table in _TABLES:
        sql.execute(f"UPDATE OR IGNORE {table} SET agent = ?2 WHERE agent = ?1", keys)
    # Sizes by another runtime's measure would pass for growth. The sampler replays them.
    for table in (*_TABLES, "samples", "agents"):
        sql.execute(f"DELETE FROM {table} WHERE agent = ?", keys[:1])
    if drafts := drafted_merges(database.folder, old):
        own = drafted_merges(database.folder, new)
        keep_merges(database.folder, new, list(dict.fromkeys([*own, *drafts])))
