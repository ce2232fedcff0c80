"""Signs that a statement now says the opposite, or says it less firmly."""

import numpy as np

from ..lexicon import Array, are_opposite
from .cues import BOUND, NEGATION, Cue, Role
from .match import Match, Sign, quoted
from .tokens import Tokens

#: "Only with a ticket" and "never without one" say the same.
_CONVERSES = Role.ONLY | Role.EXCEPT | Role.INSTEAD | BOUND
_SOFT = Role.WISH | Role.SHOULD | Role.MAY


def negation_flipped(match: Match) -> Sign:
    old, new = match.old, match.new
    was, now = old.marked(NEGATION), match.new_cues(NEGATION)
    own = match.likeness * match.own
    lost = [(_bare_head(old, cue, own, _negated(new, now)), cue) for cue in was]
    gained = [(_bare_head(new, cue, own.T, _negated(old, was)), cue) for cue in now]
    opposites = _opposites(match)
    is_uneven = bool(was) != bool(now)
    has_converse = bool(match.new_cues(_CONVERSES) if was else old.marked(_CONVERSES | Role.WHILE))
    plain = is_uneven * (0.3 if has_converse else 1) * (0.3 if opposites else 1)
    plain *= min(2 * match.coverage, 1)
    is_hard = any(cue.role & Role.NOT for cue in was + now)
    bounds = [
        {cue.role & BOUND for cue in cues} for cues in (old.marked(BOUND), match.new_cues(BOUND))
    ]
    is_reversed = len(bounds[0]) == len(bounds[1]) == 1 and bounds[0] != bounds[1]
    evidence = {
        "not gone": plain * bool(was) * is_hard,
        "not added": plain * bool(now) * is_hard,
        "against": plain * (not is_hard),
        "same words": plain * (1 - match.paraphrase),
        "head bared": max((s for s, _ in lost), default=0) * (plain or 0.3 * (len(was) > len(now))),
        "head negated": max((s for s, _ in gained), default=0)
        * (plain or 0.3 * (len(was) < len(now))),
        "now allowed": float(
            bool(was and not now and match.new_cues(Role.MAY)) and not has_converse
        ),
        "opposite": max((s for s, _ in opposites), default=0) * (not is_uneven),
        "opposite negated": max((s for s, _ in opposites), default=0) * is_uneven,
        "bound reversed": float(is_reversed and not is_uneven),
    }
    if opposites and not (is_uneven and is_hard):
        why = max(opposites)[1]
    elif len(was) != len(now):
        _, cue = max(lost if len(was) > len(now) else gained, key=lambda found: found[0])
        why = f"{quoted(cue.text)} is {'gone' if len(was) > len(now) else 'new'}"
    elif is_reversed:
        why = f"{old.marked(BOUND)[0].text} → {match.new_cues(BOUND)[0].text}"
    else:
        why = "it may say the opposite"
    return Sign(evidence, why)


def _scope(text: Tokens, cue: Cue) -> list[int]:
    """The first words that a negation bears on: those after it, or else those before."""
    if not len(text):
        return []
    at = min(text.at(cue.start), len(text) - 1)
    clause = np.flatnonzero((text.clauses == text.clauses[at]) & (text.weights > 0.2))
    after = [int(word) for word in clause if text.all[word].start >= cue.end]
    return after or [int(word) for word in reversed(clause) if word < at]


def _negated(text: Tokens, negations: list[Cue]) -> list[int]:
    return [word for cue in negations for word in _scope(text, cue)]


def _bare_head(text: Tokens, cue: Cue, likeness: Array, negated: list[int]) -> float:
    """How surely the word that a cue negates stands on the other side with no negation."""
    bare = likeness[_scope(text, cue)[:2]].copy()
    bare[:, negated] = 0
    return float(bare.max(axis=1, initial=0) @ [0.7, 0.3][: len(bare)])


def _opposites(match: Match) -> list[tuple[float, str]]:
    old, new = match.old, match.new
    same = match.likeness * match.own >= 1
    gone = np.flatnonzero(~same.any(axis=1))
    added = np.flatnonzero(~same.any(axis=0) & match.own)
    return [
        (_turn(match, int(was), int(now)), f"{old.all[was].text} → {new.all[now].text}")
        for was in gone
        for now in added
        if are_opposite(old.keys[was], new.keys[now])
        or _differ_by_prefix(old.keys[was], new.keys[now])
    ]


def _differ_by_prefix(*words: str) -> bool:
    short, long = sorted(words, key=len)
    prefixes = ("un", "in", "im", "dis", "non", "de")
    return len(short) > 3 and long.endswith(short) and long.removesuffix(short) in prefixes


def _turn(match: Match, was: int, now: int) -> float:
    """ "A before B" is "B after A": an opposite turns the sense only if its neighbours stay put."""
    if not any(match.old.at(cue.start) == was for cue in match.old.marked(Role.WHILE)):
        return 1.0
    found = np.flatnonzero((match.carried > 0.6) & (match.old.weights > 0.2))
    stays = [(old < was) == (match.partner(old) < now) for old in found]
    return float(np.mean(stays)) if stays else 0.5


def softened(match: Match) -> Sign:
    old = match.old
    firm, still_firm = old.marked(Role.MUST), match.new_cues(Role.MUST)
    was_soft = old.marked(Role.WISH | Role.SHOULD)
    allowed = old.marked(Role.MAY | Role.ONLY)
    wish, should, may = (match.new_cues(role) for role in (Role.WISH, Role.SHOULD, Role.MAY))
    is_limited = bool(match.new_cues(Role.ONLY | BOUND))
    evidence = {
        "wish": float(bool(wish) and not was_soft),
        "must to wish": float(bool(firm and wish) and not old.marked(Role.WISH)),
        "must to should": float(bool(firm and should) and not was_soft),
        "may": float(bool(may) and not (was_soft or allowed or is_limited)),
        "must to may": float(bool(firm and may) and not (allowed or is_limited or still_firm)),
        "must to new words": bool(firm and not still_firm) * match.paraphrase * match.coverage,
    }
    soft = [*wish, *should, *may]
    if firm and soft:
        return Sign(evidence, f"{firm[0].text} → {soft[0].text}".lower())
    if soft or firm:
        return Sign(evidence, f"{quoted((soft or firm)[0].text)} is {'new' if soft else 'gone'}")
    return Sign(evidence, "it is less firm")
