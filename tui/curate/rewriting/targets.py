"""The files for which a rewrite may be proposed: an agent's own pad, identity and codex."""

from pathlib import Path

from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.paths import real_path
from ..proposal import Queue
from ..state import MemoryState


def own_files(state: MemoryState) -> dict[Path, Queue]:
    """Each with the queue that a rewrite of it goes in."""
    snapshot = state.snapshot
    found = {entry.path: Queue.MERGE for entry in snapshot[Level.CODEX].entries if not entry.fixed}
    found |= {doc.path: Queue.TRIM for _, doc in snapshot.documents() if doc.curated}
    return {
        path: queue
        for path, queue in found.items()
        if path in snapshot.files and state.owns(path) and path.stem.lower() != "readme"
    }


def own_name(state: MemoryState, path: Path) -> Path | None:
    """What the memory calls the file that `path` leads to, if that is one of its own."""
    real = real_path(path)
    same = [own for own in own_files(state) if state.target(own) == real]
    return path if path in same else next(iter(same), None)


def checked_target(state: MemoryState, path: Path) -> Path:
    if own := own_name(state, path):
        return own
    name, real = state.agent.name, real_path(path)
    for problem in state.snapshot.problems:
        if problem.can_convert and problem.path in (path, real):
            raise RefusedError(f"{path}: {problem.message}")
    leads = f", which leads to {real}," * path.is_symlink()
    some = min(own_files(state), key=lambda own: own not in state.memory.pads, default=None)
    raise RefusedError(
        f"{path}{leads} is not one of {name}'s own memory files.",
        f"A proposal rewrites an existing pad, identity or codex file, such as {some}."
        if some
        else f"{name} has no memory file yet.",
    )
