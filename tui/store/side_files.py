"""Small private files beside the history: lines of JSON, each with its version."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..model.errors import RefusedError
from .writing import system

VERSION = 1


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """A line that can't be read, or that is of another version, is passed over."""
    with contextlib.suppress(OSError):
        for line in path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                if isinstance(found := json.loads(line), dict) and found.get("version") == VERSION:
                    yield found


def write_lines(path: Path, lines: Sequence[dict[str, Any]]) -> None:
    text = "".join(json.dumps({"version": VERSION, **line}) + "\n" for line in lines)
    staged = path.with_suffix(f".{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        system.stage(staged, text.encode(), None, 0o600)
        os.replace(staged, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            system.remove(staged)
        raise RefusedError(f"{path} can't be written: {error.strerror}.") from error
