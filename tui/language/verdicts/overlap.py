"""How two texts overlap and where they differ, as figures for a model to weigh."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..arrays import np
from ..words.lexicon import Array, Gist, are_opposite, gist, lexicon
from ..words.pieces import HAN, pieces
from ..words.quantities import Quantity, quantities
from ..words.spelling import spelt_alike

#: Likenesses from the same word down to one of the same field.
_GRADES = np.array([0.98, 0.8, 0.65, 0.5, 0.38, 0.28], np.float32)
_LONGEST, _WIDEST_SLOT = 600, 3
_NAME = lazy(
    r"`[^`]+`|(?a:[\w-]+(?:[/_.][A-Za-z][\w-]*)+|(?<=[\w,] )[A-Z][\w+#]+|\b[A-Z]{2,}\b)"
    rf"|(?<=[{HAN}]) ?[A-Za-z]\w+"
)
_NEGATION = lazy(
    r"\b(?:not?|never|none|nothing|nobody|without|cannot|non|mai|niente|nessun\w?|senza)\b"
    r"|n['’]t\b|[不别勿没无禁]",
    re.IGNORECASE,
)
_ONLY = lazy(r"\b(?:only|alone|just|solo|soltanto|except|unless|tranne)\b|[只仅]", re.IGNORECASE)
_REPLACED = lazy(r"\b(?:instead of|rather than|invece di|anziché|avoid\w*|evita\w*)\b|避免")
_CLAUSE_END = lazy(r"[,;:.!?()](?!\S)|[，；：。！？（）—]")
_RUN = lazy(rf"[{HAN}]+|[^\W{HAN}]+")


@dataclass(frozen=True, eq=False)
class _Side:
    gist: Gist
    amounts: list[Quantity]
    names: frozenset[str]
    letters: frozenset[str]
    lowered: str
    denied: Array
    """For each word, 1 if a negation before it in its clause bears on it."""


@lru_cache(maxsize=1024)
def _side(text: str) -> _Side:
    text = text[:_LONGEST]
    names = frozenset(name.strip("` ").lower() for name in _NAME.findall(text))
    return _Side(gist(text), quantities(text), names, _letters(text), text.lower(), _denied(text))


def _denied(text: str) -> Array:
    known, denied = lexicon().rows, [0]
    for clause in _CLAUSE_END.split(text):
        found = _NEGATION.search(clause) or _REPLACED.search(clause.lower())
        whole = len([*pieces(clause, known)])
        before = len([*pieces(clause[: found.start()], known)]) if found else whole
        denied += [0] * before + [1] * (whole - before)
    return np.resize(np.array(denied[1:] or denied, np.float32), len(gist(text).words))


def _letters(text: str) -> frozenset[str]:
    """Runs of four letters, and of one or two Han characters: alike across inflections."""
    found: set[str] = set()
    for run in _RUN.findall(text.lower()):
        if run[0] >= "\u3040":
            found.update(run, (run[at : at + 2] for at in range(len(run) - 1)))
        else:
            found.update(_fours(run))
    return frozenset(found)


@lru_cache(maxsize=20_000)
def _fours(word: str) -> tuple[str, ...]:
    return tuple(f" {word} "[at : at + 4] for at in range(max(len(word) - 1, 1)))


def _covered(best: Array, weights: Array) -> list[float]:
    """How much of a text is found in another. `best` is each word's closest likeness there."""
    reached = weights @ (best[:, None] >= _GRADES)
    total = float(weights.sum()) + 1e-6
    strongest = [*sorted((best * weights).tolist(), reverse=True)[:3], 0, 0, 0][:3]
    missing = np.log1p(total - reached[2::2])
    shares, amounts = (reached / total).tolist(), np.log1p(reached[::2]).tolist()
    return [*shares, *amounts, *missing.tolist(), *strongest, np.log1p(total)]


def overlaps(note: str, others: Sequence[str]) -> Array:
    """A row for each of the others. The first figure is the likeness of the two as wholes."""
    new, olds = _side(note), list(map(_side, others))
    spellings = _spellings(new.gist, [old.gist for old in olds])
    return np.array([_figures(new, *each) for each in zip(olds, spellings, strict=True)])


