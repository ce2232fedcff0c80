"""How near texts are to each other: in meaning, once what all share is taken out, and in words."""

import math
from collections.abc import Sequence
from functools import lru_cache

from ...model.progress import paced, pulse
from ..arrays import np
from ..words.lexicon import Array, gist, lexicon, trained, unit
from ..words.terms import Index, terms
from .cells import Cells, batches
from .subjects import Described

#: How many entries each codex of the corpus has.
_SIZE_IN_TRAINING = 14
#: What a word of the title counts for, besides counting as part of the text.
_TITLE_BONUS = 0.25


@lru_cache(maxsize=30_000)
def _direction(text: str, title: str) -> Array:
    if not title:
        return gist(text).direction
    return unit(gist(text).total + _TITLE_BONUS * gist(title).total)


class Nearness:
    """There must be at least one text."""

    def __init__(self, texts: Sequence[Described]) -> None:
        vectors = np.empty((len(texts), lexicon().width), np.float32)
        for number, text in enumerate(paced(texts)):
            vectors[number] = _direction(text.text, text.title)
        # A project's own words are in every text. The mean of a few is mostly the texts themselves.
        self._shared = vectors.mean(0) * np.float32(min(len(texts) / (len(texts) + 4), 0.9))
        for rows in batches(vectors):
            rows[:] = unit(rows - self._shared)
        self._vectors = vectors
        self._cells = Cells(self._vectors)
        self._index = Index([terms(text.text) for text in paced(texts)])

    def figures(self, number: int, others: Sequence[int]) -> Array:
        """A row for each of the others."""
        return self._figures(self._vectors[number], self._index.vector_of(number), others)

    def chances(self, figures: Array) -> list[float]:
        """That two texts are on one subject. Among many, more are near by chance."""
        weights = trained("subjects")
        crowding = math.log(max(len(self._vectors) / _SIZE_IN_TRAINING, 1))
        logits = figures @ weights["of_figures"] + weights["bias"] - crowding / 2
        return list((1 / (1 + np.exp(-logits))).tolist())

    def around(self, text: int | Described, most: int) -> list[tuple[float, int]]:
        """The nearest to one of its texts, or to another."""
        pulse()
        if isinstance(text, int):
            vector, words = self._vectors[text], self._index.vector_of(text)
        else:
            vector = unit(_direction(text.text, text.title) - self._shared)
            words = self._index.vector(terms(text.text))
        near = {*self._cells.nearest(vector, 2 * most + 1), *self._index.sharing(words, 2 * most)}
        others = sorted(near - {text})
        scored = zip(self.chances(self._figures(vector, words, others)), others, strict=True)
        return sorted(scored, key=lambda pair: -pair[0])[:most]

    def _figures(self, vector: Array, words: dict[str, float], others: Sequence[int]) -> Array:
        figures = np.empty((len(others), 2), np.float32)
        figures[:, 0] = self._vectors.take(others, axis=0) @ vector
        figures[:, 1] = [math.sqrt(self._index.share(words, other)) for other in others]
        return figures
