"""Files that a runtime keeps under a cap: when one is full, and what must not be done to one."""

from collections import Counter
from pathlib import Path

from ..model.change import Change
from ..model.layers import LOADED_WHOLE
from ..model.limits import Limit, Pressure
from ..model.text.diff import filled_lines
from .state import MemoryState

#: The agent's own writes never break such a cap. From here on, a note or two would not fit.
_FULL = 0.9


def full_caps(state: MemoryState) -> list[Limit]:
    return [limit for limit in _caps(state) if limit.fill >= _FULL]


def overfilled(state: MemoryState, change: Change) -> str:
    """In a sentence, or "" if it fits. A file that is over already may stay as it is, or shrink."""
    return harm(state, change)[0]


def harm(state: MemoryState, change: Change) -> tuple[str, str]:
    """What `overfilled` says, and a fault that the change would give such a file, or ""."""
    if not (grown := _grown(state, change)):
        return "", ""
    after = state.after(change)
    return _excess(state, after, grown), _fault(state, after, grown)


def _excess(state: MemoryState, after: MemoryState, grown: list[Path]) -> str:
    before = {(limit.name, limit.paths): limit.used for limit in _caps(state)}
    for limit in _caps(after):
        is_fuller = limit.used > before.get((limit.name, limit.paths), 0)
        path = next((path for path in grown if path in limit.paths), None)
        if path and is_fuller and limit.pressure is Pressure.OVER:
            return f"It would take {path.name} to {limit}: {state.memory.when_overfull}."
    return ""


def _fault(state: MemoryState, after: MemoryState, grown: list[Path]) -> str:
    """The agent's own tool would refuse it too."""
    # A message names a line, which may shift. Its remedy stays the same.
    known = Counter((problem.path, problem.remedy) for problem in state.snapshot.problems)
    for problem in after.snapshot.problems:
        known[problem.path, problem.remedy] -= 1
        if problem.path in grown and problem.remedy and known[problem.path, problem.remedy] < 0:
            return f"In {problem.path.name} afterwards, {problem.cause or problem.message}."
    return ""


def _grown(state: MemoryState, change: Change) -> list[Path]:
    """The capped files that get a line that they did not have."""
    capped = {path for limit in _caps(state) for path in limit.paths}
    edits = (edit for edit in change.edits if edit.path in capped)
    return [edit.path for edit in edits if filled_lines(edit.after) - filled_lines(edit.before)]


def _caps(state: MemoryState) -> list[Limit]:
    """Those that the agent is shown. Past the runtime's other limits, text is cut."""
    limits = (limit for level in LOADED_WHOLE for limit in state.snapshot[level].limits)
    return [limit for limit in limits if limit.leads and state.memory.when_overfull]
