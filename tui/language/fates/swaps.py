"""Signs that two values changed places, within a statement or between neighbours.

Each value has words near it. After a swap, it is nearer to the other's words than to its own.
"""

from collections.abc import Iterator, Sequence

from numpy.typing import NDArray

from ...model.progress import reported
from ...model.quick import dataclass
from ..arrays import np
from ..words.lexicon import Array
from .alignment import Trace
from .match import OWN, Sign
from .tokens import Sort, Tokens, joined

#: How many statements apart: any two, and two with values that one new sentence joins.
_NEIGHBOURS, _FARTHEST = 2, 8
_MOST_ANCHORS, _MOST_CARRIERS = 40, 6
#: What the two have in common. The more it is, the likelier that they can be confused.
_KINDS = ("quantities", "names", "like words", "words in like places", "words")


@dataclass(frozen=True, slots=True)
class _Swap:
    kind: str
    pull: float
    """How much of the evidence about their neighbours speaks for it, up to 1."""
    crossing: float
    """How surely each of the two took a neighbour from the other, up to 1."""
    why: str


def swapped(traces: Sequence[Trace]) -> list[Sign]:
    """One for each trace."""
    found: list[list[_Swap]] = [[] for _ in traces]
    sentences = [{link.sentence for link in t.links if link.share.max() >= OWN} for t in traces]
    has_value = [any(token.is_value for token in trace.old.all) for trace in traces]
    for first in reported("Looking for swapped values", range(len(traces))):
        for second in range(first, min(first + _FARTHEST + 1, len(traces))):
            is_near = second - first <= _NEIGHBOURS
            is_joined = (
                has_value[first] and has_value[second] and sentences[first] & sentences[second]
            )
            carriers = sorted(sentences[first] | sentences[second])[:_MOST_CARRIERS]
            if carriers and (is_near or is_joined) and traces[first].links and traces[second].links:
                pair = sorted({first, second})
                swaps = list(_swaps([traces[at] for at in pair], carriers))
                for at in pair:
                    found[at] += swaps
    return [_sign(swaps) for swaps in found]


def _sign(swaps: list[_Swap]) -> Sign:
    evidence = {}
    for kind in _KINDS:
        alike = [swap for swap in swaps if swap.kind == kind]
        evidence[kind] = max((swap.pull for swap in alike), default=0)
        evidence[f"{kind} crossed"] = max((swap.pull * swap.crossing for swap in alike), default=0)
    ranked = ((s.pull * (1 + s.crossing) / (2 + _KINDS.index(s.kind)), s.why) for s in swaps)
    return Sign(evidence, max(ranked, default=(0, ""))[1])


def _swaps(traces: list[Trace], carriers: list[int]) -> Iterator[_Swap]:
    news = {link.sentence: link.new for trace in traces for link in trace.links}
    old, new = joined([trace.old for trace in traces]), joined([news[at] for at in carriers])
    alike = np.vstack([_likeness(trace, {at: news[at] for at in carriers}) for trace in traces])
    partners, best = alike.argmax(axis=1), alike.max(axis=1)
    # A word that either side has twice says nothing about which value it goes with.
    is_single = (alike >= 0.97 * best[:, None]).sum(axis=1) == 1
    is_single &= (alike[:, partners] >= 0.97 * best).sum(axis=0) == 1
    is_full = (old.weights > 0.1) & (new.weights[partners] > 0.1)
    anchors = np.flatnonzero(is_single & (best > np.where(is_full, 0.55, 0.95)))[:_MOST_ANCHORS]
    trust = best[anchors] * np.where(is_full[anchors], 1, 0.3)
    was, now = _nearness(old, anchors), _nearness(new, partners[anchors])
    # By each two anchors and a third: whether the third leans to the same one of them as before.
    leaning = was[:, None] - was
    apart = 1 - np.eye(len(anchors))
    against = -leaning * (now[:, None] - now) * trust * apart[:, None] * apart
    pull = against.sum(axis=2) / (np.abs(against).sum(axis=2) + 0.1)
    taken = (against * (leaning > 0)).sum(axis=2)
    crossing = np.tanh(8 * np.minimum(taken, taken.T).clip(0))
    is_sure = is_full & (old.weights > 0.3) & (best > 0.65)
    sorts = [Sort.WORD if token.sort is Sort.NAME else token.sort for token in old.all]
    for a, b in np.argwhere(np.triu(pull > 0.05)):
        x, y = int(anchors[a]), int(anchors[b])
        is_across = len(traces) == 1 or x < len(traces[0].old) <= y
        if is_across and is_sure[x] and is_sure[y] and sorts[x] == sorts[y]:
            why = f"{old.all[x].text} ↔ {old.all[y].text}"
            yield _Swap(_kind(old, x, y), float(pull[a, b]), float(crossing[a, b]), why)


def _likeness(trace: Trace, news: dict[int, Tokens]) -> Array:
    """Of two equal words in the new text, a statement's own is the more alike."""
    links = {link.sentence: link.likeness * (0.9 + 0.1 * link.share) for link in trace.links}
    none = (np.zeros((len(trace.old), len(new)), np.float32) for new in news.values())
    return np.hstack([links.get(at, zeros) for at, zeros in zip(news, none, strict=True)])


def _nearness(text: Tokens, tokens: NDArray[np.intp]) -> Array:
    places = np.cumsum(0.25 * (text.weights > 0.1) + 4 * text.pauses**1.5)[tokens]
    return np.asarray(np.exp(-np.abs(places[:, None] - places) / 1.5))


def _kind(old: Tokens, x: int, y: int) -> str:
    first, second = old.all[x], old.all[y]
    if first.is_value and second.is_value and first.sort is second.sort:
        return "quantities" if first.sort is Sort.QUANTITY else "names"
    if not old.pauses[x + 1 : y + 1].any():
        return "words"
    if first.sort is second.sort and old.vectors[x] @ old.vectors[y] > 0.3:
        return "like words"
    keys = ["", *old.keys, ""]
    is_parallel = keys[x] == keys[y] or keys[x + 2] == keys[y + 2]
    return "words in like places" if is_parallel else "words"
