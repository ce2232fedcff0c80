"""Which texts are about the same subject, without comparing every pair."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .nearness import Nearness

_LONGEST = 4000


class Described(NamedTuple):
    """An entry. A note has only a body."""

    body: str
    title: str = ""
    summary: str = ""

    @property
    def text(self) -> str:
        """The same whether or not the body opens with the title as a heading."""
        first, _, rest = self.body[:_LONGEST].lstrip().partition("\n")
        body = rest if first.lstrip("# ").strip() == self.title else self.body[:_LONGEST]
        return ". ".join(filter(None, (self.title, self.summary, body.strip())))


class Subjects:
    """A score is the chance that two texts are on one subject. Texts are known by their number."""

    #: The score from which they are worth putting together.
    SAME = 0.2

    def __init__(self, texts: Sequence[Described]) -> None:
        self._texts = texts

    def neighbours(self, number: int, most: int) -> list[tuple[float, int]]:
        return self.nearness.around(number, most)

    def nearest(self, text: Described, most: int) -> list[tuple[float, int]]:
        return self.nearness.around(text, most) if self._texts else []

    def similarity(self, first: int, second: int) -> float:
        return self.nearness.chances(self.nearness.figures(first, [second]))[0]

    @cached_property
    def nearness(self) -> "Nearness":
        from .nearness import Nearness

        return Nearness(self._texts)
