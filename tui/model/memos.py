"""Keeps the core's memos to the size of the memory in hand, in a process that runs for days.

Many functions remember their answer for each sentence. Their limits are set for the largest
memories, so beside a small one they would fill with sentences that are long gone.
"""

import sys
from typing import Any

_PACKAGE = __name__.partition(".")[0]
_CORE = tuple(f"{_PACKAGE}.{part}." for part in ("curate", "language", "model", "runtimes"))
#: A memo with a lower limit is of no account, and one with none holds a model or the like.
_LARGE = 256
#: How many answers are kept beyond those that one round of work needs.
SPARE = 2000


class Memos:
    def __init__(self) -> None:
        self._modules = 0
        self._memos: set[Any] = set()
        self._size = self._needed = 0

    def tidy(self) -> None:
        """To be called after each round of work, such as one agent's queues."""
        size = sum(memo.cache_info().currsize for memo in self._all())
        self._size, self._needed = size, max(self._needed, size - self._size)
        if size > self._needed * 1.25 + SPARE:
            for memo in self._all():
                memo.cache_clear()
            self._size = self._needed = 0

    def _all(self) -> set[Any]:
        if self._modules != len(modules := sys.modules.copy()):
            own = (module for name, module in modules.items() if name.startswith(_CORE))
            found = (each for module in own for each in [*vars(module).values()])
            self._modules, self._memos = len(modules), set(filter(_is_large_memo, found))
        return self._memos


def _is_large_memo(thing: Any) -> bool:
    return hasattr(type(thing), "cache_info") and (thing.cache_info().maxsize or 0) >= _LARGE
