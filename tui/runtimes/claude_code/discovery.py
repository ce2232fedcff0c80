"""Finding Claude Code's main agent for a project, and its subagents with memory."""

from ..base import Memory, Search
from ..topic_folder import PAD_NAME
from . import listings
from .home import PROJECT_FOLDER, locate
from .instructions import find_instructions
from .memory import ClaudeCodeMemory
from .subagent import SubagentMemory


def find(search: Search) -> list[Memory]:
    reading, start = search.reading, search.places.start
    home = locate(search.places, reading)
    search.looked += [
        f"Claude Code: {home.memory}",
        f"Claude Code: CLAUDE.md and {PROJECT_FOLDER}/ in {start} and above",
    ]
    memories: list[Memory] = []
    instructions = find_instructions(reading, home)
    has_auto_memory = bool(reading.markdown(home.memory)) or search.once_held(
        home.memory / PAD_NAME
    )
    own_folders = (
        scope / name for scope in home.scopes[1:] for name in ("skills", "commands", "agents")
    )
    if has_auto_memory or instructions or any(map(reading.listing, own_folders)):
        imported = [instruction.file.path for instruction in instructions if instruction.is_pad]
        memories.append(ClaudeCodeMemory(home, has_auto_memory, imported))
    roots = [
        root
        for scope in reversed(home.scopes)
        for root in listings.memory_roots(home, scope).values()
    ]
    folders = [folder for root in dict.fromkeys(roots) for folder in reading.folders(root)]
    if start.parent.name in {root.name for root in roots} and len(start.parents) > 2:
        folders.insert(0, start)
    return memories + [
        SubagentMemory(home, f) for f in dict.fromkeys(folders) if reading.markdown(f)
    ]
