"""Finds the vectors near one, by looking only in the few cells that it falls in."""

import math
from collections.abc import Iterable

from ...model.progress import paced
from ..arrays import AnyArray, Array, np, unit

#: So few vectors are one cell.
_FEW = 300
_CELLS_EACH, _ROUNDS, _LARGEST_CELL = 3, 3, 400
_AT_ONCE = 2048


def batches(vectors: Array) -> Iterable[Array]:
    """Views of some rows at a time, so that no step takes long or needs a copy of them all."""
    return paced(np.array_split(vectors, len(vectors) // _AT_ONCE + 1))


class Cells:
    def __init__(self, vectors: Array) -> None:
        self._vectors = vectors
        self._centres = vectors[:0]
        self._members: list[AnyArray] = []
        if len(vectors) > _FEW:
            self._divide(vectors)

    def nearest(self, vector: Array, most: int) -> list[int]:
        if not self._members:
            return list((-(self._vectors @ vector)).argsort(kind="stable")[:most].tolist())
        numbers = self._around(vector)
        likeness = self._vectors.take(numbers, axis=0) @ vector
        return list(numbers[(-likeness).argsort(kind="stable")[:most]].tolist())

    def _around(self, vector: Array) -> AnyArray:
        cells = (-(self._centres @ vector)).argsort(kind="stable")[:_CELLS_EACH].tolist()
        return np.concatenate([self._members[cell] for cell in cells])

    def _divide(self, vectors: Array) -> None:
        """A few rounds of k-means, from evenly spaced starts so that it is repeatable."""
        self._centres = vectors[:: math.isqrt(len(vectors)) // 2]
        for _ in range(_ROUNDS):
            homes = np.concatenate(
                [(each @ self._centres.T).argmax(1) for each in batches(vectors)]
            )
            order = homes.argsort(kind="stable")
            self._members = np.split(order, np.flatnonzero(np.diff(homes[order])) + 1)
            self._centres = unit(np.array([vectors[own].sum(0) for own in paced(self._members)]))
        # Only copies of one text crowd a cell, and those are found by their words.
        self._members = [own[:_LARGEST_CELL] for own in self._members]
