"""numpy, and the arrays that training/ wrote. Whatever needs numpy takes it from here."""

import os
from functools import cache
from typing import Any

# Our products are tiny. A pool of threads for them would only take time to start, and then spin.
_THREADS = "OPENBLAS_NUM_THREADS"
_is_ours = _THREADS not in os.environ
os.environ.setdefault(_THREADS, "1")
try:
    import numpy as np
finally:
    if _is_ours:  # An editor or a drafting command must not inherit it.
        os.environ.pop(_THREADS, None)

__all__ = ["AnyArray", "Array", "halves", "np", "trained", "unit", "unpacked"]

Array = np.ndarray[Any, np.dtype[np.float32]]
AnyArray = np.ndarray[Any, np.dtype[Any]]

#: For each byte, the two numbers from -8 to 7 that it holds.
_HALVES = np.array([(byte // 16 - 8, byte % 16 - 8) for byte in range(256)], np.float32)


@cache
def trained(name: str) -> dict[str, AnyArray]:
    with np.load(os.path.join(os.path.dirname(__file__), "trained", f"{name}.npz")) as file:
        return dict(file)


def unpacked(array: AnyArray) -> list[str]:
    """A list of words is stored as the bytes of its lines."""
    return array.tobytes().decode().split("\n")


def halves(row: AnyArray) -> Array:
    """A word's vector is stored two numbers to a byte, which is as small as deflating it."""
    numbers: Array = _HALVES.take(row, axis=0).ravel()
    return numbers


def unit(vectors: Array) -> Array:
    lengths: AnyArray = np.sqrt(np.add.reduce(vectors * vectors, axis=-1, keepdims=True))
    scaled: Array = np.divide(vectors, np.maximum(lengths, np.float32(1e-9)))
    return scaled
