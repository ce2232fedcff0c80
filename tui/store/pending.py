"""A mark that a change is being written, which any start can see without opening the history."""

from pathlib import Path

_NAME = "unfinished"


def is_pending(state: Path) -> bool:
    return (state / _NAME).exists()