def overlap(note: str, other: str) -> Array:
    row: Array = overlaps(note, [other])[0]
    return row


def _figures(new: _Side, old: _Side, spelling: Array) -> Array:
    likeness = np.maximum(new.gist.likeness(old.gist), spelling)
    ours, theirs = likeness.max(1, initial=0), likeness.max(0, initial=0)
    shared = len(new.letters & old.letters)
    figures = [
        float(new.gist.direction @ old.gist.direction),
        *_covered(ours, new.gist.weights),
        *_covered(theirs, old.gist.weights),
        shared / (len(new.letters) + 1),
        shared / (len(old.letters) + 1),
        *_exchanges(new.gist, old.gist, likeness, ours < _GRADES[0], theirs < _GRADES[0]),
        *_amounts(new.amounts, old.amounts),
        *_names(new, old),
        *_denials(new, old, likeness),
        *_slots(new.gist, old.gist, likeness),
    ]
    for marker in (_NEGATION, _ONLY):
        has = [_has(marker, side.lowered) for side in (new, old)]
        figures += [has[0] and has[1], has[0] > has[1], has[0] < has[1]]
    return np.array(figures, np.float32)


@lru_cache(maxsize=2048)
def _has(marker: re.Pattern[str], text: str) -> bool:
    return bool(marker.search(text))


def _spellings(new: Gist, olds: Sequence[Gist]) -> list[Array]:
    """For all at once, which is quicker. Two figures that begin alike are no nearer for it."""
    words = [word for old in olds for word in old.words]
    alike = np.zeros((len(new.words), len(words)), np.float32)
    if alike.size:
        is_word = np.array([not word[0].isdigit() for word in new.words])[:, None]
        alike = spelt_alike(new.words, words) * is_word
    edges = accumulate((len(old.words) for old in olds), initial=0)
    return [alike[:, start:end] for start, end in pairwise(edges)]


def _exchanges(new: Gist, old: Gist, likeness: Array, added: Array, gone: Array) -> list[float]:
    """Among the words that only one of the two has: synonyms, rivals and opposites."""
    rows, columns = np.flatnonzero(added), np.flatnonzero(gone)
    among = likeness[rows][:, columns]
    near = np.argwhere(among > 0.15).tolist()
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


def _denials(new: _Side, old: _Side, likeness: Array) -> list[float]:
    """How much of what one says the other denies, and how much both deny."""
    alike = (likeness >= _GRADES[2]) * np.sqrt(np.outer(new.gist.weights, old.gist.weights))
    sides = [(new.denied, 1 - old.denied), (1 - new.denied, old.denied), (new.denied, old.denied)]
    amounts = [float(ours @ alike @ theirs) for ours, theirs in sides]
    return [*np.log1p(amounts), (amounts[0] + amounts[1]) / (float(alike.sum()) + 1e-6)]


def _slots(new: Gist, old: Gist, likeness: Array) -> list[float]:
    """Where the two have one frame with other words in it: how unlike they are, and how early."""
    steps = Indel.opcodes(new.words, old.words)
    same = [
        (0, 0, 0, 0),
        *((s.src_start, s.src_end, s.dest_start, s.dest_end) for s in steps if s.tag == "equal"),
    ]
    same.append((len(new.words), 0, len(old.words), 0))
    frame, unlike, place = Indel.normalized_similarity(new.words, old.words), 0.0, 0.0
    for (_, start, _, old_start), (end, _, old_end, _) in pairwise(same):
        if 0 < end - start <= _WIDEST_SLOT and 0 < old_end - old_start <= _WIDEST_SLOT:
            weight = min(new.weights[start:end].max(), old.weights[old_start:old_end].max())
            gap = weight * (1 - likeness[start:end, old_start:old_end].max())
            unlike, place = max((unlike, place), (float(gap), end / len(new.words)))
    return [frame, unlike, frame * unlike, frame * unlike * place]
