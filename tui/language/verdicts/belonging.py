"""The belonging test as chances: what kind of note it is, and what it repeats or contradicts."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ...model.progress import pulse
from ...model.quick import dataclass
from ...model.text.annotations import unannotated
from .. import sentence_model

KINDS = ("invariant", "topic", "session_log", "forget")
RELATIONS = ("update", "duplicate")
VERDICTS = (*KINDS, *RELATIONS)
#: How many of the nearest older notes are worth weighing.
CANDIDATES = 8
#: The fewest and the most older notes that the network has been trained on.
AMONG = 6, 100
#: These remove or rewrite a note, so they are suggested only from this chance up.
SURE_ENOUGH = {"forget": 0.6, "duplicate": 0.6, "update": 0.4}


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
    note, others = unannotated(note), tuple(map(unannotated, others))
    among = min(max(among, AMONG[0]), AMONG[1])  # So one more note leaves the answer known.
    return _weigh(note, others, tuple(headings[-1:]), among, sentence_model.chosen())


@lru_cache(maxsize=2_000)
def _weigh(
    note: str, others: Sequence[str], headings: Sequence[str], among: int, _model: object
) -> Weighing:
    from .verdict_model import cue_words, outcome_chances

    pulse()
    kinds, relations = outcome_chances(note, others, headings, among)
    chances = dict(zip(VERDICTS, map(float, (*kinds, *relations.sum(0))), strict=True))
    targets = dict(zip(RELATIONS, map(int, relations.argmax(0)), strict=True)) if others else {}
    ranked = ranking(chances)
    return Weighing(chances, ranked, targets, cue_words(note, VERDICTS.index(ranked[0])))


def ranking(chances: Mapping[str, float]) -> tuple[str, ...]:
    by_chance = sorted(chances, key=lambda verdict: -chances[verdict])
    # An update shows both notes and keeps both texts, so it is enough that the two are related.
    sureness = {**chances, "update": sum(chances.get(verdict, 0) for verdict in RELATIONS)}
    first = next(v for v in by_chance if sureness[v] >= SURE_ENOUGH.get(v, 0))
    return (first, *(verdict for verdict in by_chance if verdict != first))
