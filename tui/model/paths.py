"""Paths as people read them, and titles as file names."""

import os
import re
from pathlib import Path

from .masking.secrets import masked
from .patterns import lazy

_RESERVED_ON_WINDOWS = lazy(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])$")
LONGEST_PATH = 4096


def is_path(text: str) -> bool:
    """False for text from a foreign record that no system could take as a path."""
    return len(text) <= LONGEST_PATH and not re.search("[\0\ud800-\udfff]", text)


def is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def shown(path: Path, *folders: Path) -> str:
    """Relative to the first of `folders` that holds it, else in full."""
    holder = next((folder for folder in folders if path.is_relative_to(folder)), None)
    return path.relative_to(holder).as_posix() if holder else str(path)


def relative(path: Path, folder: Path) -> str:
    """How a file in `folder` links to `path`."""
    return Path(os.path.relpath(path, folder)).as_posix()


def real_path(path: Path) -> Path:
    """Where a write to `path` would land. Unlike `Path.resolve`, it lets a loop pass."""
    return Path(os.path.realpath(path))


def resolve_link(folder: Path, target: str) -> Path:
    return Path(os.path.normpath(folder / target))


def slug(title: str) -> str:
    """Letters, digits and dashes only, so that no title can name another folder."""
    words = re.findall(r"[^\W_]+", masked(title, " ").lower())
    name = ""
    for word in words:
        if name and len(name) + len(word) >= 40:
            break
        name = f"{name}-{word}" if name else word[:40]
    return f"{name}-notes" if _RESERVED_ON_WINDOWS.match(name) else name or "notes"
