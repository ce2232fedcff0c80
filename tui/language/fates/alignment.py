"""Shares out the words of a new text among the old statements that they may come from.

A hidden Markov model walks each new sentence. A word votes for the statements that have its like,
and the source changes more readily at a pause. So old statements compete for the new words, and a
paraphrase goes to the statement that its neighbours go to.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field

from ...model.progress import reported
from ...model.quick import dataclass
from ..arrays import np
from ..words.lexicon import Array
from .likeness import likeness
from .tokens import Sort, Tokens

_VOTE, _NEED_VOTE, _NO_SOURCE_VOTE = 4.0, 2.0, 0.6
_AWAY = 0.7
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

    @property
    def strength(self) -> float:
        """How much of the statement's own wording it has."""
        return float(self.likeness.max(axis=0) * self.share @ self.new.weights)


@dataclass(eq=False)
class Trace:
    old: Tokens
    links: list[Link] = field(default_factory=list)


def align(
    olds: Sequence[Tokens], news: Sequence[Tokens], sources: Sequence[Mapping[int, bool]]
) -> list[Trace]:
    """`sources` has each new sentence's candidates, and whether each is from the same heading."""
    traces = [Trace(old) for old in olds]
    tables = [
        {at: likeness(olds[at], new) for at in candidates if len(new) and len(olds[at])}
        for new, candidates in zip(reported("Aligning statements", news), sources, strict=True)
    ]
    # Words that no statement accounts for are likeliest to come from one that is found nowhere.
    found = [np.zeros(len(old), np.float32) for old in olds]
    for link, at in _links(olds, news, tables, sources, np.zeros(len(olds), np.float32)):
        found[at] = np.maximum(found[at], (link.likeness * link.share).max(axis=1))
    evidence = np.array([each @ old.weights for each, old in zip(found, olds, strict=True)])
    for link, at in _links(olds, news, tables, sources, np.exp(-evidence)):
        traces[at].links.append(link)
    return traces


def _links(
    olds: Sequence[Tokens],
    news: Sequence[Tokens],
    tables: list[dict[int, Array]],
    sources: Sequence[Mapping[int, bool]],
    need: Array,
) -> Iterator[tuple[Link, int]]:
    for sentence, (new, table) in enumerate(
        zip(reported("Aligning statements", news), tables, strict=True)
    ):
        if not table:
            continue
        best = np.array([_best(olds[at], alike) for at, alike in table.items()])
        unclaimed = (1 - best.max(axis=0) / 0.7).clip(0)
        votes = _VOTE * best**1.5 + _NEED_VOTE * np.outer(need[list(table)], unclaimed)
        # Most text stays under its heading, unless the headings were rewritten too.
        is_home = np.array([sources[sentence][at] for at in table])
        is_away = ~is_home & is_home.any()
        shares = _shares(np.asarray(votes * np.where(is_away, _AWAY, 1)[:, None], np.float32), new)
        ranked: Array = np.sort(np.vstack([best, np.zeros(len(new), np.float32)]), axis=0)
        is_name = np.array([token.sort in (Sort.CODE, Sort.NAME) for token in new.all])
        for row, (at, alike) in enumerate(table.items()):
            rivals = ranked[-1].copy()
            np.copyto(rivals, ranked[-2], where=best[row] == rivals)
            # An identifier that one statement alone has is that statement's, wherever it stands.
            share = np.maximum(shares[row], 0.5 * (is_name & (best[row] == 1) & (rivals < 1)))
            yield Link(sentence, new, alike, share, rivals), at


def _best(old: Tokens, alike: Array) -> Array:
    """Each new token's likeness to the statement. A filler is weak evidence for anything."""
    best: Array = (alike * np.where(old.weights > 0.1, 1, 0.5)[:, None]).max(axis=0)
    return best


def _shares(votes: Array, new: Tokens) -> Array:
    """Forward and backward. The last state is for words that come from no statement."""
    votes = np.vstack([votes, np.full(len(new), _NO_SOURCE_VOTE)]) * new.weights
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
