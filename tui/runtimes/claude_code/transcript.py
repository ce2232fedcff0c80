"""Layers 0 and 6, from the end of a project's newest transcript."""

from dataclasses import dataclass, field
from typing import Any

from ...model.snapshot import Item
from ...model.telemetry import Visit
from .. import turns
from ..files import File, dig
from ..logs import moment
from ..reading import Reading
from .home import Home

_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


@dataclass
class Session:
    turns: list[Item] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    context_tokens: int | None = None


def newest_session(reading: Reading, home: Home) -> Session:
    paths = [
        folder / name
        for folder in home.transcripts
        for name in reading.listing(folder)
        if name.endswith(".jsonl")
    ]
    file = reading.file(max(paths, key=reading.modified), tail=True) if paths else None
    return file.derive(_session) if file else Session()


def _session(file: File) -> Session:
    session = Session()
    for number, record in enumerate(file.records(b'"user"', b'"assistant"', b"compact_boundary")):
        kind = record.get("type")
        if record.get("isSidechain") or record.get("isMeta"):
            continue
        if kind == "system" and record.get("subtype") == "compact_boundary":
            session.turns.clear()
            session.context_tokens = dig(record, "compactMetadata", "postTokens", expect=int)
        elif kind in ("user", "assistant"):
            key = str(record.get("uuid", number))
            content = dig(record, "message", "content", expect=object)
            if item := turns.turn(key, kind, content):
                session.turns.append(item)
            if used := sum(dig(record, "message", "usage", n, expect=int) or 0 for n in _USAGE):
                session.context_tokens = used
            if isinstance(content, list):
                session.visits += _visits(moment(record.get("timestamp")), content)
    return session


def _visits(time: float | None, content: list[Any]) -> list[Visit]:
    found = []
    for block in content:
        tool = dig(block, "name", expect=str)
        if tool == "WebFetch" and (url := dig(block, "input", "url", expect=str)):
            found.append(Visit(time, url=url))
        elif tool == "WebSearch" and (query := dig(block, "input", "query", expect=str)):
            found.append(Visit(time, query=query))
    return found
