"""Compares word for word what is not prose: a fence, a table's header, a wall of text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from rapidfuzz.distance import Levenshtein

from ...model.patterns import lazy
from ...model.text.statements import Sentence
from ..words.numerals import UNITS
from ..words.pieces import HAN
from .copies import unfenced
from .match import quoted

_WORD = lazy(rf"[{HAN}]|[^\s{HAN}]+")
_HAN_GAP = lazy(rf"(?<=[{HAN}]) (?=[{HAN}])")
_MARKS = "`.,;:()"
#: A new sentence with this share of an old one's words is a version of it.
_SHARED = 0.4
_MOST_WORDS = 5000


def version(old: Sentence, news: Sequence[Sentence]) -> tuple[Sentence, str] | None:
    """The one of `news` that `old` became, and what is lost in it, if anything."""
    words = _WORD.findall(unfenced(old))
    bare = [word.strip(_MARKS) for word in words]
    shared = {new: sum(word in _vocabulary(new) for word in bare) for new in news}
    new = max(shared, key=shared.__getitem__, default=None)
    if new is None or shared[new] < _SHARED * len(words):
        return None
    if new.kind is old.kind:
        return new, _difference(words, _WORD.findall(unfenced(new)))
    # A fence's commands may be quoted in several sentences.
    quoting = frozenset().union(*map(_vocabulary, news))
    missing = [word for word, key in zip(words, bare, strict=True) if key not in quoting]
    return new, f"lost {_quote(missing)}" if missing else ""


@lru_cache(maxsize=64)
def _vocabulary(sentence: Sentence) -> frozenset[str]:
    return frozenset(word.strip(_MARKS) for word in _WORD.findall(unfenced(sentence)))


def _quote(words: Sequence[str]) -> str:
    return quoted(_HAN_GAP.sub("", " ".join(words)))


def _difference(old: list[str], new: list[str]) -> str:
    """The first, and how many more there are."""
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    old, new = old[same : same + _MOST_WORDS], new[same : same + _MOST_WORDS]
    edits = [edit for edit in Levenshtein.opcodes(old, new) if edit.tag != "equal"]
    if not edits:
        return ""
    was = _quote(old[edits[0].src_start : edits[0].src_end])
    now = _quote(new[edits[0].dest_start : edits[0].dest_end])
    first = {"delete": f"lost {was}", "insert": f"{now} is new"}.get(edits[0].tag, f"{was} → {now}")
    return first + (f", and {len(edits) - 1:,} more" if edits[1:] else "")


def header_change(old: str, new: str) -> str:
    """How a new header changes the sense of rows that stayed as they were, or ""."""
    was, now = ([cell.strip().lower() for cell in row.split("|")] for row in (old, new))
    if was != now and sorted(was) == sorted(now):
        return "its columns changed places"
    for first, second in zip(was, now, strict=False):
        units = [
            {UNITS[w] for w in re.findall(r"\w+", cell) if w in UNITS} for cell in (first, second)
        ]
        if all(units) and units[0] != units[1]:
            return f"{first} → {second}"
    return ""
