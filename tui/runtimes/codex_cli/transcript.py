"""One session's rollout, folded into its turns, its compactions and the provider's counts."""

import re
from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import field
from datetime import date
from typing import Any

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Item
from ...model.telemetry import Visit
from .. import turns
from ..files import dig
from ..logs import Digest, moment

Record = dict[str, Any]

_MOST_TURNS, _MOST_VISITS = 2000, 500
#: What the program itself sends in the person's name.
_INJECTED = lazy(r"# AGENTS\.md instructions|<(\w+)>.*</\1>\s*\Z", re.DOTALL)


@dataclass(frozen=True)
class Transcript:
    turns: tuple[Item, ...] = ()
    molts: tuple[Item, ...] = ()
    context_tokens: int | None = None
    window: int | None = None
    """The share of the model's window that the program uses."""
    system: str = ""


@dataclass(frozen=True)
class Activity:
    visits: tuple[Visit, ...] = ()
    calls: Mapping[date, int] = field(default_factory=dict)


class TranscriptDigest(Digest[Transcript]):
    landmarks = (b'"session_meta"', b'"compacted"')
    latest = b'"token_count"'

    def __init__(self) -> None:
        self._turns: deque[Item] = deque(maxlen=_MOST_TURNS)
        self._molts: list[Item] = []
        self._count = 0
        self._tokens: int | None = None
        self._window: int | None = None
        self._system = ""

    def add(self, record: Record) -> None:
        payload, time = dig(record, "payload", expect=dict) or {}, moment(record.get("timestamp"))
        match record.get("type"):
            case "session_meta":
                self._system = dig(payload, "base_instructions", "text", expect=str) or ""
            case "response_item":
                self._count += 1
                if turn := turns.turn(f"turn {self._count}", *_said(payload), time):
                    self._turns.append(turn)
            case "compacted":
                name, summary = f"compaction {len(self._molts) + 1}", payload.get("message")
                summary = summary if isinstance(summary, str) else ""
                self._molts.append(turns.molt(name, summary, time, None, None))
                self._turns.clear()
                self._tokens = None
            case "event_msg" if payload.get("type") == "token_count":
                self._tokens = _tokens(payload, "last_token_usage", "input_tokens") or self._tokens
                self._window = _tokens(payload, "model_context_window") or self._window

    def result(self) -> Transcript:
        said, molts = tuple(self._turns), tuple(self._molts)
        return Transcript(said, molts, self._tokens, self._window, self._system)


class ActivityDigest(Digest[Activity]):
    marks = landmarks = (b'"token_count"', b'"web_search_call"')

    def __init__(self) -> None:
        self._visits: deque[Visit] = deque(maxlen=_MOST_VISITS)
        self._calls: Counter[date] = Counter()
        self._total: int | None = None

    def add(self, record: Record) -> None:
        payload, time = dig(record, "payload", expect=dict) or {}, moment(record.get("timestamp"))
        if payload.get("type") == "web_search_call":
            query, url = (dig(payload, "action", key, expect=str) for key in ("query", "url"))
            if query or url:
                self._visits.append(
                    Visit(time, query=query) if query else Visit(time, url=url or "")
                )
        elif payload.get("type") == "token_count":
            # The same count is also written again with no call in between.
            total = _tokens(payload, "total_token_usage", "total_tokens")
            if time and total and total != self._total:
                self._calls[date.fromtimestamp(time)] += 1
                self._total = total

    def result(self) -> Activity:
        return Activity(tuple(self._visits), dict(self._calls))


def _tokens(payload: Record, *keys: str) -> int | None:
    return turns.token_count(dig(payload, "info", *keys, expect=int))


def _said(item: Record) -> tuple[str, list[Record]]:
    """Who speaks, and the blocks as `turns.turn` takes them."""
    match item.get("type"):
        case "message" if (role := item.get("role")) in ("user", "assistant"):
            texts = _texts(item.get("content"))
            own = (text for text in texts if role == "assistant" or not _INJECTED.match(text))
            return str(role), [{"type": "text", "text": text} for text in own]
        case "function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call":
            name = item.get("name") or item["type"].removesuffix("_call")
            given = item.get("arguments") or item.get("input") or item.get("action") or ""
            return "assistant", [{"type": "tool_call", "name": name, "args": given}]
        case "function_call_output" | "custom_tool_call_output":
            return "tool", [{"type": "tool_result", "content": "".join(_texts(item.get("output")))}]
    return "", []


def _texts(content: object) -> list[str]:
    if isinstance(content, list):
        return [text for part in content if (text := dig(part, "text", expect=str))]
    return [content] if isinstance(content, str) else []
