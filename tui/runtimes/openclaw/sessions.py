"""An agent's sessions: rows of its database, or before 2026.8 an index and JSON Lines files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...model.patterns import lazy
from ...model.quick import dataclass
from .. import ceilings
from ..database import Database, has_table, query
from ..files import dig, json_or_none
from ..logs import RECENT_BYTES
from ..reading import Reading
from .home import Home
from .transcript import MOST_TURNS, Events, Transcript

MOST_SESSIONS = 20
_MOST_LISTED = 200
#: These get neither MEMORY.md nor a person's messages.
_BACKGROUND = lazy(r":(?:subagent|cron):|dreaming")
_FILE_STEM = lazy(r"[\w.-]+")


@dataclass(frozen=True)
class Session:
    key: str
    entry: dict[str, Any]
    transcript: Transcript
    skills: str
    """The list of skills that it was last given."""


@dataclass(frozen=True)
class Sessions:
    recent: tuple[Session, ...] = ()
    """Newest first."""
    is_partial: bool = False

    @property
    def current(self) -> Session | None:
        return self.recent[0] if self.recent else None


def read_sessions(home: Home, reading: Reading) -> Sessions:
    if home.state is None or home.agent_folder is None:
        return Sessions()
    stored = query(reading, home.agent_folder / "openclaw-agent.sqlite", _ask)
    if stored and stored.recent:
        return stored
    return _from_files(home.state / "agents" / home.id / "sessions", reading)


def _newest(entries: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    own = [(k, e) for k, e in entries.items() if isinstance(e, dict) and not _BACKGROUND.search(k)]
    return sorted(own, key=lambda pair: -(dig(pair[1], "updatedAt", expect=int) or 0))


def _ask(database: Database) -> Sessions:
    if not (has_table(database, "session_nodes") and has_table(database, "transcript_events")):
        return Sessions()
    sql = "SELECT session_key, entry_json FROM session_nodes ORDER BY updated_at DESC LIMIT ?"
    rows = database.execute(sql, (_MOST_LISTED,))
    entries = _newest({str(key): json_or_none(str(text)) for key, text in rows})
    recent, room, is_partial = [], RECENT_BYTES, len(entries) > MOST_SESSIONS
    for key, entry in entries[:MOST_SESSIONS]:
        texts: list[str] = []
        for text in _events(database, str(entry.get("sessionId"))):
            if len(texts) == MOST_TURNS or (room := room - len(text)) < 0:
                is_partial = True
                break
            texts.append(text)
        events = Events()
        for record in map(json_or_none, reversed(texts)):
            if isinstance(record, dict):
                events.add(record)
        skills = dig(entry, "skillsSnapshot", "prompt", expect=str) or ""
        recent.append(Session(key, entry, events.result(), skills))
    return Sessions(tuple(recent), is_partial)


def _events(database: Database, session: str) -> Iterator[str]:
    """Newest first, and only those of the branch that is in use."""
    columns = {row[1] for row in database.execute("PRAGMA table_info(transcript_events)")}
    packed = "event_zstd" if "event_zstd" in columns else "NULL"
    sql = f"SELECT event_json, {packed} FROM transcript_events WHERE session_id = ?"
    parameters: tuple[str, ...] = (session,)
    active = "SELECT event_seq FROM session_transcript_active_events WHERE session_id = ?"
    is_indexed = has_table(database, "session_transcript_active_events")
    if is_indexed and any(database.execute(active, parameters)):
        sql, parameters = f"{sql} AND seq IN ({active})", (session, session)
    for text, data in database.execute(f"{sql} ORDER BY seq DESC", parameters):
        yield _unpacked(data) if isinstance(data, bytes) else str(text)


def _unpacked(data: bytes) -> str:
    import zstandard

    try:
        with zstandard.ZstdDecompressor().stream_reader(data) as stream:
            return stream.read(ceilings.FILE_BYTES // 4).decode("utf-8", "replace")
    except zstandard.ZstdError:
        return ""


def _from_files(folder: Path, reading: Reading) -> Sessions:
    index = reading.file(folder / "sessions.json")
    entries = _newest(index.json) if index and isinstance(index.json, dict) else []
    if not entries:  # A backup may have the transcripts alone.
        logs = (folder / n for n in reading.listing(folder) if re.fullmatch(r"[\w-]+\.jsonl", n))
        newest = sorted(logs, key=reading.modified, reverse=True)
        entries = [(log.stem, {"sessionId": log.stem}) for log in newest]
    recent = []
    for key, entry in entries[:MOST_SESSIONS]:
        name = Path(dig(entry, "sessionFile", expect=str) or f"{entry.get('sessionId')}.jsonl").name
        if _FILE_STEM.fullmatch(name):
            transcript = reading.follow(folder / name, Events)
            recent.append(Session(key, entry, transcript, _skills(folder, entry, reading)))
    return Sessions(tuple(recent), len(entries) > MOST_SESSIONS)


def _skills(folder: Path, entry: dict[str, Any], reading: Reading) -> str:
    name = dig(entry, "skillsSnapshot", "promptRef", "hash", expect=str) or ""
    kept = folder / "skills-prompts" / "sha256" / name[:2] / f"{name}.txt"
    file = reading.file(kept) if name.isalnum() else None
    return file.text if file else dig(entry, "skillsSnapshot", "prompt", expect=str) or ""
