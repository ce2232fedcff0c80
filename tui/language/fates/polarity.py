"""Signs that a statement now says the opposite, or says it less firmly."""

from itertools import compress

from ..arrays import np
from ..words.lexicon import Array, are_opposite
from .cues import Cue
from .match import Match, Sign, quoted
from .phrases import BOUND, NEGATION, ORDER, Role
from .tokens import Tokens

#: "Only with a ticket" and "not until there is one" say the same.
_CONVERSES = Role.ONLY | Role.EXCEPT | Role.INSTEAD | BOUND | Role.BEFORE | Role.AFTER
_SHORTEST_PHRASE = 4
_OPPOSING_PREFIXES = ("in", "im", "dis", "non", "de")


def negation_flipped(match: Match) -> Sign:
    old, new = match.old, match.new
    was, now = old.marked(NEGATION), match.new_cues(NEGATION)
    own = match.likeness * match.own
    lost = [(_bare_head(old, cue, own, _negated(new, now)), cue) for cue in was]
    gained = [(_bare_head(new, cue, own.T, _negated(old, was)), cue) for cue in now]
    bare, odd = max(lost if len(was) > len(now) else gained, key=lambda f: f[0], default=(0, None))
    opposites = _opposites(match, was, now)
    is_uneven = len(was) % 2 != len(now) % 2
    converses = [cue.role & _CONVERSES for cue in old.marked(_CONVERSES)]
    is_recast = any(cue.role & _CONVERSES not in converses for cue in match.new_cues(_CONVERSES))
    is_recast |= len(was) < len(now) and len(converses) > len(match.new_cues(_CONVERSES))
    uneven = is_uneven * (0.3 if is_recast or opposites else 1) * min(2 * match.coverage, 1)
    bounds = old.marked(BOUND), match.new_cues(BOUND)
    is_reversed = len(bounds[0]) == len(bounds[1]) == 1 and bounds[0][0].role != bounds[1][0].role
    moved = min(
        max((found for found, cue in side if cue.role & Role.NOT), default=0)
        for side in (lost, gained)
    )
    reordered = _reordered(match) * (not is_uneven)
    evidence = {
        "uneven": uneven,
        "in the same words": uneven * (1 - match.paraphrase) * match.coverage,
        "on the same word": uneven * bare,
        "outright": uneven * bare * bool(odd and odd.role & Role.NOT) * (1 - match.paraphrase),
        "now allowed": uneven * bool(len(was) > len(now) and match.new_cues(Role.MAY)),
        "opposite": float(bool(opposites) and not is_uneven) * match.coverage,
        "turned round": uneven * any(_is_turned(match, cue, cue in was) for cue in was + now),
        "moved": moved,
        "bound reversed": float(is_reversed and not is_uneven),
        "order reversed": reordered,
    }
    if odd and is_uneven:
        why = f"{quoted(odd.text)} is {'gone' if len(was) > len(now) else 'new'}"
    elif opposites:
        why = opposites[0]
    elif is_reversed:
        why = f"{bounds[0][0].text} → {bounds[1][0].text}"
    elif moved > reordered:
        why = f"{quoted(max(gained, key=lambda found: found[0])[1].text)} is on other words"
    else:
        why = "the order is reversed" if reordered else ""
    return Sign(evidence, why)


def _scope(text: Tokens, cue: Cue) -> list[int]:
    """The words that a negation bears on, nearest first: those after it, or else before."""
    at = min(text.at(cue.start), len(text) - 1)
    clause = np.flatnonzero((text.clauses == text.clauses[at]) & (text.weights > 0.2))
    after = [int(word) for word in clause if text.all[word].start >= cue.end]
    return after or [int(word) for word in reversed(clause) if word < at]


def _negated(text: Tokens, negations: list[Cue]) -> list[int]:
    return [word for cue in negations for word in _scope(text, cue)[:2]]


def _bare_head(text: Tokens, cue: Cue, likeness: Array, negated: list[int]) -> float:
    """How surely the word that a cue negates stands on the other side with no negation."""
    bare = likeness[_scope(text, cue)[:2]]
    is_negated = (bare[:, negated] >= 1).any(axis=1)
    bare[:, negated] = 0
    found = bare.max(axis=1) * ~is_negated
    return float(np.average(found, weights=[3, 1][: len(found)])) if len(found) else 0.0


