"""How alike two words are by their spelling alone."""

from collections.abc import Sequence

from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cdist

from ..arrays import np
from .lexicon import Array
from .pieces import is_han


def spelt_alike(old: Sequence[str], new: Sequence[str]) -> Array:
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
