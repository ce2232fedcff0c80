"""All that the main screen draws one agent from."""

from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING

from ....model.quick import dataclass

if TYPE_CHECKING:
    from ....curate.state import MemoryState
    from ....model.history.decisions import Decisions

#: A text's tokens, or None while they are being counted.
Count = Callable[[str], int | None]


@dataclass(frozen=True, eq=False)
class Sight:
    state: "MemoryState"
    states: Mapping[str, "MemoryState"]
    count: Count
    by_cost: bool = False
    marked: Container[str] = ()
    """The entries that are marked for merging."""
    new: Container[str] = ()
    """The blocks that wait for a verdict."""
    decisions: "Decisions | None" = None

    def figure(self, text: str) -> str:
        return "" if (tokens := self.count(text)) is None else self.state.figure(tokens)


def is_measured(state: "MemoryState") -> bool:
    """Whether its meters can be read without counting anything."""
    return "meters" in vars(state)
