"""One way to carry out a verdict."""

from dataclasses import field

from ...model.blocks import Block
from ...model.quick import dataclass
from ...model.receipt import Fate
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from ..proposal import Recipe


@dataclass(frozen=True)
class Way:
    effect: str
    recipe: Recipe
    others: tuple[Block, ...] = ()
    """The notes that it touches besides the one in question."""
    fates: dict[str, Fate] = field(default_factory=dict)
    cautions: tuple[str, ...] = ()


def in_turn(*recipes: Recipe) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        for each in recipes:
            each(memory, draft)

    return recipe