def _opposites(match: Match, was: list[Cue], now: list[Cue]) -> list[str]:
    """Apart from the words that count as negations, or that tell an order."""
    old, new = match.old, match.new
    same = match.likeness * match.own >= 1
    gone = ~same.any(axis=1) & (old.weights > 0.1)
    added = ~same.any(axis=0) & match.own & (new.weights > 0.1)
    for text, words, negations in ((old, gone, was), (new, added, now)):
        for cue in negations:
            words[text.at(cue.start) : text.at(cue.end)] = False
    return [
        f"{old.all[first].text} → {new.all[second].text}"
        for first in np.flatnonzero(gone)
        for second in np.flatnonzero(added)
        if _are_opposed(old.keys[first], new.keys[second])
    ]


def _is_turned(match: Match, cue: Cue, is_old: bool) -> bool:
    """Whether the other side has a negation's very opposite: enabled for disabled."""
    others = list(compress(match.new.keys, match.own)) if is_old else match.old.keys
    word = cue.text.lower()
    return any(word == f"un{other}" or _are_opposed(word, other) for other in others)


def _are_opposed(*words: str) -> bool:
    short, long = sorted(words, key=len)
    is_prefixed = len(short) > 5 and long.removesuffix(short) in _OPPOSING_PREFIXES
    return is_prefixed or are_opposite(short, long)


def _reordered(match: Match) -> float:
    """How surely an order is reversed. "A before B" is "B after A" and "A, then B"."""
    was, now = match.old.marked(ORDER), match.new_cues(ORDER)
    if not was or not now:
        return 0.0
    found = np.flatnonzero((match.carried > 0.6) & (match.old.weights > 0.2))
    partners = [match.partner(int(at)) for at in found]
    agreement = max(
        float(_turns(match.old, old)[found] @ _turns(match.new, new)[partners])
        for old in was[:4]
        for new in now[:4]
    )
    return max(-agreement / max(len(found), 2), 0)


def _turns(text: Tokens, cue: Cue) -> Array:
    """For each token, -1 if the cue puts it earlier and 1 if later."""
    at = min(text.at(cue.start), len(text) - 1)
    places = np.arange(len(text))
    governed = places < at if cue.role & Role.ENDS_PHRASE else places >= at
    if not cue.role & Role.THEN:
        governed &= text.clauses == text.clauses[at]
    turns = np.where(governed == bool(cue.role & Role.AFTER), -1, 1).astype(np.float32)
    if cue.role & Role.ENDS_PHRASE:
        # Nothing shows where such a phrase starts, and the sentence's subject may come first.
        turns[governed & (places < at - _SHORTEST_PHRASE)] = 0
    return turns


def softened(match: Match) -> Sign:
    old = match.old
    firm, still_firm = old.marked(Role.MUST), match.new_cues(Role.MUST)
    was_soft = old.marked(Role.WISH | Role.SHOULD)
    # A word that the old text had, if only inside another, is no change of tone.
    wish, should, may = (
        [cue for cue in match.new_cues(role) if cue.text.lower() not in old.text.lower()]
        for role in (Role.WISH, Role.SHOULD, Role.MAY)
    )
    is_limited = bool(old.marked(Role.MAY | Role.ONLY) or match.new_cues(Role.ONLY))
    is_allowed = len(match.new_cues(Role.MAY)) > len(old.marked(Role.MAY))
    is_loosened = len(firm) > len(still_firm)
    evidence = {
        "wish": float(bool(wish) and not was_soft),
        "must to wish": float(is_loosened and bool(wish)),
        "must to should": float(is_loosened and bool(should)),
        "may": float(bool(may) and not (was_soft or is_limited)),
        "must to may": float(is_loosened and is_allowed and not match.new_cues(Role.ONLY)),
        "must to new words": is_loosened * match.paraphrase * match.coverage,
    }
    soft = [*wish, *should, *match.new_cues(Role.MAY)]
    if firm and soft:
        return Sign(evidence, f"{firm[0].text} → {soft[0].text}".lower())
    if soft or firm:
        return Sign(evidence, f"{quoted((soft or firm)[0].text)} is {'new' if soft else 'gone'}")
    return Sign(evidence, "")
