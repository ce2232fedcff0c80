"""Which statements are rules: standing instructions that must stay in the prompt."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from ..model.blocks import Block
from ..model.statements import binds, looks_like_rule, statements

#: From this chance up, a statement is treated as a rule.
LIKELY = 0.45
#: From this chance up, it is better left in the prompt while there is room.
POSSIBLE = 0.1
#: Whatever the model thinks, nobody wants to find that one of these has left the prompt.
_PLAIN_ORDER = re.compile(
    r"(?:^|[:;.—|(] ?)[\W_]{0,9}"
    r"(?i:never(?! [a-z]+ed\b)|always(?! [a-z]+(?:ed|[^s]s)\b)|do not|don['’]t) "
    r"|(?i:from now on|d['’]ora in (?:poi|avanti))|\b(?:NEVER|ALWAYS|MUST|DO NOT|DON'T)\b"
    r"|严禁|务必|切勿|不得(?!不)|今后"
)
_SURE, _UNDER_RULES = 0.9, 0.6


def rule_chance(statement: str, headings: Sequence[str] = ()) -> float:
    return _chance(statement, headings[-1] if headings else "")


def is_rule(statement: str, headings: Sequence[str] = ()) -> bool:
    return rule_chance(statement, headings) >= LIKELY


def rule_chances(block: Block) -> dict[str, float]:
    """By statement, each judged under the block's headings."""
    return {said: rule_chance(said, block.headings) for said in statements(block.text)}


@lru_cache(maxsize=50_000)
def _chance(statement: str, heading: str) -> float:
    from .wording_model import features, wording_model

    if statement.startswith(("```", "~~~")):  # The model knows prose alone.
        return _SURE if looks_like_rule(statement) else _UNDER_RULES * binds(heading)
    model = wording_model("rules")
    chance = 1 / (1 + math.exp(-model.logits(features(statement, [heading], model.common))[0]))
    is_order = bool(_PLAIN_ORDER.search(statement[:2000]))
    return max(chance, _SURE * is_order, _UNDER_RULES * binds(heading))
