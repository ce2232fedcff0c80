"""How near texts are to each other: in meaning, once what all share is taken out, and in words."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from . import sentence_model
from .cells import Cells
from .lexicon import Array, gist, trained, unit
from .terms import Index, terms

#: How many entries each codex of the corpus has.
_SIZE_IN_TRAINING = 14
_LONGEST = 4000


@lru_cache(maxsize=30_000)
def _direction(text: str) -> Array:
    return gist(text).direction


class _Space:
    def __init__(self, vectors: Array) -> None:
        # A project's own words are in every text. The mean of a few is mostly the texts themselves.
        self._shared = vectors.mean(0) * np.float32(min(len(vectors) / (len(vectors) + 4), 0.9))
        self.vectors = self.placed(vectors)

    def placed(self, vectors: Array) -> Array:
        return unit(vectors - self._shared)


class Nearness:
    """There must be at least one text."""

    def __init__(self, texts: Sequence[str], *, with_model: bool) -> None:
        self._texts = [text[:_LONGEST] for text in texts]
        self._model = sentence_model.chosen() if with_model else None
        self._spaces = [_Space(vectors) for vectors in self._read(self._texts)]
        self._cells = Cells(self._spaces[0].vectors)
        self._index = Index([terms(text) for text in self._texts])

    def figures(self, number: int, others: Sequence[int]) -> Array:
        """A row for each of the others."""
        vectors = [space.vectors[number] for space in self._spaces]
        return self._figures(vectors, self._index.vector_of(number), others)

    def chances(self, figures: Array) -> list[float]:
        """That two texts are on one subject. Among many, more are near by chance."""
        weights = trained("subjects-with-model" if self._model else "subjects")
        crowding = math.log(max(len(self._texts) / _SIZE_IN_TRAINING, 1))
        logits = figures @ weights["of_figures"] + weights["bias"] - crowding / 2
        return [float(chance) for chance in 1 / (1 + np.exp(-logits))]

    def around(self, text: int | str, most: int) -> list[tuple[float, int]]:
        """The nearest to one of its texts, or to another."""
        if isinstance(text, int):
            vectors = [space.vectors[text] for space in self._spaces]
            words = self._index.vector_of(text)
        else:
            read = zip(self._spaces, self._read([text[:_LONGEST]]), strict=True)
            vectors = [space.placed(own[0]) for space, own in read]
            words = self._index.vector(terms(text[:_LONGEST]))
        near = self._cells.nearest(vectors[0], 2 * most + 1), self._index.sharing(words, 2 * most)
        others = sorted({*near[0], *near[1]} - {text})
        scored = zip(self.chances(self._figures(vectors, words, others)), others, strict=True)
        return sorted(scored, key=lambda pair: -pair[0])[:most]

    def _read(self, texts: Sequence[str]) -> list[Array]:
        own = np.array([_direction(text) for text in texts])
        return [own, np.array(self._model.embed(texts))] if self._model else [own]

    def _figures(
        self, vectors: Sequence[Array], words: dict[str, float], others: Sequence[int]
    ) -> Array:
        pairs = zip(self._spaces, vectors, strict=True)
        meanings = [space.vectors[list(others)] @ vector for space, vector in pairs]
        shared = [math.sqrt(self._index.share(words, other)) for other in others]
        return np.column_stack([*meanings, shared]).astype(np.float32)
