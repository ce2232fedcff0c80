"""Which texts are about the same subject, without comparing every pair."""

from collections.abc import Sequence
from typing import NamedTuple

from .terms import Index, terms


class Described(NamedTuple):
    """An entry. A note has only a body."""

    body: str
    title: str = ""
    summary: str = ""


def _terms(text: Described) -> list[str]:
    return terms(text.title) * 3 + terms(text.summary) * 2 + terms(text.body[:4000])


class Subjects:
    """Scores run from 0 to 1, and texts are known by their number."""

    #: The score from which two texts are probably on one subject.
    SAME = 0.2

    def __init__(self, texts: Sequence[Described]) -> None:
        self._index = Index([_terms(text) for text in texts])

    def neighbours(self, number: int, most: int) -> list[tuple[float, int]]:
        return self._index.neighbours(number, most)

    def nearest(self, text: Described, most: int) -> list[tuple[float, int]]:
        return self._index.nearest(_terms(text), most)

    def similarity(self, first: int, second: int) -> float:
        return self._index.similarity(first, second)
