"""What `state.db` records: sessions, their messages, and the prompt that each froze."""

from pathlib import Path
from typing import Any

from ...model.quick import dataclass
from ..database import REPLAYED_BYTES, Database, has_table, query
from ..files import dig
from ..logs import moment
from ..reading import Reading
from .activity import Activity, Row, activity_of
from .home import Home

_SESSIONS, _TURNS, _REPLIES = 2000, 2000, 5000
_DELEGATED = ("subagent", "tool")


@dataclass(frozen=True)
class Records:
    session: Row | None = None
    """The one that was last active, in the project if any was."""
    messages: tuple[Row, ...] = ()
    """Its latest, the oldest first."""
    activity: Activity | None = None
    delegated: tuple[Row, ...] = ()
    """The sessions of its subagents, the newest first."""


def working_folders(home: Home, reading: Reading) -> frozenset[Path]:
    """Where its sessions were started from a shell."""
    return query(reading, home.database, _folders) or frozenset()


def read_records(home: Home, project: Path | None, reading: Reading) -> Records:
    return query(reading, home.database, _records, project) or Records()


def lags(home: Home, reading: Reading) -> bool:
    """Whether the latest commits are in a log that is not replayed."""
    logged = reading.size(Path(f"{home.database}-wal"))
    return bool(logged) and logged + reading.size(home.database) > REPLAYED_BYTES


def folder_of(session: Row) -> Path | None:
    return Path(folder) if (folder := dig(session, "cwd", expect=str)) else None


def _folders(database: Database) -> frozenset[Path]:
    return frozenset(filter(None, map(folder_of, _sessions(database))))


def _records(database: Database, project: Path | None) -> Records:
    """Columns come and go between versions, so only the oldest are named in a query."""
    sessions = _sessions(database)
    delegated = [each for each in sessions if each.get("source") in _DELEGATED]
    if not (own := [each for each in sessions if each.get("source") not in _DELEGATED]):
        return Records()
    replies = _rows(
        database,
        "SELECT session_id, timestamp, tool_calls FROM messages WHERE role = 'assistant' "
        "ORDER BY id DESC LIMIT ?",
        _REPLIES,
    )[::-1]
    active = {reply["session_id"]: moment(reply["timestamp"]) for reply in replies}
    here = [x for x in own if project and (folder_of(x) or Path()).is_relative_to(project)]
    key = max(here or own, key=lambda x: active.get(x["id"]) or moment(x["started_at"]) or 0)["id"]
    turns = "SELECT * FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT ?"
    return Records(
        next(iter(_rows(database, "SELECT * FROM sessions WHERE id = ?", key)), None),
        tuple(_rows(database, turns, key, _TURNS)[::-1]),
        activity_of(replies, {each["id"] for each in own}, is_partial=len(replies) == _REPLIES),
        tuple(delegated),
    )


def _sessions(database: Database) -> list[Row]:
    if not has_table(database, "sessions"):
        return []
    present = {row["name"] for row in _rows(database, "PRAGMA table_info(sessions)")}
    optional = (name for name in ("source", "cwd", "title") if name in present)
    columns = ", ".join(["id", "started_at", *optional])
    newest = f"SELECT {columns} FROM sessions ORDER BY started_at DESC LIMIT ?"
    return _rows(database, newest, _SESSIONS)


def _rows(database: Database, sql: str, *values: object) -> list[Row]:
    cursor: Any = database.execute(sql, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]
