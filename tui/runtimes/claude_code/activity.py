"""What sessions did: their calls, the memory that they read, and their visits to the web."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Entry, Role
from ...model.telemetry import Visit
from ..files import dig
from ..logs import Digest, keep_recent, moment
from .transcript import clipped, text_of

_MOST_CALLS = 50_000
_MOST_READS = 5000
_MOST_VISITS = 300
_MOST_UNANSWERED = 200
_RESULT_CHARACTERS = 4000
_COMMAND = lazy(r"<command-name>/?([^<\n]{1,200})</command-name>")
_SEARCH_POSTSCRIPT = "\nREMINDER: "


@dataclass(frozen=True, eq=False)
class Activity:
    call_days: Mapping[str, date] = field(default_factory=dict)
    """By the message's id. A forked session repeats the messages of the one it came from."""
    reads: Mapping[str, float] = field(default_factory=dict)
    """By path. Only Markdown files."""
    invocations: Mapping[str, float] = field(default_factory=dict)
    """By the skill's name."""
    visits: tuple[Visit, ...] = ()

    @cached_property
    def calls(self) -> Mapping[date, int]:
        return dict(sorted(Counter(self.call_days.values()).items()))

    def reads_of(self, entries: Iterable[Entry]) -> dict[str, float]:
        found = {}
        for entry in entries:
            is_skill = entry.role is Role.SKILL and "shadowed" not in entry.remark
            invoked = self.invocations.get(entry.title, 0) if is_skill else 0
            if last := max(self.reads.get(str(entry.path), 0), invoked):
                found[entry.key] = last
        return found


@lru_cache(maxsize=16)
def combined(activities: tuple[Activity, ...]) -> Activity:
    visits = dict.fromkeys(visit for activity in activities for visit in activity.visits)
    return Activity(
        {key: day for activity in activities for key, day in activity.call_days.items()},
        _latest(activity.reads for activity in activities),
        _latest(activity.invocations for activity in activities),
        tuple(sorted(visits, key=lambda visit: visit.time or 0)[-_MOST_VISITS:]),
    )


class ActivityDigest(Digest[Activity]):
    marks = (b'"usage"', b'"tool_use"', b'"tool_result"', b"<command-name>")
    is_subagents: ClassVar[bool] = False

    def __init__(self) -> None:
        self._call_days: dict[str, date] = {}
        self._reads: dict[str, float] = {}
        self._invocations: dict[str, float] = {}
        self._visits: dict[str, Visit] = {}
        self._unanswered: dict[str, tuple[dict[str, float], str, float]] = {}
        """By the call's id: where to note it once it has succeeded, and what."""

    def add(self, record: dict[str, Any]) -> None:
        kind, time = record.get("type"), moment(record.get("timestamp"))
        if kind not in ("user", "assistant") or (
            record.get("isSidechain") and not self.is_subagents
        ):
            return
        message = dig(record, "message", expect=dict) or {}
        # The client files its own error messages as replies of a model named <synthetic>.
        is_call = kind == "assistant" and message.get("model") != "<synthetic>"
        if is_call and time and (key := dig(message, "id", expect=str)):
            keep_recent(self._call_days, key, date.fromtimestamp(time), _MOST_CALLS)
        if time and (command := _COMMAND.search(dig(message, "content", expect=str) or "")):
            keep_recent(self._invocations, command[1], time, _MOST_READS)
        for block in dig(message, "content", expect=list) or ():
            match dig(block, "type", expect=str):
                case "tool_use":
                    self._call(block, time)
                case "tool_result":
                    self._answer(block)

    def result(self) -> Activity:
        visits = tuple(self._visits.values())
        return Activity({**self._call_days}, {**self._reads}, {**self._invocations}, visits)

    def _call(self, block: dict[str, Any], time: float | None) -> None:
        def given(name: str) -> str:
            return (dig(block, "input", name, expect=str) or "")[:_RESULT_CHARACTERS]

        key = dig(block, "id", expect=str) or given("url") or given("query")
        match block.get("name"):
            case "Read" if time and given("file_path").lower().endswith(".md"):
                note = self._reads, os.path.normpath(given("file_path")), time
                keep_recent(self._unanswered, key, note, _MOST_UNANSWERED)
            case "Skill" if time:
                note = self._invocations, given("skill").removeprefix("/"), time
                keep_recent(self._unanswered, key, note, _MOST_UNANSWERED)
            case "WebFetch" if given("url"):
                keep_recent(self._visits, key, Visit(time, url=given("url")), _MOST_VISITS)
            case "WebSearch" if given("query"):
                keep_recent(self._visits, key, Visit(time, query=given("query")), _MOST_VISITS)

    def _answer(self, block: dict[str, Any]) -> None:
        key, has_failed = dig(block, "tool_use_id", expect=str) or "", block.get("is_error")
        if (note := self._unanswered.pop(key, None)) and not has_failed:
            keep_recent(*note, _MOST_READS)
        if visit := self._visits.get(key):
            text = text_of(block.get("content")).partition(_SEARCH_POSTSCRIPT)[0].strip()
            result = clipped(f"Failed: {text}" if has_failed else text, _RESULT_CHARACTERS)
            self._visits[key] = replace(visit, result=result)


class SubagentActivityDigest(ActivityDigest):
    is_subagents = True


def _latest(tables: Iterable[Mapping[str, float]]) -> dict[str, float]:
    pairs = (pair for table in tables for pair in table.items())
    return dict(sorted(pairs, key=lambda pair: pair[1]))
