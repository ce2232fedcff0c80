"""Which statements are rules: standing instructions that must stay in the prompt."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ..model.blocks import Block
from ..model.progress import pulse
from ..model.text.statements import statements
from .headings import binds
from .rule_words import has_rule_words, is_plain_order

if TYPE_CHECKING:
    from .words.wording_model import WordingModel

#: From this chance up, a statement is treated as a rule.
LIKELY = 0.55
#: From this chance up, it is better left in the prompt while there is room.
POSSIBLE = 0.1
_SURE, _UNDER_RULES = 0.9, 0.6


def rule_chance(statement: str, headings: Sequence[str] = ()) -> float:
    return _chance(statement, headings[-1] if headings else "")


def is_rule(statement: str, headings: Sequence[str] = ()) -> bool:
    return rule_chance(statement, headings) >= LIKELY


def rule_chances(block: Block) -> dict[str, float]:
    """By statement, each judged under the block's headings."""
    return {said: rule_chance(said, block.headings) for said in statements(block.text)}


@cache
def _model() -> "WordingModel":
    from .words.wording_model import wording_model

    return wording_model("rules")


@lru_cache(maxsize=50_000)
def _chance(statement: str, heading: str) -> float:
    pulse()
    if statement.startswith(("```", "~~~")):  # The model knows prose alone.
        return _SURE if has_rule_words(statement) else _UNDER_RULES * binds(heading)
    chance = 1 / (1 + math.exp(-_model().logit_of(statement, heading)))
    # Whatever the model thinks, nobody wants to find that a plain order has left the prompt.
    return max(chance, _SURE * is_plain_order(statement), _UNDER_RULES * binds(heading))
