"""The known runtimes, and discovery across them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ..places import Places
from . import key_files, plain
from .base import Memory, Runtime, Search
from .reading import Reading

#: A pad belongs to the first that claims it, so the plain folder comes last.
_MODULES = (
    "lingtai",
    "openclaw",
    "hermes",
    "claude_code",
    "codex_cli",
    "plain",
)
RUNTIMES: tuple[Runtime, ...] = tuple(
    import_module(f".{name}", __package__).REGISTRATION for name in _MODULES
)
key_files.include(
    (runtime.key_files for runtime in RUNTIMES),
    filter(None, (runtime.key_files_in_home for runtime in RUNTIMES)),
)


def known_places(places: Places, reading: Reading) -> list[Path]:
    return [folder for runtime in RUNTIMES for folder in runtime.known_places(places, reading)]


def locks_for(paths: Sequence[Path], memories: Sequence[Memory]) -> list[Path]:
    """The lock files to hold while `paths` are written."""
    askers = [*(memory.locks for memory in memories), *(runtime.locks for runtime in RUNTIMES)]
    return sorted({lock for ask in askers for path in paths for lock in ask(path)})


def refusal_for(paths: Iterable[Path]) -> str:
    """Why a runtime must be left one of these files, whether or not an agent of its is open."""
    refusals = (runtime.refusal(path) for path in paths for runtime in RUNTIMES)
    return next(filter(None, refusals), "")


def newcomers(search: Search) -> list[Memory]:
    return [memory for runtime in RUNTIMES if (memory := runtime.newcomer(search))]


def discover(search: Search) -> list[Memory]:
    """Every agent that the start folder leads to, the main one first, each with its own name."""
    found = [memory for runtime in RUNTIMES for memory in runtime.find(search)]
    memories: list[Memory] = []
    claimed: dict[Path, Memory] = {}
    for memory in [m for m in found if not m.is_last_resort] or found:
        if memory.shares_pad or memory.pads[0] not in claimed:
            claimed = dict.fromkeys(memory.claims, memory) | claimed
            memories.append(memory)
    plain.note_heirs(claimed, found)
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
