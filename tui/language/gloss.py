"""Rough English words for a Chinese title, where a name has to be ASCII. It loads numpy."""

from functools import cache

import numpy as np

from .lexicon import Array, gist, lexicon
from .pieces import is_han

_LEAST_LIKENESS = 0.6
_ENDINGS = ("s", "ing", "ed")


def gloss(title: str) -> list[str]:
    """The nearest English word for each Chinese one that has any. Other words stay."""
    english, vectors = _english()
    said, found = gist(title), []
    for word, vector in zip(said.words, said.vectors, strict=True):
        likeness = vectors @ vector
        if not is_han(word):
            found.append(word)
        elif likeness.max() >= _LEAST_LIKENESS:
            found.append(english[likeness.argmax()])
    return list(dict.fromkeys(found))


@cache
def _english() -> tuple[list[str], Array]:
    """The lexicon does not say which language a word is of, but its other forms do."""
    known = lexicon()
    latin = (word for word in known.rows if word.isascii() and len(word) > 2)
    words = [word for word in latin if any(word + ending in known.rows for ending in _ENDINGS)]
    return words, np.array([known.look_up(word)[0] for word in words])
