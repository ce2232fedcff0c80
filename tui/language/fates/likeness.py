"""How surely one token stands for another: by meaning, by spelling or by value."""

from ..arrays import np
from ..words.lexicon import Array
from ..words.spelling import spelt_alike
from .tokens import Sort, Tokens

#: Vectors this alike are unrelated, and this alike are synonyms.
_UNRELATED, _SYNONYMS = 0.3, 0.75
#: A changed value is still in the old one's place.
_OTHER_VALUE = 0.3


def likeness(old: Tokens, new: Tokens) -> Array:
    """A row for each old token, from 0 to 1. Only the same word or value gets 1."""
    meaning = (old.vectors @ new.vectors.T - _UNRELATED) / (_SYNONYMS - _UNRELATED)
    alike: Array = np.maximum(0.9 * meaning.clip(0, 1), spelt_alike(old.keys, new.keys))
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
