"""What the program writes anew by itself. It is never read as memory, and never written."""

import os
from collections.abc import Iterable
from pathlib import Path

from ...model.paths import real_path
from ..disk import Disk
from ..reading import Reading
from .home import BUNDLED_FOLDER, MEMORY_FOLDERS, RAW_NAME, RECAPS_FOLDER, Home, is_memories

#: What an agent leaves for consolidation when it is told to remember something.
REQUESTS_FOLDER = Path("extensions", "ad_hoc", "notes")
IN_MEMORIES = (
    RAW_NAME,
    RECAPS_FOLDER,
    "phase2_workspace_diff.md",
    "extensions",
    ".git",
    ".codex-baseline",
)
_IN_HOME = (BUNDLED_FOLDER, "plugins", "sessions", "archived_sessions")


def refusal(home: Home, path: Path) -> str:
    """By a file's own name, or by that of the file that it leads to."""
    if _below(path, [home.system]):
        return f"{path} is managed by this machine's administrator."
    in_home = [home.folder / name for name in _IN_HOME if home.folder]
    return _overwritten(path, home.memory_folders, in_home)


def refusal_by_marks(path: Path) -> str:
    """For a file that another runtime's agent imports, or that `init` would make."""
    holders = (part.parent for part in _upward(path) if part.name in IN_MEMORIES)
    return _overwritten(path, [each for each in holders if is_memories(Reading(Disk()), each)])


def locks(path: Path) -> list[Path]:
    """Consolidation holds one from its first look at its folder until it has finished."""
    folders = (part for part in _upward(path) if part.name in MEMORY_FOLDERS.values())
    beside = (real_path(folder.parent) / f"{folder.name}.lock" for folder in folders)
    return [lock for lock in dict.fromkeys(beside) if os.path.isfile(lock)]


def _overwritten(path: Path, memories: list[Path], others: Iterable[Path] = ()) -> str:
    if any(real_path(path).parent == real_path(each) / REQUESTS_FOLDER for each in memories):
        return ""
    theirs = _below(path, [*(each / name for each in memories for name in IN_MEMORIES), *others])
    return f"Codex CLI writes {theirs} by itself, and would overwrite an edit." if theirs else ""


def _upward(path: Path) -> list[Path]:
    return [part for name in (path, real_path(path)) for part in (name, *name.parents)]


def _below(path: Path, folders: list[Path]) -> Path | None:
    """That name of a file by which it lies in one of some folders."""
    real = {parent: real_path(parent) for parent in {folder.parent for folder in folders}}
    spellings = {*folders, *(real[folder.parent] / folder.name for folder in folders)}
    names = (path, real_path(path))
    return next((name for name in names if not spellings.isdisjoint((name, *name.parents))), None)
