"""The known runtimes, and discovery across them."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..places import Places
from . import plain
from .base import Finder, Locator, Memory, Search
from .claude_code import discovery as claude_code
from .lingtai import discovery as lingtai
from .reading import Reading

#: A pad belongs to the first that claims it, so the plain folder comes last.
FINDERS: tuple[Finder, ...] = (lingtai.find, claude_code.find, plain.find)
LOCATORS: tuple[Locator, ...] = (lingtai.known_places, claude_code.known_places)
#: The runtimes that need no files to start. The first is set up where no agent is found.
NEWCOMERS = (claude_code.newcomer,)


def known_places(places: Places, reading: Reading) -> list[Path]:
    return [folder for locate in LOCATORS for folder in locate(places, reading)]


def discover(search: Search) -> list[Memory]:
    """Every agent that the start folder leads to, the main one first, each with its own name."""
    memories: list[Memory] = []
    claimed: set[Path] = set()
    for find in FINDERS:
        for memory in find(search):
            if memory.pads[0] not in claimed:
                claimed.update(memory.pads)
                memories.append(memory)
    start = search.places.start
    # Someone who opens one agent's own folder means that agent.
    memories.sort(key=lambda m: (not m.agent.home == start != m.agent.project, m.rank))
    seen: Counter[str] = Counter()
    for memory in memories:
        name = memory.agent.name
        seen[name] += 1
        if seen[name] > 1:
            memory.agent = replace(memory.agent, name=f"{name}-{seen[name]}")
    return memories
