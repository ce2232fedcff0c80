"""Signs that a statement is gone, or that a condition of it is."""

from collections.abc import Iterator

import numpy as np

from ..lexicon import unit
from .cues import BOUND, NEGATION, Cue, Role
from .match import Match, Sign, mean, quoted
from .tokens import Tokens

_LIMITS = Role.IF | Role.EXCEPT | Role.ONLY | Role.WHILE | Role.SCOPE | BOUND
_LONGEST_PHRASE = 12


def dropped(match: Match) -> Sign:
    old = match.old
    own = match.likeness.max(axis=0, initial=0)
    exclusive = float(((own - match.rivals).clip(0) * match.new.weights * match.own).sum())
    evidence = {
        "missing": 1 - mean(match.carried, old.weights),
        "missing nearby": 1 - match.coverage,
        "nothing of its own": float(np.exp(-exclusive)),
        "little of its own": float(np.exp(-3 * exclusive / max(old.weights.sum(), 0.5))),
        "no part": float(np.exp(-(match.share * match.new.weights).sum() / 1.5)),
        "no spare words": float(np.exp(-_spare_words(match))),
        "no paraphrase": 1 - match.paraphrase,
    }
    return Sign(evidence, "")


def _spare_words(match: Match) -> float:
    """The most that a new clause says, near this statement's subject, with no other source."""
    subject = unit(match.old.weights @ match.old.vectors)
    most = 0.0
    for link in match.trace.links:
        spare = link.new.weights * (1 - link.rivals / 0.7).clip(0, 1)
        for clause in np.unique(link.new.clauses):
            weights = spare * (link.new.clauses == clause)
            free = weights.sum() / max(link.new.weights[link.new.clauses == clause].sum(), 0.1)
            nearness = max(float(unit(weights @ link.new.vectors) @ subject), 0) + 0.1
            most = max(most, 3 * nearness * float(free * min(weights.sum(), 2)))
    return most


def condition_dropped(match: Match) -> Sign:
    old = match.old
    missing = old.weights * (1 - match.present / 0.7).clip(0, 1)
    evidence = dict.fromkeys(("exception", "condition", "only", "scope", "bound"), 0.0)
    why, strongest = "", 0.0
    for name, cue, phrase in _limits(old):
        rest = old.weights.copy()
        rest[phrase] = 0
        gone = float(missing[phrase].sum() / max(old.weights[phrase].sum(), 0.5))
        strength = gone**2 * min(1.5 * mean(match.present, rest), 1) * (1 - match.paraphrase / 2)
        strength *= 0.4 if match.new_cues(cue.role & _LIMITS & ~Role.SCOPE) else 1
        evidence[name] = max(evidence[name], strength)
        if (rank := strength * (0.5 if name == "scope" else 1)) > strongest:
            start = min(cue.start, old.all[phrase.start].start)
            why, strongest = old.text[start : max(cue.end, old.all[phrase.stop - 1].end)], rank
    first, last, longest = _longest_gap(match)
    is_reason = any(old.at(cue.start) <= last for cue in old.marked(Role.BECAUSE))
    survives = min(2 * match.coverage, 1)
    evidence |= {
        "gap": survives * float(np.tanh(max(longest - match.fresh.sum(), 0) / 2)) * (not is_reason),
        "shortfall": survives * float(np.tanh(max(missing.sum() - match.fresh.sum(), 0) / 3)),
        "no paraphrase": 1 - match.paraphrase,
        "no limit left": float(
            bool(old.marked(_LIMITS)) and not match.new_cues(_LIMITS | NEGATION)
        ),
        "exception gone": float(
            bool(old.marked(Role.EXCEPT)) and not match.new_cues(Role.EXCEPT | Role.ONLY | NEGATION)
        ),
        "only gone": float(
            bool(old.marked(Role.ONLY))
            and not match.new_cues(_LIMITS & ~Role.SCOPE | NEGATION)
            and not match.paraphrase > 0.4
        ),
    }
    if strongest < 0.2:
        words = old.marked(Role.ONLY | Role.EXCEPT)
        why = old.quote(first, last) if longest > 0.5 or not words else words[0].text
    return Sign(evidence, f"lost {quoted(why)}")


def _limits(old: Tokens) -> Iterator[tuple[str, Cue, slice]]:
    names = {Role.EXCEPT: "exception", Role.IF: "condition", Role.ONLY: "only", BOUND: "bound"}
    for cue in old.marked(_LIMITS):
        name = next((name for role, name in names.items() if cue.role & role), "scope")
        phrase = _phrase(old, cue)
        if old.weights[phrase].sum() > 0.3:
            yield name, cue, phrase


def _phrase(old: Tokens, cue: Cue) -> slice:
    """The tokens that a cue governs: to the end of its clause, or from the start in Chinese."""
    if cue.role & Role.ENDS_PHRASE:
        start = stop = old.at(cue.start)
        while (
            start and stop - start < _LONGEST_PHRASE and (start == stop or old.pauses[start] < 0.5)
        ):
            start -= 1
        return slice(start, stop)
    start = stop = old.at(cue.end)
    closers = (
        Role.BECAUSE
        | Role.ENDS_PHRASE
        | (Role.NONE if cue.role & (Role.IF | Role.EXCEPT) else Role.MUST | Role.MAY)
    )
    ends = {old.at(other.start) for other in old.marked(closers) if other.start > cue.end}
    longest = 5 if cue.role & Role.SCOPE else _LONGEST_PHRASE
    while stop < min(len(old), start + longest) and stop not in ends:
        if stop > start and old.pauses[stop] > 0.5:
            break
        stop += 1
    return slice(start, stop)


def _longest_gap(match: Match) -> tuple[int, int, float]:
    """The first and last of the weightiest run of missing tokens, and its weight."""
    best, first, weight = (0, 0, 0.0), 0, 0.0
    for at, (found, each) in enumerate(zip(match.present, match.old.weights, strict=True)):
        if each > 0.2 and found > 0.45:
            weight = 0.0
        elif each > 0.2:
            first, weight = first if weight else at, weight + float(each)
            best = max(best, (first, at, weight), key=lambda gap: gap[2])
    return best
