"""Signs that a statement is gone, or that a condition of it is."""

from collections.abc import Iterator

from ..arrays import np
from .cues import CIRCUMSTANCE, Cue
from .match import Match, Sign, mean, quoted
from .phrases import BOUND, NEGATION, Role
from .tokens import Token, Tokens

_LIMITS = {
    "exception": Role.EXCEPT,
    "if": Role.IF,
    "when": Role.WHEN,
    "only": Role.ONLY,
    "bound": BOUND,
    "scope": Role.SCOPE | Role.BEFORE | Role.AFTER,
}
_CONDITIONS = Role.EXCEPT | Role.IF | Role.WHEN | Role.ONLY | BOUND
_LONGEST_PHRASE, _LONGEST_SCOPE = 12, 5


def dropped(match: Match) -> Sign:
    old = match.old
    own = match.likeness.max(axis=0, initial=0)
    is_exact = (own == 1) & (match.rivals < 1) & [token.is_value for token in match.new.all]
    lead = np.maximum(own - match.rivals, is_exact)
    exclusive = float((lead * match.new.weights * match.own).sum())
    evidence = {
        "missing": 1 - mean(match.carried, old.weights),
        "missing nearby": 1 - match.coverage,
        "nothing of its own": float(np.exp(-exclusive)),
        "little of its own": float(np.exp(-3 * exclusive / max(old.weights.sum(), 0.5))),
        "no part": float(np.exp(-(match.share * match.new.weights).sum() / 1.5)),
        "no paraphrase": 1 - match.paraphrase,
    }
    return Sign(evidence, "")


def condition_dropped(match: Match) -> Sign:
    old = match.old
    missing = old.weights * (1 - match.present / 0.7).clip(0, 1)
    evidence = dict.fromkeys([*_LIMITS, "opening"], 0.0)
    whys = {}
    for name, cue, phrase in _limits(old):
        rest = old.weights.copy()
        rest[phrase] = 0
        gone = float(missing[phrase].sum() / max(old.weights[phrase].sum(), 0.6))
        strength = gone**2 * min(1.5 * mean(match.present, rest), 1) * (1 - match.paraphrase / 2)
        strength *= 0.5 if match.new_cues(cue.role & _CONDITIONS) else 1
        evidence[name] = max(evidence[name], strength)
        if min(phrase.start, old.at(cue.start)) == 0:
            evidence["opening"] = max(evidence["opening"], strength)
        start = min(cue.start, old.all[phrase.start].start)
        said = old.text[start : max(cue.end, old.all[phrase.stop - 1].end)]
        whys[said] = strength * (0.6 if name == "scope" else 1)
    gap, weight = _longest_gap(match)
    is_reason = any(old.at(cue.start) < gap.stop for cue in old.marked(Role.BECAUSE))
    unmet = float(np.tanh(max(weight - match.fresh.sum(), 0) / 2)) * (0.5 if is_reason else 1)
    is_unlimited = not match.new_cues(_CONDITIONS | NEGATION)
    plainly = (1 - match.paraphrase) * is_unlimited
    outside = old.weights.copy()
    outside[gap] = 0
    alone = mean(match.present, outside) ** 2 * (1 - match.paraphrase) * min(weight, 1)
    circumstance = _lost_circumstance(match)
    evidence |= {
        "gap": unmet * min(2 * match.coverage, 1),
        "only gap": alone * unmet,
        "first words": alone * bool(old.weights[: gap.start].sum() < 0.3),
        "last words": alone * bool(old.weights[gap.stop :].sum() < 0.3) * unmet,
        "circumstance": bool(circumstance) * match.coverage * (1 - match.paraphrase),
        "quantity": alone * any(map(_is_figure, old.all[gap])),
        "no paraphrase": 1 - match.paraphrase,
        "no limit left": plainly * bool(old.marked(_CONDITIONS)),
        "no exception left": plainly * bool(old.marked(Role.EXCEPT)),
        "no only left": plainly * bool(old.marked(Role.ONLY)),
    }
    whys |= {cue.text: 0.1 for cue in old.marked(_CONDITIONS) if is_unlimited}
    if circumstance:
        whys.setdefault(circumstance, 0.2)
    whys.setdefault(old.quote(gap.start, gap.stop - 1), 0.3 * min(weight, 1.5))
    return Sign(evidence, f"lost {quoted(max(whys, key=whys.__getitem__))}")


def _is_figure(token: Token) -> bool:
    return token.quantity is not None and token.quantity.is_sure and token.quantity.figure != 1


def _lost_circumstance(match: Match) -> str:
    for found in CIRCUMSTANCE.finditer(match.old.text):
        first, last = match.old.at(found.start()), match.old.at(found.end() - 1)
        if match.present[first : last + 1].max(initial=0) < 0.55:
            return found[0]
    return ""


def _limits(old: Tokens) -> Iterator[tuple[str, Cue, slice]]:
    for name, role in _LIMITS.items():
        for cue in old.marked(role):
            if old.weights[phrase := _phrase(old, cue)].sum() > 0.3:
                yield name, cue, phrase


def _phrase(old: Tokens, cue: Cue) -> slice:
    """The tokens that a cue governs: to the end of its clause, or from the start in Chinese."""
    if cue.role & Role.ENDS_PHRASE:
        stop = old.at(cue.start)
        opening = int(np.searchsorted(old.clauses, old.clauses[max(stop - 1, 0)]))
        return slice(max(opening, stop - _LONGEST_PHRASE), stop)
    start = stop = old.at(cue.end)
    closers = Role.BECAUSE | Role.ENDS_PHRASE
    if not cue.role & (Role.IF | Role.WHEN | Role.EXCEPT):
        closers |= Role.MUST | Role.MAY
    ends = {old.at(other.start) for other in old.marked(closers) if other.start > cue.end}
    end = min(len(old), start + (_LONGEST_SCOPE if cue.role & Role.SCOPE else _LONGEST_PHRASE))
    while stop < end and stop not in ends and old.clauses[stop] == old.clauses[start]:
        stop += 1
    return slice(start, stop)


def _longest_gap(match: Match) -> tuple[slice, float]:
    """The weightiest run of missing tokens, and its weight."""
    best, first, weight = (slice(0, 1), 0.0), 0, 0.0
    for at in map(int, np.flatnonzero(match.old.weights > 0.2)):
        if match.present[at] > 0.45:
            weight = 0.0
        else:
            first, weight = first if weight else at, weight + float(match.old.weights[at])
            best = max(best, (slice(first, at + 1), weight), key=lambda gap: gap[1])
    return best
