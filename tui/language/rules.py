"""Which statements are rules: standing instructions that must stay in the prompt."""

from collections.abc import Sequence

from ..model.blocks import Block
from ..model.statements import binds, looks_like_rule, statements

#: From this chance up, a statement is treated as a rule.
LIKELY = 0.5
#: From this chance up, it is better left in the prompt while there is room.
POSSIBLE = 0.15


def rule_chance(statement: str, headings: Sequence[str] = ()) -> float:
    if looks_like_rule(statement):
        return 0.9
    return 0.6 if any(map(binds, headings[-1:])) else 0.05


def is_rule(statement: str, headings: Sequence[str] = ()) -> bool:
    return rule_chance(statement, headings) >= LIKELY


def rule_chances(block: Block) -> dict[str, float]:
    """By statement, each judged under the block's headings."""
    return {said: rule_chance(said, block.headings) for said in statements(block.text)}
