"""The tokenizer that the meters use, with its cache of counts."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from . import vocabulary
from .estimate import estimate

if TYPE_CHECKING:
    from subprocess import Popen

ESTIMATE = "estimate"
_CACHED_COUNTS = 200_000
# tiktoken panics on about a million blanks in a row, and `except Exception` misses a panic.
_LONGEST_RUN = 50_000
_BLANKS = re.compile(r"\s\s{100,}")


class Counter:
    def __init__(self, name: str, count: Callable[[str], int]) -> None:
        self.name = name
        self.exact = name != ESTIMATE
        self._count = count
        self._counts: dict[tuple[int, int], int] = {}

    def count(self, text: str) -> int:
        if not text:
            return 0
        key = len(text), hash(text)
        tokens = self._counts.get(key)
        if tokens is None:
            if len(self._counts) >= _CACHED_COUNTS:
                self._counts.clear()
            tokens = self._counts[key] = self._count(text)
        return tokens


class CounterSource:
    """Gives the estimate until the wanted vocabulary is in the cache."""

    def __init__(self, wanted: str, cache: Path, may_download: bool) -> None:
        self.wanted = wanted
        self._cache = cache
        self._counter = Counter(ESTIMATE, estimate)
        self._download: Popen[bytes] | None = None
        if wanted != ESTIMATE:
            vocabulary.check_name(wanted)
            if not self._load() and may_download:
                self._download = vocabulary.start_download(wanted, cache)

    def current(self) -> Counter:
        if self._download is not None and self._download.poll() is not None:
            self._download = None
            self._load()
        return self._counter

    def method(self) -> str:
        """How far the figures can be trusted, in a sentence or two."""
        if self.current().exact:
            return (
                f"Counted with {self.wanted}. A model with another tokenizer, such as Claude, "
                "whose own is not public, counts the same text differently."
            )
        if self.wanted == ESTIMATE:
            return "Figures marked ≈ are estimates of o200k_base."
        cause = "is being downloaded" if self._download else "has not been downloaded"
        return f"Figures marked ≈ are estimates: the {self.wanted} vocabulary {cause}."

    def _load(self) -> bool:
        encoding = vocabulary.load(self.wanted, self._cache)
        if encoding is None:
            return False
        self._counter = Counter(
            self.wanted, lambda text: sum(len(encoding.encode_ordinary(p)) for p in _pieces(text))
        )
        return True


def _pieces(text: str) -> list[str]:
    if len(text) <= _LONGEST_RUN:
        return [text]
    cuts = [0]
    for run in _BLANKS.finditer(text):
        cuts += range(run.start() + _LONGEST_RUN, run.end(), _LONGEST_RUN)
    return [text[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True)]
