"""How two texts overlap and where they differ, as figures for a model to weigh."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .lexicon import Array, Gist, are_opposite, gist
from .pieces import HAN
from .quantities import Quantity, quantities

#: Likenesses from the same word down to one of the same field.
_GRADES = np.array([0.98, 0.8, 0.65, 0.5, 0.38, 0.28], np.float32)
_LONGEST = 600
_NAME = re.compile(
    r"`[^`]+`|(?a:[\w-]+(?:[/_.][A-Za-z][\w-]*)+|(?<=[\w,] )[A-Z][\w+#]+|\b[A-Z]{2,}\b)"
    rf"|(?<=[{HAN}]) ?[A-Za-z]\w+"
)
_NEGATION = re.compile(
    r"\b(?:not?|never|none|nothing|nobody|without|cannot|non|mai|niente|nessun\w?|senza)\b"
    r"|n['’]t\b|[不别勿没无禁]",
    re.IGNORECASE,
)
_ONLY = re.compile(
    r"\b(?:only|alone|just|solo|soltanto|except|unless|tranne)\b|[只仅]", re.IGNORECASE
)
_RUN = re.compile(rf"[{HAN}]+|[^\W{HAN}]+")


@dataclass(frozen=True, eq=False)
class _Side:
    gist: Gist
    amounts: list[Quantity]
    names: frozenset[str]
    letters: frozenset[str]
    lowered: str


@lru_cache(maxsize=512)
def _side(text: str) -> _Side:
    text = text[:_LONGEST]
    names = frozenset(name.strip("` ").lower() for name in _NAME.findall(text))
    return _Side(gist(text), quantities(text), names, letters(text), text.lower())


def letters(text: str) -> frozenset[str]:
    """Runs of four letters, and of one or two Han characters: alike across inflections."""
    found: set[str] = set()
    for run in _RUN.findall(text.lower()):
        if run[0] >= "\u3040":
            found.update(run, (run[at : at + 2] for at in range(len(run) - 1)))
        else:
            found.update(f" {run} "[at : at + 4] for at in range(max(len(run) - 1, 1)))
    return frozenset(found)


def covered(best: Array, weights: Array) -> list[float]:
    """How much of a text is found in another. `best` is each word's closest likeness there."""
    reached = weights @ (best[:, None] >= _GRADES)
    total = float(weights.sum()) + 1e-6
    strongest = [*sorted(best * weights, reverse=True)[:3], 0, 0, 0][:3]
    missing = np.log1p(total - reached[[2, 4]])
    return [*reached / total, *np.log1p(reached[[0, 2, 4]]), *missing, *strongest, np.log1p(total)]


def overlap(note: str, other: str) -> Array:
    """The first figure is the likeness of the two as wholes."""
    new, old = _side(note), _side(other)
    likeness = new.gist.likeness(old.gist)
    ours, theirs = likeness.max(1, initial=0), likeness.max(0, initial=0)
    shared = len(new.letters & old.letters)
    figures = [
        float(new.gist.direction @ old.gist.direction),
        *covered(ours, new.gist.weights),
        *covered(theirs, old.gist.weights),
        shared / (len(new.letters) + 1),
        shared / (len(old.letters) + 1),
        *_exchanges(new.gist, old.gist, likeness, ours < _GRADES[0], theirs < _GRADES[0]),
        *_amounts(new.amounts, old.amounts),
        *_names(new, old),
    ]
    for marker in (_NEGATION, _ONLY):
        has = [bool(marker.search(side.lowered)) for side in (new, old)]
        figures += [has[0] and has[1], has[0] > has[1], has[0] < has[1]]
    return np.array(figures, np.float32)


def _exchanges(new: Gist, old: Gist, likeness: Array, added: Array, gone: Array) -> list[float]:
    """Among the words that only one of the two has: synonyms, rivals and opposites."""
    rows, columns = np.flatnonzero(added), np.flatnonzero(gone)
    among = likeness[np.ix_(rows, columns)]
    near = zip(*np.nonzero(among > 0.15), strict=True)
    opposed = any(are_opposite(new.words[rows[a]], old.words[columns[b]]) for a, b in near)
    weighed = among * np.sqrt(np.outer(new.weights[rows], old.weights[columns]))
    rests = [side.weights[own] @ side.vectors[own] for side, own in ((new, rows), (old, columns))]
    lengths = float(np.linalg.norm(rests[0]) * np.linalg.norm(rests[1])) + 1e-6
    return [opposed, float(weighed.max(initial=0)), float(rests[0] @ rests[1]) / lengths]


def _amounts(new: list[Quantity], old: list[Quantity]) -> list[float]:
    added = [amount for amount in new if not any(map(amount.matches, old))]
    gone = [amount for amount in old if not any(map(amount.matches, new))]
    rivals = {amount.unit for amount in added} & {amount.unit for amount in gone}
    differences = [bool(added), bool(gone), bool(added and gone), bool(rivals), any(rivals)]
    return [min(len(old) - len(gone), 2), bool(old) and not gone, *differences]


def _names(new: _Side, old: _Side) -> list[float]:
    added = any(name not in old.lowered for name in new.names)
    gone = any(name not in new.lowered for name in old.names)
    return [any(name in new.lowered for name in old.names), added, gone, added and gone]
