"""Token counts for the rows in view, at no more cost to a frame than a moment."""

import time
from collections.abc import Callable
from functools import partial
from typing import Protocol, cast

from ...model.meters import Tokenizer
from ...model.progress import paced
from .backlog import Backlog

_SECONDS_A_FRAME = 0.002
_MOST_NEW_BYTES = 1_500
_MOST_WAITING = 400


class Counter(Tokenizer, Protocol):
    """What the workspace's tokenizers offer besides."""

    @property
    def is_ready(self) -> bool: ...

    def unknown_bytes(self, text: str) -> int: ...


class RowCounts:
    def __init__(self, counter: Callable[[], Tokenizer], backlog: Backlog) -> None:
        self._counter, self._backlog = counter, backlog
        self._waiting: dict[str, None] = {}
        self._spent, self._since = 0.0, 0.0

    def count(self, text: str) -> int | None:
        """None if it is being counted. The backlog says when it has been."""
        counter = cast(Counter, self._counter())
        if not (unknown := counter.unknown_bytes(text)):
            return counter.count(text)
        started = time.perf_counter()
        if started - self._since > 10 * _SECONDS_A_FRAME:
            self._spent, self._since = 0.0, started
        if counter.is_ready and unknown <= _MOST_NEW_BYTES and self._spent < _SECONDS_A_FRAME:
            tokens = counter.count(text)
            self._spent += time.perf_counter() - started
            return tokens
        if len(self._waiting) < _MOST_WAITING:
            self._waiting[text] = None
        self._backlog.soon("counts", object(), partial(self._catch_up, counter))
        return None

    def _catch_up(self, counter: Counter) -> None:
        for text in paced(list(self._waiting)):
            counter.count(text)
            self._waiting.pop(text, None)
