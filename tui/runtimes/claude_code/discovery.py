"""Finding Claude Code's main agent for a project, and its subagents with memory."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ...places import Places
from ..base import Memory, Search
from ..reading import Reading
from ..topic_folder import PAD_NAME
from .home import AGENT_MEMORY, PROJECT_FOLDER, Home, config_folder, home_of, locate, memory_roots
from .instructions import find_instructions
from .projects import start_folders


def find(search: Search) -> list[Memory]:
    reading = search.reading
    home = locate(search.places, reading)
    search.looked += [
        f"Claude Code: {home.memory}",
        f"Claude Code: CLAUDE.md and {PROJECT_FOLDER}/ in {home.places.start} and above",
    ]
    roots = list(memory_roots(home))
    folders = [f for root in roots for f in reading.folders(root) if reading.markdown(f)]
    folders += (f for f in search.deleted_paths if f.parent in roots and f not in folders)
    return [*_main_agent(search, home), *(_subagent(home, folder) for folder in folders)]


def newcomer(search: Search) -> Memory | None:
    """The agent that a session here would be, though it has no files yet."""
    home = locate(search.places, search.reading)
    return _memory(home, False, ()) if home.has_project else None


def known_places(places: Places, reading: Reading) -> list[Path]:
    """Start folders from which `find` yields every agent in the client's own folders."""
    config = config_folder(places)
    starts = []
    for folder in reading.folders(config / "projects"):
        home = home_of(folder, places, reading)
        if home.has_project or reading.markdown(home.memory):
            starts.append(home.places.start)
        if not home.has_project:
            # The project may live on, with its memory moved elsewhere.
            starts += islice(start_folders(reading, folder), 1)
    # A repository's root comes before its subfolders and worktrees, which share its agent.
    starts.sort(key=lambda start: not os.path.isdir(start / ".git"))
    own = (folder for folder in reading.folders(config / AGENT_MEMORY) if reading.markdown(folder))
    return list(dict.fromkeys(Path(os.path.realpath(start)) for start in (*own, *starts)))


def _memory(home: Home, has_auto_memory: bool, imported: Sequence[Path]) -> Memory:
    from .memory import ClaudeCodeMemory  # Most of the package, and not every search needs it.

    return ClaudeCodeMemory(home, has_auto_memory, imported)


def _subagent(home: Home, folder: Path) -> Memory:
    from .subagent import SubagentMemory

    return SubagentMemory(home, folder)


def _main_agent(search: Search, home: Home) -> list[Memory]:
    reading = search.reading
    if not home.has_project and home.memory != home.places.start:
        return []  # A subagent's folder, which belongs to no project.
    earlier = len(reading.problems)
    instructions = find_instructions(reading, home)
    # An agent whose only file can't be read is still listed, or nothing would say so.
    skipped = [problem.path for problem in reading.problems[earlier:]]
    pad = home.memory / PAD_NAME
    has_auto_memory = bool(reading.markdown(home.memory, deep=True)) or reading.exists(pad)
    has_auto_memory = has_auto_memory or search.once_held(pad)
    kinds = ("skills", "commands", "agents")
    folders = (folder for kind in kinds for folder in home.folders_of(kind, reading))
    sources = [*(i.file.path for i in instructions), *skipped, *filter(reading.listing, folders)]
    if not (has_auto_memory or sources):
        return []
    imported = [instruction.file.path for instruction in instructions if instruction.is_pad]
    memory = _memory(home, has_auto_memory, imported)
    memory.is_local = (
        has_auto_memory
        or bool(reading.listing(home.own_folder))
        or any(
            p.is_relative_to(home.places.project) and not p.is_relative_to(home.config)
            for p in sources
        )
    )
    return [memory]
