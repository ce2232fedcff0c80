"""Finds the vectors near one, by looking only in the few cells that it falls in."""

import math

import numpy as np
from numpy.typing import NDArray

from .lexicon import Array, unit

#: So few vectors are one cell.
_FEW = 300
_CELLS_EACH, _ROUNDS, _LARGEST_CELL = 3, 3, 400


class Cells:
    def __init__(self, vectors: Array) -> None:
        self._vectors = vectors
        self._centres = vectors[:0]
        self._members: list[NDArray[np.intp]] = []
        if len(vectors) > _FEW:
            self._divide(vectors)

    def nearest(self, vector: Array, most: int) -> list[int]:
        numbers = np.arange(len(self._vectors)) if not self._members else self._around(vector)
        best = np.argsort(-(self._vectors[numbers] @ vector), kind="stable")[:most]
        return [int(number) for number in numbers[best]]

    def _around(self, vector: Array) -> NDArray[np.intp]:
        cells = np.argsort(-(self._centres @ vector), kind="stable")[:_CELLS_EACH]
        return np.concatenate([self._members[cell] for cell in cells])

    def _divide(self, vectors: Array) -> None:
        """A few rounds of k-means, from evenly spaced starts so that it is repeatable."""
        self._centres = vectors[:: math.isqrt(len(vectors)) // 2]
        for _ in range(_ROUNDS):
            homes = (vectors @ self._centres.T).argmax(1)
            self._members = [np.flatnonzero(homes == cell) for cell in np.unique(homes)]
            self._centres = unit(np.array([vectors[own].sum(0) for own in self._members]))
        # Only copies of one text crowd a cell, and those are found by their words.
        self._members = [own[:_LARGEST_CELL] for own in self._members]
