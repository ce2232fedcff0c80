"""One session's events, folded into its turns, its compactions and what it looked up."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from ...model.quick import dataclass
from ...model.snapshot import Item
from ...model.telemetry import Visit
from ...model.visible import excerpt
from ..files import dig
from ..logs import Digest, keep_recent, moment
from ..turns import molt, token_count, turn

MOST_TURNS = 5000
_MOST_LOOKUPS = 500
_RESULT_CHARACTERS = 2000


@dataclass(frozen=True)
class Transcript:
    turns: tuple[Item, ...]
    """Those that the next call would carry."""
    molts: tuple[Item, ...]
    reported: int | None
    visits: tuple[Visit, ...]
    reads: Mapping[str, float]
    """When each file was last read, by the path that the agent gave."""
    calls: Mapping[date, int]


class Events(Digest[Transcript]):
    latest = b'"usage"'

    def __init__(self) -> None:
        self._turns: deque[Item] = deque(maxlen=MOST_TURNS)
        self._molts: deque[Item] = deque(maxlen=_MOST_LOOKUPS)
        self._reported: int | None = None
        self._visits: dict[str, Visit] = {}
        self._asked: dict[str, str] = {}
        self._reads: dict[str, float] = {}
        self._calls: Counter[date] = Counter()
        self._count = self._compactions = 0

    def add(self, record: dict[str, Any]) -> None:
        self._count += 1
        time = moment(record.get("timestamp"))
        if record.get("type") in ("compaction", "reset"):
            self._start_over(record, time)
        elif message := dig(record, "message", expect=dict):
            self._message(dig(record, "id", expect=str) or str(self._count), message, time)

    def result(self) -> Transcript:
        return Transcript(
            tuple(self._turns),
            tuple(self._molts),
            self._reported,
            tuple(self._visits.values()),
            dict(self._reads),
            dict(self._calls),
        )

    def _start_over(self, record: dict[str, Any], time: float | None) -> None:
        while self._turns and self._turns[0].key != record.get("firstKeptEntryId"):
            self._turns.popleft()
        self._reported = None
        if record["type"] == "compaction":
            self._compactions += 1
            name, summary = f"compaction {self._compactions}", dig(record, "summary", expect=str)
            sizes = (dig(record, key, expect=int) for key in ("tokensBefore", "tokensAfter"))
            self._molts.append(molt(name, summary or "", time, next(sizes), next(sizes)))
            if kept := turn(f"summary {self._compactions}", "summary", summary, time):
                self._turns = deque([kept, *self._turns], MOST_TURNS)

    def _message(self, key: str, message: dict[str, Any], time: float | None) -> None:
        role, content = dig(message, "role", expect=str) or "user", message.get("content")
        if role == "assistant":
            self._count_call(message, time)
        if isinstance(content, list):
            content = [self._block(block, time) for block in content]
        if (item := turn(key, "tool" if role == "toolResult" else role, content, time)) is None:
            return
        self._turns.append(item)
        asked = self._asked.pop(dig(message, "toolCallId", expect=str) or "", "")
        if asked in self._visits:
            result = item.text.removeprefix("tool: ")[:_RESULT_CHARACTERS]
            self._visits[asked] = replace(self._visits[asked], result=result)

    def _count_call(self, message: dict[str, Any], time: float | None) -> None:
        counts = (
            dig(message, "usage", k, expect=int) for k in ("input", "cacheRead", "cacheWrite")
        )
        if prompt := token_count(sum(filter(None, counts))):
            self._reported = prompt
            if time:
                self._calls[date.fromtimestamp(time)] += 1

    def _block(self, block: object, time: float | None) -> object:
        if not isinstance(block, dict) or block.get("type") != "toolCall":
            return block
        name, arguments = block.get("name"), block.get("arguments")
        if name == "tool_call":  # Most tools are reached through this one.
            name = (dig(arguments, "id", expect=str) or "").rpartition(":")[2]
            arguments = dig(arguments, "args", expect=dict)
        query, url, path = (dig(arguments, k, expect=str) for k in ("query", "url", "path"))
        if name == "web_search" and query:
            self._visit(str(block.get("id")), Visit(time, query=excerpt(query, 500)))
        elif name == "web_fetch" and url:
            self._visit(str(block.get("id")), Visit(time, url=url))
        elif name in ("read", "memory_get") and path and time:
            keep_recent(self._reads, path, time, _MOST_LOOKUPS)
        return {"type": "tool_call", "name": name, "args": arguments}

    def _visit(self, call: str, visit: Visit) -> None:
        key = f"{self._count}:{call}"  # Some providers number their calls afresh each turn.
        keep_recent(self._visits, key, visit, _MOST_LOOKUPS)
        keep_recent(self._asked, call, key, _MOST_LOOKUPS)
