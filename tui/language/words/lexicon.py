"""Word vectors for English, Chinese and Italian, and a text as the vectors of its words.

This module loads numpy, so the others import it only when they are first used.
"""

import hashlib
from functools import cache, lru_cache
from itertools import count, islice

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..arrays import Array as Array
from ..arrays import halves, np
from ..arrays import trained as trained
from ..arrays import unit as unit
from ..arrays import unpacked as unpacked
from .pieces import is_han, pieces

#: The rest of a longer text adds little to what it is about.
MOST_WORDS = 200
_SHORTEST_STEM, _LONGEST_ENDING = 4, 4
_INFLECTION = lazy(r"(?<=[a-z]{3})(?:ing|ed|es|s|[aei]re|[aiu]t[aeio]|[aeio])$")
_STEM_ENDINGS = ("", "e", "o", "a", "y")


@dataclass(frozen=True, eq=False)
class Gist:
    words: tuple[str, ...]
    rows: tuple[bytes, ...]
    """Shared with every other text that has the word. A copy would take 6 kB a sentence."""
    weights: Array
    """How much each word says: about 1 for a rare one, and near 0 for the commonest."""

    @property
    def vectors(self) -> Array:
        """One of length 1 for each word."""
        return np.ndarray((len(self.rows), lexicon().width), np.float32, b"".join(self.rows))

    @property
    def total(self) -> Array:
        return self.weights @ self.vectors

    @property
    def direction(self) -> Array:
        return unit(self.total)

    def likeness(self, other: "Gist") -> Array:
        """A row for each of its words: 1 for the same word, about 0.6 or more for a synonym."""
        return self.vectors @ other.vectors.T


class Lexicon:
    def __init__(self) -> None:
        arrays = trained("words")
        self.rows = dict(zip(unpacked(arrays["words"]), count()))
        pairs = (line.split("/") for line in unpacked(arrays["opposites"]))
        self.opposites = {frozenset(map(_root, pair)) for pair in pairs}
        self._vectors = arrays["vectors"]
        self._weights = arrays["weights"].astype(np.float32)
        self.width = 2 * int(self._vectors.shape[1])

    def look_up(self, word: str) -> tuple[Array, float]:
        """A word that it doesn't know is like nothing but itself."""
        row = self.rows.get(word)
        if row is None and (row := self._stem_row(word)) is None:
            stem = word[:-1] if word.endswith("s") else word
            noise = np.frombuffer(hashlib.shake_128(stem.encode()).digest(self.width), np.int8)
            return unit(noise.astype(np.float32)), 0.7 if word[0].isdigit() else 1.0
        return unit(halves(self._vectors[row])), float(self._weights[row])

    def is_verb(self, word: str) -> bool:
        """Whether it is an English verb's plain form, going by its other forms."""
        stems = word, word.removesuffix("e"), word + word[-1]
        return any(stem + "ing" in self.rows or stem + "ed" in self.rows for stem in stems)

    def _stem_row(self, word: str) -> int | None:
        if word[0].isdigit() or is_han(word):
            return None
        shortest = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)
        stems = (word[:end] for end in range(len(word), shortest - 1, -1))
        forms = (stem + ending for stem in stems for ending in _STEM_ENDINGS)
        return next((self.rows[form] for form in forms if form in self.rows), None)


def are_opposite(first: str, second: str) -> bool:
    return frozenset((_root(first), _root(second))) in lexicon().opposites


@lru_cache(maxsize=20_000)
def _root(word: str) -> str:
    return _INFLECTION.sub("", word)


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def look_up(word: str) -> tuple[Array, float]:
    vector, weight = _as_bytes(word)
    return np.frombuffer(vector, np.float32), weight


@lru_cache(maxsize=20_000)
def _as_bytes(word: str) -> tuple[bytes, float]:
    """Bytes are joined many times faster than arrays."""
    vector, weight = lexicon().look_up(word)
    return vector.tobytes(), weight


@lru_cache(maxsize=20_000)
def is_verb(word: str) -> bool:
    return lexicon().is_verb(word)


@lru_cache(maxsize=512)
def gist(text: str) -> Gist:
    words = tuple(islice(pieces(text[: 20 * MOST_WORDS], lexicon().rows), MOST_WORDS))
    rows, weights = zip(*map(_as_bytes, words), strict=True) if words else ((), ())
    return Gist(words, rows, np.array(weights, np.float32))
