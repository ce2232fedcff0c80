"""Writes trained arrays where the package reads them."""

import os
from pathlib import Path

import numpy as np

from sevenfold.language.lexicon import trained

FOLDER = Path(__file__).parents[1] / "tui" / "language" / "trained"


def packed(lines):
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def save(name, **arrays):
    draft = FOLDER / f"{name}.draft.npz"
    np.savez_compressed(draft, **arrays)
    os.replace(draft, path := FOLDER / f"{name}.npz")
    trained.cache_clear()
    print(f"{path.name}: {path.stat().st_size:,} bytes")
