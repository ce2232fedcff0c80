"""The way from a linked worktree, or a submodule, to git's own folders."""

import os
from pathlib import Path

from ..model.paths import is_path
from .reading import Reading


def linked_git_folder(root: Path, reading: Reading) -> Path | None:
    """Where `.git` leads, if it is a file."""
    link = root / ".git"
    return _named_in(link, reading, "gitdir:") if os.path.isfile(link) else None


def common_git_folder(linked: Path, reading: Reading) -> Path | None:
    """The folder that all of a repository's worktrees share. A submodule has none."""
    return _named_in(linked / "commondir", reading) if os.path.isdir(linked) else None


def _named_in(path: Path, reading: Reading, prefix: str = "") -> Path | None:
    file = reading.file(path)
    target = file.text.removeprefix(prefix).strip() if file and file.is_utf8 else ""
    return path.parent / target if target and is_path(target) else None
