"""Signs that two values changed places, within a statement or between neighbours.

Each value has words near it. After a swap, it is nearer to the other value's words than to its own.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..lexicon import Array, are_opposite
from .alignment import Link, Trace
from .match import OWN, Sign
from .tokens import Sort, Token, Tokens, joined

_NEIGHBOURS = 3
_MOST_VALUES = 16
_KINDS = ("values", "names", "words")


def swapped(traces: Sequence[Trace]) -> list[Sign]:
    """One for each trace."""
    evidence = [dict.fromkeys([*_KINDS, *(f"{k} crossed" for k in _KINDS)], 0.0) for _ in traces]
    whys = [(0.0, "two values changed places")] * len(traces)
    for first in range(len(traces)):
        for second in range(first, min(first + _NEIGHBOURS + 1, len(traces))):
            pair = sorted({first, second})
            for kind, strength, crossed, why in _swaps([traces[at] for at in pair]):
                for at in pair:
                    evidence[at][kind] = max(evidence[at][kind], strength)
                    evidence[at][f"{kind} crossed"] = max(evidence[at][f"{kind} crossed"], crossed)
                    whys[at] = max(whys[at], ((strength + crossed) / (1 + (kind == "words")), why))
    return [Sign(found, why) for found, (_, why) in zip(evidence, whys, strict=True)]


def _swaps(traces: list[Trace]) -> list[tuple[str, float, float, str]]:
    by_sentence: list[dict[int, Link]] = [{k.sentence: k for k in t.links} for t in traces]
    used = {k.sentence: k.new for t in traces for k in t.links if k.share.max() >= OWN}
    if not used:
        return []
    order = sorted(used)
    old, new = joined([t.old for t in traces]), joined([used[at] for at in order])
    alike = np.block(
        [
            [
                links[at].likeness if at in links else np.zeros((len(trace.old), len(used[at])))
                for at in order
            ]
            for trace, links in zip(traces, by_sentence, strict=True)
        ]
    )
    share = np.concatenate(
        [sum(links[at].share for links in by_sentence if at in links) for at in order]
    )
    alike = alike * (0.8 + 0.2 * share.clip(0, 1)) * (new.weights > 0.1)
    partners, best = alike.argmax(axis=1), alike.max(axis=1)
    # A word that either side has twice says nothing about which value it goes with.
    is_single = ((alike >= 0.97 * best[:, None]).sum(axis=1) == 1) & (
        (alike[:, partners] >= 0.97 * best).sum(axis=0) == 1
    )
    anchors = np.flatnonzero(is_single & (best > 0.55) & (old.weights > 0.1))[: 4 * _MOST_VALUES]
    if len(anchors) < 3:
        return []
    was, now = _nearness(old, anchors), _nearness(new, partners[anchors])
    border = len(traces[0].old)
    found = []
    for a, b in combinations(range(len(anchors)), 2):
        x, y = int(anchors[a]), int(anchors[b])
        if len(traces) > 1 and not x < border <= y:
            continue
        if kind := _shared_kind(old, x, y):
            others = np.delete(np.arange(len(anchors)), [a, b])
            pull, push = (was[a] - was[b])[others], (now[a] - now[b])[others]
            agreement = pull * push * best[anchors[others]]
            strength = float(-agreement.sum() / (np.abs(agreement).sum() + 0.1))
            is_reversed = partners[x] > partners[y]
            between = [
                (x < anchors[o] < y)
                == (
                    min(partners[x], partners[y])
                    < partners[anchors[o]]
                    < max(partners[x], partners[y])
                )
                for o in others
            ]
            both = min(-agreement[pull > 0].sum(), -agreement[pull < 0].sum())
            crossed = float(np.tanh(5 * max(both, 0)))
            if strength > 0:
                found.append((kind, strength, crossed, f"{old.all[x].text} ↔ {old.all[y].text}"))
    return found


def _nearness(text: Tokens, tokens: Array) -> Array:
    places = np.cumsum(0.25 * (text.weights > 0.1) + 3 * text.pauses)[tokens]
    return np.asarray(np.exp(-np.abs(places[:, None] - places) / 1.5))


def _shared_kind(old: Tokens, x: int, y: int) -> str:
    first, second = old.all[x], old.all[y]
    if first.quantity and second.quantity:
        return (
            "values"
            if first.is_value and second.is_value and _are_comparable(first, second)
            else ""
        )
    if first.sort is second.sort is not Sort.WORD:
        return "names"
    is_like = old.vectors[x] @ old.vectors[y] > 0.3 or are_opposite(first.key, second.key)
    return "words" if is_like else ""


def _are_comparable(first: Token, second: Token) -> bool:
    return True
