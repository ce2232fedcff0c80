"""Marks of changes being written, which any start can see without opening the history."""

import os
from pathlib import Path


def marks_folder(state: Path) -> Path:
    return state / "unfinished"


def marks(state: Path) -> list[Path]:
    folder = marks_folder(state)
    try:
        return [folder / name for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def is_pending(state: Path) -> bool:
    return bool(marks(state))
