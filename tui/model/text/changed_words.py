"""Which words of a text another version of it lacks. Chinese and Japanese go by character."""

from functools import lru_cache
from itertools import accumulate

from ..patterns import lazy
from .diff import hunks

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_WORD = lazy(rf"\s*(?:[^\W{_WIDE}]+(?:['’.][^\W{_WIDE}]+)*|\S)")
_SPOKEN = lazy(rf"[^\W{_WIDE}]+|\w")
#: Past this many characters, a differing stretch is marked as a whole.
_LONGEST_COMPARED = 20_000
_OPENING = 600

Stretch = tuple[int, int]


def _words_of(text: str) -> list[str]:
    """Each with the space before it."""
    return _WORD.findall(text.rstrip())


def likeness(one: str, other: str) -> float:
    """The share of their opening words that two texts have in common, from 0 to 1."""
    ours, theirs = _vocabulary(one[:_OPENING]), _vocabulary(other[:_OPENING])
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


@lru_cache(maxsize=512)
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(_SPOKEN.findall(text.casefold()))


@lru_cache(maxsize=128)
def changed(old: str, new: str) -> tuple[tuple[Stretch, ...], tuple[Stretch, ...]]:
    """Where in `old` the words are that go, and where in `new` those that come."""
    skipped = _same_start(old, new) if max(len(old), len(new)) > _LONGEST_COMPARED else 0
    spare = _same_start(old[skipped:][::-1], new[skipped:][::-1]) if skipped else 0
    texts = [text[skipped : len(text) - spare] for text in (old, new)]
    words = [[text] if len(text) > _LONGEST_COMPARED else _words_of(text) for text in texts]
    found = hunks(*([word.strip() for word in side] for side in words))
    return (
        _stretches(words[0], [(hunk.start, hunk.stop) for hunk in found], skipped),
        _stretches(words[1], [(hunk.new_start, hunk.new_stop) for hunk in found], skipped),
    )


def _same_start(one: str, other: str) -> int:
    """How much they share, to the last whole word or so."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return max(one.rfind(" ", max(low - 40, 0), low), low - 40, 0)


def _stretches(words: list[str], runs: list[Stretch], offset: int) -> tuple[Stretch, ...]:
    ends = list(accumulate(map(len, words), initial=offset))
    return tuple(
        (ends[first + 1] - len(words[first].lstrip()), ends[last])
        for first, last in runs
        if first < last
    )
