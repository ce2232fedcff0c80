"""The verdicts that a runtime can follow, and what a note gets in the place of the others."""

from dataclasses import replace

from ...model.blocks import Kind
from ...model.snapshot import Role
from ...runtimes.base import Memory
from ..proposal import Queue, Verdict
from .pairs import Side
from .suggestion import PAIRED, Suggestion

_NEEDS: dict[str | None, Role] = {
    Verdict.TOPIC: Role.TOPIC,
    Verdict.SESSION_LOG: Role.SESSION_LOG,
    Queue.MERGE: Role.TOPIC,
    Role.VAULT: Role.VAULT,
}
#: A note is dropped only from this chance up. In doubt it stays.
_SURE_ENOUGH = 0.6


def obstacle(memory: Memory, asked: str | None) -> str:
    """Why this memory can't have the verdict, the queue or the vault that is named, or ""."""
    return memory.lacks(_NEEDS[asked]) if asked in _NEEDS else ""


def followable(suggestion: Suggestion, side: Side) -> Suggestion:
    """Knowledge with nowhere to go stays. The story of a session goes, unless a rule is in it."""
    memory = side.state.memory
    lacking = [verdict for verdict in suggestion.chances if obstacle(memory, verdict)]
    if not lacking:
        return suggestion
    must_stay = side.holds_a_rule or suggestion.note.kind is Kind.PASSAGE
    chances = {v: chance for v, chance in suggestion.chances.items() if v not in lacking}
    for each in lacking:
        heir = Verdict.INVARIANT if must_stay or each is Verdict.TOPIC else Verdict.FORGET
        chances[heir] += suggestion.chances[each]
    verdict, reason = suggestion.verdict, suggestion.reason
    if verdict in lacking:
        goes = verdict is Verdict.SESSION_LOG and chances[Verdict.FORGET] >= _SURE_ENOUGH
        outcome = "So it can only be forgotten, which is a loss." if goes else "So it stays."
        reason = f"{reason} {obstacle(memory, verdict)} {outcome}"
        verdict = Verdict.FORGET if goes else Verdict.INVARIANT
    ranked = sorted(chances, key=lambda each: (each is not verdict, -chances[each]))
    return replace(
        suggestion,
        verdict=verdict,
        reason=reason,
        chances={each: chances[each] for each in ranked},
        other=suggestion.other if verdict in PAIRED else None,
    )
