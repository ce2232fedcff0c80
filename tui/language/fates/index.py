"""Finds the texts that share the rarest words with another, without trying each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log

from ...model.patterns import lazy
from ...model.progress import paced
from ..words.pieces import HAN

_WORD = lazy(rf"[{HAN}]|[^\W{HAN}]+")
_STEM = 4
#: Up to this many old texts, each is a candidate.
_FEW, _CANDIDATES = 16, 5
#: A word that more texts have than this is no help in finding one.
_MOST_POSTINGS = 60


class Index:
    def __init__(self, texts: Sequence[str]) -> None:
        self._count = len(texts)
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(paced(texts)):
            for term in _terms(text):
                self._postings[term].append(number)

    def nearest(self, text: str, most: int) -> list[int]:
        """Their numbers, the nearest first."""
        scores: dict[int, float] = defaultdict(float)
        for term in _terms(text):
            postings = self._postings.get(term, [])
            if len(postings) <= _MOST_POSTINGS:
                for number in postings:
                    scores[number] += log(1 + self._count / len(postings))
        return nlargest(most, scores, key=scores.__getitem__)


def candidates(olds: Sequence[str], news: Sequence[str]) -> Iterator[Sequence[int]]:
    """For each new text: the old ones most like it, and their neighbours."""
    if len(olds) <= _FEW:
        yield from (range(len(olds)) for _ in news)
        return
    index = Index(olds)
    last = 0
    for new in news:
        # A longer sentence can join more statements.
        nearest = index.nearest(new, _CANDIDATES + len(_WORD.findall(new)) // 4)
        around = {at + step for at in (last, *nearest[:1]) for step in (-1, 0, 1, 2)}
        yield sorted({*nearest, *(at for at in around if 0 <= at < len(olds))})
        last = nearest[0] if nearest else last + 1


def _terms(text: str) -> Iterable[str]:
    words = _WORD.findall(text.lower())
    stems = (f"{word[:_STEM]}-" for word in words if len(word) >= _STEM)
    return dict.fromkeys([*words, *stems, *map(" ".join, pairwise(words))])
