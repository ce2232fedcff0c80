"""One session as it stands now: its turns, its compactions and what it has been sent."""

import re
from collections import deque
from dataclasses import field, replace
from typing import Any

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Item
from .. import turns
from ..files import dig
from ..logs import Digest, moment
from .context import Context

KEPT_TURNS = 10_000
KEPT_COMPACTIONS = 50
_SUMMARY_CHARACTERS = 60_000
_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOT_TYPED = ("<command-", "<local-command-", "<system-reminder>", "<task-notification>")
_PREAMBLE = lazy(
    r"\AThis session is being continued[^\n]*\s*(?:<system-reminder>.*?</system-reminder>)?", re.S
)
_POSTSCRIPT = "\n\nIf you need specific details from before compaction"


@dataclass(frozen=True)
class Session:
    turns: tuple[Item, ...] = ()
    molts: tuple[Item, ...] = ()
    context_tokens: int | None = None
    model: str = ""
    """As the provider named it, which does not tell the size of the window."""
    version: str = ""
    context: Context = field(default_factory=Context)
    lacks_turns: bool = False
    """It has more since the last compaction than are read."""


class SessionDigest(Digest[Session]):
    marks = (b'"user"', b'"assistant"', b'"attachment"', b'"compact_boundary"')
    landmarks = (b'"attachment"', b'"compact_boundary"', b'"isCompactSummary"')
    latest = b'"usage"'

    def __init__(self) -> None:
        self._turns: deque[Item] = deque(maxlen=KEPT_TURNS)
        self._molts: deque[Item] = deque(maxlen=KEPT_COMPACTIONS)
        self._records = self._compactions = 0
        self._tokens: int | None = None
        self._model = self._version = ""
        self._context = Context()
        self._has_gap = False

    def add(self, record: dict[str, Any]) -> None:
        if record.get("isSidechain"):
            return
        self._records += 1
        self._version = dig(record, "version", expect=str) or self._version
        match record.get("type"):
            case "attachment":
                self._context = self._context.after(record)
            case "system" if record.get("subtype") == "compact_boundary":
                self._compact(record)
            case "user" if record.get("isCompactSummary"):
                self._summarise(text_of(dig(record, "message", "content", expect=object)))
            case "user" | "assistant" if not record.get("isMeta"):
                self._turn(record)

    def result(self) -> Session:
        recent, molts = tuple(self._turns), tuple(self._molts)
        facts = self._tokens, self._model, self._version, self._context
        return Session(recent, molts, *facts, self._has_gap or len(recent) == KEPT_TURNS)

    def skip(self) -> None:
        self._has_gap = True

    def _turn(self, record: dict[str, Any]) -> None:
        if used := sum(token_count(record, "message", "usage", name) or 0 for name in _USAGE):
            self._tokens = used
            self._model = dig(record, "message", "model", expect=str) or self._model
        content = dig(record, "message", "content", expect=object)
        if record["type"] == "user":
            content = _typed(content)
        key = dig(record, "uuid", expect=str) or str(self._records)
        if item := turns.turn(key, record["type"], content, moment(record.get("timestamp"))):
            self._turns.append(item)

    def _compact(self, record: dict[str, Any]) -> None:
        facts = record.get("compactMetadata")
        preserved = set(map(str, dig(facts, "preservedMessages", "uuids", expect=list) or ()))
        self._turns = deque((turn for turn in self._turns if turn.key in preserved), KEPT_TURNS)
        self._tokens = token_count(facts, "postTokens")
        self._context = self._context.compacted()
        self._compactions += 1
        self._has_gap = False
        name, time = f"compaction {self._compactions}", moment(record.get("timestamp"))
        self._molts.append(
            turns.molt(name, "", time, token_count(facts, "preTokens"), self._tokens)
        )

    def _summarise(self, text: str) -> None:
        summary = _PREAMBLE.sub("", text).partition(_POSTSCRIPT)[0].strip()
        if self._molts and summary:
            self._molts[-1] = replace(self._molts[-1], text=clipped(summary, _SUMMARY_CHARACTERS))


def token_count(value: object, *keys: str) -> int | None:
    count = dig(value, *keys, expect=int)
    return count if count is not None and 0 <= count < turns.IMPLAUSIBLE_TOKENS else None


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (dig(block, "text", expect=str) for block in content)))
    return content if isinstance(content, str) else ""


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _typed(content: object) -> list[Any]:
    """A user's message without what the client put into it. A tool's result keeps its text."""
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return [
        {**block, "content": text_of(block.get("content"))}
        for block in blocks
        if isinstance(block, dict) and not text_of([block]).lstrip().startswith(_NOT_TYPED)
    ]
