"""Finding Codex CLI: in a project that it reads or has worked in, or in a folder of its own."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...model.paths import is_path, real_path
from ...places import Places
from ..base import Memory, Rank, Search
from ..reading import Reading
from . import rollouts
from .home import (
    AGENTS_NAME,
    FOLDER_NAME,
    HOME_VARIABLE,
    MEMORY_FOLDERS,
    OVERRIDE_NAME,
    SUMMARY_NAME,
    Home,
    agent_key,
    home_folder,
    is_memories,
    open_home,
    open_memories,
)
from .settings import CONFIG_NAME

#: In a folder of its own it comes before an agent that merely sees the AGENTS.md there.
_AT_HOME = Rank.INSTRUCTIONS_ONLY - 1
_PARTS = (*MEMORY_FOLDERS.values(), "skills", "agents", "sessions")
_SIGNS_OF_USE = (CONFIG_NAME, "skills", "agents")


def find(search: Search) -> list[Memory]:
    places, reading = search.places, search.reading
    folder = home_folder(places)
    search.looked.append(f"Codex CLI: {AGENTS_NAME} in {places.start} and up to the project's root")
    search.looked.append(f"Codex CLI: this project's sessions and settings in {folder}")
    if own := _own_folder(search, folder):
        return [_memory(own, _AT_HOME)] if _has_files(search, own) else []
    home = open_home(places, reading, folder, places.start)
    found = [_memory(home)] if _works_here(search, home) else []
    # The person's home folder, a backup of it, or a project with a home of its own inside.
    inner = places.start / FOLDER_NAME
    is_the_home = real_path(inner) == folder
    if (not found if is_the_home else _holds_memories(search, inner)) and _has_files(
        search, held := open_home(places, reading, real_path(inner))
    ):
        found.append(_memory(held))
    if found or not _has_files(search, alone := open_home(places, reading, folder)):
        return found
    if not places.variable(HOME_VARIABLE):
        search.looked[-1] += " (it has memory of its own: see `sevenfold --all`)"
        return []
    memory = _memory(alone)
    memory.is_last_resort = True
    return [memory]


def known_places(places: Places, reading: Reading) -> list[Path]:
    """A project's root comes before its other folders, which lead to the same agent."""
    folder = home_folder(places)
    if not reading.exists(folder):
        return []
    home = open_home(places, reading, folder)
    starts = [
        Path(name) for name in home.settings.projects if is_path(name) and os.path.isabs(name)
    ]
    starts += rollouts.start_folders(reading, folder)
    starts = [s for s in dict.fromkeys(starts) if s.parent != folder and os.path.isdir(s)]
    starts.sort(key=lambda start: len(start.parts))
    # Last, so that the memories have an agent of their own only if no project stands for them.
    own = home.memories if reading.exists(home.memories) else None if starts else folder
    return [*starts, *filter(None, [own])]


def _memory(home: Home, rank: int = Rank.SECOND_READER) -> Memory:
    from .memory import CodexCliMemory  # Most people have none, and should not wait for this.

    return CodexCliMemory(home, rank)


def _own_folder(search: Search, usual: Path) -> Home | None:
    """A repository inside a home, such as one of its worktrees, is a project like any other."""
    places, reading = search.places, search.reading
    linked = {real_path(usual / name) for name in MEMORY_FOLDERS.values()}
    for folder in (places.start, *places.start.parents):
        below = places.start.relative_to(folder).parts
        is_in_part = not below or below[0] in _PARTS
        is_inside = is_in_part or not _has_instructions(reading, places.start)
        if folder in linked or (folder == usual and is_inside):
            return open_home(places, reading, usual)
        if _is_memories(search, folder):
            return open_memories(places, reading, folder)
        if folder.name == FOLDER_NAME and is_inside:
            is_home = _has_instructions(reading, folder) or _holds_memories(search, folder)
        else:  # It has a copy of the memories in it, and may hold anything else besides.
            is_home = is_in_part and _holds_memories(search, folder)
        if is_home:
            return open_home(places, reading, folder)
        if reading.exists(folder / ".git"):
            break
    return None


def _is_memories(search: Search, folder: Path) -> bool:
    return is_memories(search.reading, folder) or agent_key(folder / SUMMARY_NAME) in search.deleted


def _holds_memories(search: Search, folder: Path) -> bool:
    inside = (folder / name for name in MEMORY_FOLDERS.values())
    return any(
        _is_memories(search, each)
        for each in inside
        if search.deleted or search.reading.exists(each)
    )


def _has_instructions(reading: Reading, folder: Path) -> bool:
    return any(reading.exists(folder / name) for name in (OVERRIDE_NAME, AGENTS_NAME))


def _works_here(search: Search, home: Home) -> bool:
    reading = search.reading
    if home.key in search.deleted:
        return True
    if any(reading.exists(folder / name) for folder in home.chain for name in home.names):
        return True
    return any(_signs_of_work(reading, home)) and _has_files(search, home)


def _signs_of_work(reading: Reading, home: Home) -> Iterator[object]:
    assert home.folder and home.root
    own = [f / FOLDER_NAME for f in home.chain if real_path(f / FOLDER_NAME) != home.folder]
    yield any(reading.exists(folder / name) for folder in own for name in _SIGNS_OF_USE)
    yield any(str(folder) in home.settings.projects for folder in home.chain)
    yield rollouts.of_project(reading, home)


def _has_files(search: Search, home: Home) -> bool:
    reading = search.reading
    if home.key in search.deleted or reading.exists(home.summary) or reading.exists(home.handbook):
        return True
    if home.folder and _has_instructions(reading, home.folder):
        return True
    scopes = [*filter(None, [home.folder]), *(folder / FOLDER_NAME for folder in home.chain)]
    skills = [scope / "skills" for scope in (*scopes, *(f / ".agents" for f in home.chain))]
    return any(map(reading.folders, skills)) or any(reading.listing(s / "agents") for s in scopes)
