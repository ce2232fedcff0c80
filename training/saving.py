"""Writes trained arrays where the package reads them."""

import os
from pathlib import Path

import numpy as np

from sevenfold.language.words.lexicon import trained

FOLDER = Path(__file__).parents[1] / "tui" / "language" / "trained"


def packed(lines):
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def in_halves(numbers):
    """Two numbers from -8 to 7 to a byte, as `arrays.halves` reads them."""
    raised = (numbers + 8).astype(np.uint8)
    return raised[:, ::2] * 16 + raised[:, 1::2]


def save(name, *, deflated=True, **arrays):
    draft = FOLDER / f"{name}.draft.npz"
    (np.savez_compressed if deflated else np.savez)(draft, **arrays)
    os.replace(draft, path := FOLDER / f"{name}.npz")
    trained.cache_clear()
    print(f"{path.name}: {path.stat().st_size:,} bytes")
