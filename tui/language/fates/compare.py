"""Each statement of an old text, beside its form in a new one."""

from ...model.masking.secrets import hidden_spans
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.receipt import Fate, Statement
from ...model.text.statements import Sentence, sentences
from ..rules import is_rule


@dataclass(frozen=True, slots=True)
class Traced:
    statement: Statement
    old: Sentence
    new: Sentence | None
    """The first sentence that carries it."""


def compare(before: str, after: str) -> list[Statement]:
    """One for each sentence, bullet or table row of the Markdown `before`, in its order."""
    return [traced.statement for traced in trace(before, after)]


def trace(before: str, after: str) -> list[Traced]:
    """The same, with the place of each in both texts."""
    olds = sentences(before)
    if before == after:
        return [_traced(old, Fate.KEPT, old, old.text) for old in olds]
    # This loads numpy, which a command that compares nothing should not wait for.
    from .outcomes import outcomes

    found = zip(olds, outcomes(olds, sentences(after)), strict=True)
    return [_traced(old, o.fate, o.new, o.becomes, o.why) for old, o in paced(found)]


def _traced(old: Sentence, fate: Fate, new: Sentence | None, becomes: str, why: str = "") -> Traced:
    if why and _hidden(old.text) != _hidden(becomes):
        why = "a secret differs"  # "3 → 4" would quote a piece that is too small to be masked.
    binds = not old.is_header and is_rule(old.text, old.headings)
    return Traced(Statement(old.text, fate, becomes, why, binds), old, new)


def _hidden(text: str) -> set[str]:
    return {text[start:end] for start, end in hidden_spans(text)}
