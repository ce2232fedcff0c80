"""Which texts are about the same subject, without comparing every pair."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .nearness import Nearness

#: With more texts than this, the sentence model would take minutes.
MOST_FOR_MODEL = 500


class Described(NamedTuple):
    """An entry. A note has only a body."""

    body: str
    title: str = ""
    summary: str = ""

    @property
    def text(self) -> str:
        return ". ".join(filter(None, (self.title, self.summary, self.body)))


class Subjects:
    """A score is the chance that two texts are on one subject. Texts are known by their number."""

    #: The score from which they are worth putting together.
    SAME = 0.2

    def __init__(self, texts: Sequence[Described]) -> None:
        self._texts = texts

    def neighbours(self, number: int, most: int) -> list[tuple[float, int]]:
        return self.nearness.around(number, most)

    def nearest(self, text: Described, most: int) -> list[tuple[float, int]]:
        return self.nearness.around(text.text, most) if self._texts else []

    def similarity(self, first: int, second: int) -> float:
        return self.nearness.chances(self.nearness.figures(first, [second]))[0]

    @cached_property
    def nearness(self) -> "Nearness":
        from .nearness import Nearness

        texts = [text.text for text in self._texts]
        return Nearness(texts, with_model=len(texts) <= MOST_FOR_MODEL)
