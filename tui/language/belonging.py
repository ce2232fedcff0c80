"""The belonging test as chances: what kind of note it is, and what it repeats or contradicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .rules import is_rule
from .terms import terms


@dataclass(frozen=True)
class Weighing:
    chances: Mapping[str, float]
    """Of each of the six verdicts, calibrated. They add up to 1."""
    ranked: tuple[str, ...]
    """The verdict to suggest, then the rest by chance. In doubt the first keeps the note."""
    targets: Mapping[str, int]
    """For `update` and `duplicate`, the number of the likeliest other note. Empty with none."""
    cues: tuple[str, ...] = ()
    """The note's words that weighed most for the first verdict."""


def weigh(
    note: str, others: Sequence[str] = (), headings: Sequence[str] = (), among: int = 0
) -> Weighing:
    """`others` are the nearest few `among` all the older notes. `headings` are its section's."""
    own = set(terms(note))
    shares = [len(own & set(terms(other))) / max(len(own), 1) for other in others]
    share = max(shares, default=0.0)
    rule = is_rule(note, headings)
    raw = {"invariant": 0.6 if rule else 0.1, "topic": 0.3, "session_log": 0.15, "forget": 0.05}
    raw |= {"update": share * 0.8, "duplicate": share**4}
    chances = {verdict: value / sum(raw.values()) for verdict, value in raw.items()}
    targets = dict.fromkeys(("update", "duplicate"), shares.index(share)) if others else {}
    return Weighing(chances, tuple(sorted(chances, key=lambda v: -chances[v])), targets)


#: How many of the nearest older notes are worth weighing.
CANDIDATES = 8
