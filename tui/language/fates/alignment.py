"""Shares out the words of a new text among the old statements that they may come from.

A hidden Markov model walks each new sentence. A word votes for the statements that have its like,
and the source changes more readily at a pause. So old statements compete for the new words, and a
paraphrase goes to the statement that its neighbours go to.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from ..lexicon import Array
from ..pieces import is_han
from .likeness import likeness
from .tokens import Tokens

#: Up to this many statements, each is tried for every sentence.
_FEW = 16
_CANDIDATES = 8
#: A word that more statements have than this is no help in finding one.
_MOST_POSTINGS = 60
_VOTE, _NO_SOURCE_VOTE = 4.0, 0.6
_SWITCH, _SWITCH_AT_A_PAUSE = 0.02, 0.8


@dataclass(frozen=True, eq=False)
class Link:
    """An old statement and a new sentence that may carry some of it."""

    sentence: int
    new: Tokens
    likeness: Array
    share: Array
    """For each new token, the chance that it comes from this statement."""
    rivals: Array
    """For each new token, its best likeness in any other statement."""


@dataclass(eq=False)
class Trace:
    old: Tokens
    links: list[Link] = field(default_factory=list)


class Index:
    """Finds the texts that share the rarest words with another, without trying each."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        self._count = len(texts)
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            for term in _terms(text):
                self._postings[term].append(number)

    def nearest(self, text: Tokens, most: int) -> list[int]:
        scores: dict[int, float] = Counter()
        for term in _terms(text):
            postings = self._postings.get(term, [])
            if len(postings) <= _MOST_POSTINGS:
                for number in postings:
                    scores[number] += log(1 + self._count / len(postings))
        return sorted(scores, key=lambda number: (-scores[number], number))[:most]


def _terms(text: Tokens) -> Iterable[str]:
    words = [key for key, weight in zip(text.keys, text.weights, strict=True) if weight > 0.2]
    stems = (part for word in words for part in (word if is_han(word) else [word[:5]]))
    pairs = map(" ".join, zip(words, words[1:], strict=False))
    return dict.fromkeys([*words, *stems, *pairs])


def align(olds: Sequence[Tokens], news: Sequence[Tokens]) -> list[Trace]:
    traces = [Trace(old) for old in olds]
    index = Index(olds)
    tables: list[dict[int, Array]] = []
    last = 0
    for new in news:
        sources: Iterable[int] = range(len(olds))
        if len(olds) > _FEW:
            nearest = index.nearest(new, _CANDIDATES + len(new) // 6)
            last = nearest[0] if nearest else last
            sources = sorted({*nearest, *range(max(last - 1, 0), min(last + 3, len(olds)))})
        tables.append({at: likeness(olds[at], new) for at in sources if len(new) and len(olds[at])})
    for sentence, (new, table) in enumerate(zip(news, tables, strict=True)):
        if table:
            best = np.array([_best(olds[at], alike) for at, alike in table.items()])
            shares = _shares(best, new)
            for row, (at, alike) in enumerate(table.items()):
                rivals = np.delete(best, row, axis=0).max(axis=0, initial=0)
                traces[at].links.append(Link(sentence, new, alike, shares[row], rivals))
    return traces


def _best(old: Tokens, alike: Array) -> Array:
    """Each new token's likeness to the statement. A filler is weak evidence for anything."""
    best: Array = (alike * np.where(old.weights > 0.1, 1, 0.5)[:, None]).max(axis=0)
    return best


def _shares(best: Array, new: Tokens) -> Array:
    """Forward and backward. The last state is for words that come from no statement."""
    votes = np.vstack([_VOTE * best**1.5, np.full(len(new), _NO_SOURCE_VOTE)]) * new.weights
    emitted = np.exp(votes).T
    switches = _SWITCH + _SWITCH_AT_A_PAUSE * new.pauses**2
    forward, backward = emitted.copy(), np.ones_like(emitted)
    forward[0] /= forward[0].sum()
    for at in range(1, len(new)):
        forward[at] *= (1 - switches[at]) * forward[at - 1] + switches[at] / len(votes)
        forward[at] /= forward[at].sum()
    for at in range(len(new) - 1, 0, -1):
        ahead = backward[at] * emitted[at]
        backward[at - 1] = (1 - switches[at]) * ahead / ahead.sum() + switches[at] / len(votes)
    both = forward * backward
    shares: Array = (both / both.sum(axis=1, keepdims=True)).T[:-1].astype(np.float32)
    return shares
