"""How well a few typed letters fit a name."""

import re
from typing import NamedTuple

EXACT, START, WORD, INSIDE, DESCRIBED, SCATTERED = range(6)
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]")


class Fit(NamedTuple):
    rank: int
    """The lower, the better."""
    letters: frozenset[int] = frozenset()
    """Where in the title it fits."""


def fit(query: str, title: str, aliases: str = "", description: str = "") -> Fit | None:
    """Every word must fit: the title, even scattered, or the start of a word of the rest."""
    words, lower = _lower(query).split(), _lower(title)
    fits = []
    for word in words:
        if (found := _fit(word, lower, aliases, description)) is None:
            return None
        fits.append(found)
    is_exact = " ".join(words) == lower or "_".join(words) in aliases.split()
    rank = EXACT if is_exact else max((each.rank for each in fits), default=EXACT)
    return Fit(rank, frozenset().union(*(each.letters for each in fits)))


def _fit(word: str, title: str, aliases: str, description: str) -> Fit | None:
    if (at := _starting(word, title)) >= 0:
        return Fit(WORD if at else START, frozenset(range(at, at + len(word))))
    if _starting(word, aliases) >= 0:
        return Fit(WORD)
    if (at := title.find(word)) >= 0:
        return Fit(INSIDE, frozenset(range(at, at + len(word))))
    if _starting(word, description.lower()) >= 0:
        return Fit(DESCRIBED)
    letters = [-1]
    for letter in word:
        letters.append(title.find(letter, letters[-1] + 1))
        if letters[-1] < 0:
            return None
    return Fit(SCATTERED, frozenset(letters[1:]))


def _starting(word: str, text: str) -> int:
    at = text.find(word)
    while at > 0 and not _WORD_START.match(text, at):
        at = text.find(word, at + 1)
    return at


def _lower(text: str) -> str:
    """Letter for letter, so that places in it are places in the text."""
    return text.replace("İ", "I").lower()
