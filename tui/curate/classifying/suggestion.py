"""The verdict that a note probably deserves, how sure that is, and what else it might be."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from ...model.blocks import Block
from ...model.quick import dataclass
from ..proposal import Verdict
from .recurrence import Pattern

#: Below this confidence a suggestion is called unsure.
SURE = 0.5
PAIRED = (Verdict.UPDATE, Verdict.DUPLICATE)
_KEEPING = (Verdict.INVARIANT, Verdict.TOPIC, Verdict.SESSION_LOG)


@dataclass(frozen=True)
class Suggestion:
    note: Block
    verdict: Verdict
    reason: str
    other: Block | None = None
    """The note, or the part of one, that this one repeats or contradicts."""
    chances: Mapping[Verdict, float] = field(default_factory=dict)
    """Of each verdict that is possible: the suggested one, then the rest, best first."""
    counterparts: Mapping[Verdict, Sequence[Block]] = field(default_factory=dict)
    """For an update and for a duplicate, the notes that it might be one of, likeliest first."""
    pattern: Pattern | None = None
    brief: str = ""
    """The reason, for a reader who has `other` in view."""

    @property
    def confidence(self) -> float:
        return self.chances[self.verdict]

    @property
    def runner_up(self) -> Verdict:
        return list(self.chances)[1]

    @property
    def is_unsure(self) -> bool:
        return self.confidence < SURE

    @property
    def odds(self) -> str:
        second = f"next is {self.runner_up.label}, {_percent(self.chances[self.runner_up])}"
        if not self.is_unsure:
            return f"{_percent(self.confidence)} sure; {second}."
        kept = ", so it suggests what loses nothing" * (self.verdict in _KEEPING)
        return f"Unsure ({_percent(self.confidence)}){kept}; {second}."


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"
