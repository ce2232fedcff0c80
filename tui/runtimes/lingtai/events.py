"""What the event log tells: the kernel's version, molts, reads of entries, and the web."""

from collections.abc import Mapping
from typing import Any

from ...model.quick import dataclass
from ...model.telemetry import Visit
from ..files import dig
from ..logs import Digest, keep_recent, moment
from .layout import KNOWLEDGE_MARKER, SKILL_MARKER
from .text import encodable

KEPT_MOLTS = 50
_KEPT_VISITS = 500
_KEPT_NAMES = 5_000
_LONGEST_SUMMARY = 50_000
_LONGEST_RESULT = 4_000
_LONGEST_NAME = 2_000
_WEB_TOOLS = ("web", "web_search", "web_read")


@dataclass(frozen=True, slots=True)
class Molt:
    time: float | None = None
    before: int | None = None
    after: int | None = None
    summary: str = ""


@dataclass(frozen=True)
class Events:
    version: str
    molts: Mapping[int, Molt]
    """By their number."""
    viewed: Mapping[str, float]
    """When each codex entry was last read, by its id."""
    opened: Mapping[str, float]
    """When each skill or knowledge file was last read, by its path as the agent spelt it."""
    visits: tuple[Visit, ...]


class EventDigest(Digest[Events]):
    marks = (b'"tool_result"', b'molt"', b'"kernel_version"', b'"heartbeat_start"', b'"web')
    landmarks = (
        b'molt"',
        b'"tool_name": "web',
        b'"tool_name": "codex"',
        b"KNOWLEDGE.md",
        b"SKILL.md",
    )

    def __init__(self) -> None:
        self._version = self._summary = ""
        self._molts: dict[int, Molt] = {}
        self._viewed: dict[str, float] = {}
        self._opened: dict[str, float] = {}
        self._links: dict[str, str] = {}
        self._visits: dict[object, Visit] = {}
        """By the call's id, so that its result takes its place."""

    def add(self, record: dict[str, Any]) -> None:
        kind, stamp = record.get("type"), _text(record, "kernel_version")
        if stamp or kind == "heartbeat_start":
            self._version = stamp
        if kind in ("eigen_molt", "psyche_molt"):
            self._add_molt(record)
        elif kind in ("tool_call", "tool_result"):
            action = _text(record, "tool_args", "action")
            arguments = dig(record, "tool_args", "input", expect=dict) or record.get("tool_args")
            if record.get("tool_name") in _WEB_TOOLS:
                self._add_visit(record, arguments)
            elif kind == "tool_result":
                self._add_result(record, action, arguments)
            elif action == "molt":
                self._summary = _text(arguments, "summary", limit=_LONGEST_SUMMARY)

    def result(self) -> Events:
        copies = dict(self._molts), dict(self._viewed), dict(self._opened)
        return Events(self._version, *copies, tuple(self._visits.values()))

    def _add_molt(self, record: dict[str, Any]) -> None:
        number = dig(record, "molt_count", expect=int) or max(self._molts, default=0) + 1
        before, after = (dig(record, f"{end}_tokens", expect=int) for end in ("before", "after"))
        molt = Molt(moment(record.get("ts")), before, after, self._summary)
        keep_recent(self._molts, number, molt, KEPT_MOLTS)
        self._summary = ""

    def _add_result(self, record: dict[str, Any], action: str, arguments: object) -> None:
        tool, time, failure = record.get("tool_name"), moment(record.get("ts")), _failure(record)
        if action == "molt":
            self._summary = ""  # A molt that was refused lends its summary to no later one.
        elif failure or time is None:
            return
        elif tool == "codex" and action in ("view", "export"):
            for key in dig(arguments, "ids", expect=list) or []:
                keep_recent(self._viewed, str(key)[:_LONGEST_NAME], time, _KEPT_NAMES)
        elif tool == "read" or (tool, action) == ("file", "read"):
            path = _text(arguments, "file_path")
            if path.endswith((KNOWLEDGE_MARKER, SKILL_MARKER)):
                keep_recent(self._opened, path, time, _KEPT_NAMES)

    def _add_visit(self, record: dict[str, Any], arguments: object) -> None:
        key = _text(record, "tool_call_id") or object()
        time, result, failure = moment(record.get("ts")), record.get("result"), _failure(record)
        called = self._visits.get(key, Visit(time))
        hits = dig(result, "results", expect=list) or []
        for link in (*hits, *(dig(result, "links", expect=list) or [])):
            if reference := _text(link, "link_ref") or _text(link, "ref"):
                keep_recent(self._links, reference, _text(link, "url"), _KEPT_NAMES)
        if query := _text(arguments, "query") or called.query:
            listed = "\n".join(f"{_text(hit, 'title')} {_text(hit, 'url')}".strip() for hit in hits)
            found = listed or _hits_in(_text(result, "results", limit=_LONGEST_SUMMARY))
            visit = Visit(time, query=query, result=failure or found[:_LONGEST_RESULT])
        elif url := (
            _text(arguments, "url")
            or self._links.get(_text(arguments, "link_ref"))
            or _text(result, "requested_url")
            or called.url
        ):
            visit = Visit(time, url=url, result=failure or _text(result, "title"))
        else:
            return
        keep_recent(self._visits, key, visit, _KEPT_VISITS)


def _hits_in(markdown: str) -> str:
    """Where the hits are long, their snippets give way to their URLs."""
    if len(markdown) <= _LONGEST_RESULT:
        return markdown
    return "\n".join(line for line in markdown.split("\n") if "://" in line)


def _failure(record: dict[str, Any]) -> str:
    statuses = record.get("status"), _text(record, "result", "status")
    error = _text(record, "result", "error")
    if not error and not any(status in ("error", "failed") for status in statuses):
        return ""
    return f"Failed: {error or _text(record, 'result', 'message') or 'no cause was logged'}"


def _text(value: object, *keys: str, limit: int = _LONGEST_NAME) -> str:
    return encodable((dig(value, *keys, expect=str) or "")[:limit])
