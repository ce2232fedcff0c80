"""How surely one token stands for another: by meaning, by spelling or by value."""

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cdist

from ..lexicon import Array
from ..pieces import is_han
from .tokens import Sort, Tokens

#: Vectors this alike are unrelated, and this alike are synonyms.
_UNRELATED, _SYNONYMS = 0.3, 0.75
#: A changed value is still in the old one's place.
_OTHER_VALUE = 0.3


def likeness(old: Tokens, new: Tokens) -> Array:
    """A row for each old token, from 0 to 1. Only the same word or value gets 1."""
    meaning = (old.vectors @ new.vectors.T - _UNRELATED) / (_SYNONYMS - _UNRELATED)
    alike: Array = np.maximum(0.9 * meaning.clip(0, 1), _spelling(old.keys, new.keys))
    for row, token in enumerate(old.all):
        if token.quantity:
            alike[row] = 0
            for column, other in enumerate(new.all):
                if other.quantity and token.quantity.matches(other.quantity):
                    alike[row, column] = 1
                elif other.quantity and other.quantity.unit == token.quantity.unit:
                    alike[row, column] = _OTHER_VALUE * (1 if token.quantity.unit else 0.5)
        elif token.sort is Sort.CODE:
            others = [other.sort is Sort.CODE for other in new.all]
            alike[row, others] = alike[row, others].clip(_OTHER_VALUE)
    _match_initials(old, new, alike)
    return alike


def _spelling(old: list[str], new: list[str]) -> Array:
    """Catches a stem (shelves, shelving), a clipping (prod, cmds) and a shared character."""
    lengths = np.array([len(word) for word in old])[:, None], np.array([len(w) for w in new])
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    prefix = cdist(old, new, scorer=Prefix.similarity, dtype=np.int32)
    shared = cdist(old, new, scorer=LCSseq.similarity, dtype=np.int32)
    is_chinese = np.array([is_han(word) for word in old])[:, None]
    grades = {
        1.0: prefix == longer,
        0.85: (prefix >= 4) & (prefix >= 0.7 * shorter),
        0.75: (is_chinese & (shared == shorter)) | ((prefix == shorter) & (shorter >= 3)),
        0.6: (prefix >= 4) | ((shared >= 5) & (shared >= 0.75 * longer)),
        0.5: (is_chinese & (shared > 0)) | ((prefix > 0) & (shared == lengths[1]) & (shared > 2)),
        0.4: (prefix >= 3) & (2 * prefix >= shorter),
    }
    alike = np.zeros(prefix.shape, np.float32)
    for grade in reversed(grades):
        alike[grades[grade]] = grade
    return alike


def _match_initials(old: Tokens, new: Tokens, alike: Array) -> None:
    """PI for principal investigator, OSM for OpenStreetMap."""
    initials = "".join(key[0] for key in old.keys)
    capitals = ["".join(filter(str.isupper, token.text)).lower() for token in old.all]
    for column, token in enumerate(new.all):
        if token.sort is Sort.NAME and token.text[:2].isupper():
            letters = token.text.removesuffix("s").lower()
            if (row := initials.find(letters)) >= 0 and alike[:, column].max() < 1:
                rows = slice(row, row + len(letters))
                alike[rows, column] = alike[rows, column].clip(0.8)
            elif letters in capitals:
                row = capitals.index(letters)
                alike[row, column] = max(alike[row, column], 0.8)
