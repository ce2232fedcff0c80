"""Layer 5: the main agent and its subagents, with their runs."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Item, ItemKind, Layer
from ...model.visible import counted, excerpt
from ..assembly import Assembly
from ..reading import Reading
from .definitions import Subagent, folder_name
from .home import Home, agent_key, memory_roots
from .limits import BUILT_IN_AGENTS
from .sessions import Run, Sessions

MAIN_NAME = "claude"
_SHOWN_RUNS = 10


def network_layer(
    assembly: Assembly,
    home: Home,
    sessions: Sessions,
    subagents: list[Subagent],
    broken: list[Item],
) -> Layer:
    for subagent in subagents:
        assembly.take(subagent.file.path, borrowed=subagent.is_plugins)
    return Layer(
        Level.NETWORK,
        "\n".join(subagent.line for subagent in subagents if subagent.line),
        stored=tuple(subagent.file.stored_text for subagent in subagents),
        items=(*tree(assembly, home, sessions, subagents), *broken),
        remark="Each subagent costs one line on every turn.",
    )


def tree(
    assembly: Assembly, home: Home, sessions: Sessions, subagents: list[Subagent]
) -> list[Item]:
    """Defined subagents come first, then memories with no definition, then others that ran."""
    roots = tuple(memory_roots(home))
    folders = assembly.reading.part(("memories", roots), partial(_memories, roots), shared=True)
    nodes = [
        (s.name, _defined(s, home), s.memory if s.memory in folders else None) for s in subagents
    ]
    claimed = {subagent.memory for subagent in subagents}
    unclaimed = "No subagent that is defined for this project uses this memory."
    nodes += ((folder.name, unclaimed, folder) for folder in folders if folder not in claimed)
    known = {folder_name(name) for name, _, _ in nodes}
    for name in dict.fromkeys(run.agent for run in sessions.runs):
        if folder_name(name) not in known:
            is_built_in = name in BUILT_IN_AGENTS
            about = "It is built in." if is_built_in else "No file here defines it now."
            nodes.append((name, about, None))
    return [_main(home, sessions), *(_child(*node, sessions.runs) for node in nodes)]


def _memories(roots: Sequence[Path], reading: Reading) -> dict[Path, None]:
    return {f: None for root in roots for f in reading.folders(root) if reading.markdown(f)}


def _main(home: Home, sessions: Sessions) -> Item:
    key = agent_key(home.memory)
    times = (turn.time for turn in reversed(sessions.current.turns))
    return Item(
        key,
        MAIN_NAME,
        "The main agent, which starts the subagents.",
        key if home.has_project or home.memory == home.places.start else "",
        ItemKind.AGENT,
        next(filter(None, times), None),
        alive=bool(sessions.clients),
    )


def _child(name: str, about: str, memory: Path | None, every_run: Sequence[Run]) -> Item:
    runs = [run for run in every_run if run.agent == name]
    key = agent_key(memory) if memory else ""
    return Item(
        key or f"subagent:{name}",
        name,
        f"{about}\n\n{_runs(runs)}",
        key,
        ItemKind.AGENT,
        runs[0].time if runs else None,
        depth=1,
        alive=any(run.is_under_way for run in runs),
    )


def _defined(subagent: Subagent, home: Home) -> str:
    line = subagent.line or "A permission rule denies it, so it is not listed."
    sent = "Each run is sent its definition, the instructions and the main agent's pad"
    if subagent.memory and home.settings.memory_is_on:
        sent += f", and its own memory from {subagent.memory}"
    return f"{line}\n\n{sent}."


def _runs(runs: Sequence[Run]) -> str:
    if not runs:
        return "It has not run in the recent sessions."
    lines = (
        f"- {datetime.fromtimestamp(run.time):%Y-%m-%d %H:%M} {excerpt(run.task)}"
        + " (under way)" * run.is_under_way
        for run in runs[:_SHOWN_RUNS]
    )
    return "\n".join([f"{counted(len(runs), 'run')} in the recent sessions:", *lines])
