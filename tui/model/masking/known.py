"""Secrets that this process has read, so that it knows one out of its context, or a part of one.

A pattern needs the prefix, the name or the column heading. Those are gone by the time a text has
been cut, split into sentences or shown a line at a time. Nothing here is written anywhere.
"""

import re
import threading
from collections.abc import Iterable, Iterator

from ..patterns import lazy
from .values import is_wordy, looks_random

#: The shortest part of a key that is recognised.
FRAGMENT = 8
_SHORTEST, _LONGEST_WORD = 6, 14
_RUN = lazy(rf"[A-Za-z0-9]{{{FRAGMENT},}}")
_WORD_OR_NUMBER = lazy(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


def is_plain_word(value: str) -> bool:
    """Too short or too ordinary to be a secret wherever it stands."""
    is_words = len(value) < _LONGEST_WORD and is_wordy(value) and not looks_random(value)
    return len(value) < _SHORTEST or is_words


class KnownSecrets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: set[str] = set()
        self._fragments: dict[str, tuple[str, int]] = {}
        """A line of a secret that holds each fragment, and where."""
        self._by_start: dict[str, tuple[str, ...]] = {}
        self._starts: re.Pattern[str] | None = None

    def __len__(self) -> int:
        """It only grows, so this tells a cache when it is out of date."""
        return len(self._values)

    def learn(self, secrets: Iterable[str], *, words_too: bool = False) -> None:
        """A password that is a plain word is passed over: it would be masked in every sentence."""
        lines = {line.strip() for secret in secrets for line in re.split(r"\n|\\n", secret)}
        with self._lock:
            for line in lines - self._values:
                if len(line) >= _SHORTEST and (words_too or not is_plain_word(line)):
                    self._add(line)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each is, whole or in part. They may overlap."""
        if not self._values:
            return
        for start in self._pattern().finditer(text):
            at = start.start()
            for value in self._by_start.get(text[at : at + _SHORTEST], ()):
                if text.startswith(value, at) and not _is_inside_word(text, at, at + len(value)):
                    yield at, at + len(value)
        end = 0
        for run in _RUN.finditer(text) if self._fragments else ():
            for at in range(run.start(), run.end() - FRAGMENT + 1):
                if at >= end and (found := self._fragments.get(text[at : at + FRAGMENT])):
                    first, end = _widen(text, at, *found, floor=end)
                    yield first, end

    def _add(self, line: str) -> None:
        start = line[:_SHORTEST]
        self._by_start[start] = (*self._by_start.get(start, ()), line)
        self._starts = None
        for run in _RUN.finditer(line):
            for at in range(run.start(), run.end() - FRAGMENT + 1):
                if not _WORD_OR_NUMBER.fullmatch(fragment := line[at : at + FRAGMENT]):
                    self._fragments.setdefault(fragment, (line, at))
        self._values.add(line)

    def _pattern(self) -> re.Pattern[str]:
        """Where one may start. Its cost does not grow with the number of secrets."""
        with self._lock:
            if self._starts is None:
                places = zip(*self._by_start, strict=True)
                first, *rest = (f"[{re.escape(''.join(set(place)))}]" for place in places)
                self._starts = re.compile(f"{first}(?={''.join(rest)})")
            return self._starts


def _is_inside_word(text: str, start: int, end: int) -> bool:
    """A short one, such as a PIN, also turns up by chance within a hash or a number."""
    around = text[max(start - 1, 0) : start] + text[end : end + 1]
    return end - start < FRAGMENT and bool(re.search("[A-Za-z0-9]", around))


def _widen(text: str, at: int, secret: str, offset: int, floor: int) -> tuple[int, int]:
    """As far each way as the text agrees with the secret."""
    shift, start, end = offset - at, at, at + FRAGMENT
    while start > max(floor, -shift) and text[start - 1] == secret[start - 1 + shift]:
        start -= 1
    while end < min(len(text), len(secret) - shift) and text[end] == secret[end + shift]:
        end += 1
    return start, end


#: Every secret found in a memory or in a runtime's settings.
SEEN = KnownSecrets()
#: The keys of settings files that a memory pins, imports or links to. Nothing reveals these.
WITHHELD = KnownSecrets()
