"""What the program writes anew by itself. It is never read as memory, and never written."""

from pathlib import Path

from ...model.paths import real_path
from .home import RAW_NAME, RECAPS_FOLDER, Home
from .skills import BUNDLED_FOLDER

#: What an agent leaves for consolidation when it is told to remember something.
REQUESTS_FOLDER = Path("extensions", "ad_hoc", "notes")
_IN_MEMORIES = (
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
    theirs = [folder / name for folder in home.memory_folders for name in _IN_MEMORIES]
    theirs += (home.folder / name for name in _IN_HOME if home.folder)
    names = {path, real_path(path)}
    requests = real_path(home.memories) / REQUESTS_FOLDER
    if real_path(path).parent == requests:
        return ""
    if _is_below(names, theirs):
        return f"Codex CLI writes {path} by itself, and would overwrite an edit."
    if _is_below(names, [home.system]):
        return f"{path} is managed by this machine's administrator."
    return ""


def _is_below(names: set[Path], folders: list[Path]) -> bool:
    return any(name.is_relative_to(f) for f in _spellings(*folders) for name in names)


def _spellings(*folders: Path) -> set[Path]:
    real = {parent: real_path(parent) for parent in {folder.parent for folder in folders}}
    return {*folders, *(real[folder.parent] / folder.name for folder in folders)}
