"""Each statement of an old text, beside its form in a new one."""

from ...model.receipt import Fate, Statement
from ...model.statements import statements
from ..rules import is_rule


def compare(before: str, after: str) -> list[Statement]:
    """One for each sentence, bullet or table row of the Markdown `before`, in its order."""
    new = set(statements(after))
    return [
        Statement(said, Fate.KEPT, said, is_rule=is_rule(said))
        if said in new
        else Statement(said, Fate.DROPPED, is_rule=is_rule(said))
        for said in statements(before)
    ]
