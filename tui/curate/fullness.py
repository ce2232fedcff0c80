"""Whether a change takes a file over a limit that its runtime does not let it pass."""

from ..model.change import Change
from ..model.diff import filled_lines
from ..model.layers import LOADED_WHOLE
from ..model.limits import Limit, Pressure
from .state import MemoryState


def overfilled(state: MemoryState, change: Change) -> str:
    """In a sentence, or "" if it fits. A file that is over already may stay as it is, or shrink."""
    grown = [
        edit.path for edit in change.edits if filled_lines(edit.after) - filled_lines(edit.before)
    ]
    if not (state.memory.when_overfull and grown):
        return ""
    before = {(limit.name, limit.paths): limit.used for limit in _caps(state)}
    for limit in _caps(state.after(change)):
        is_fuller = limit.used > before.get((limit.name, limit.paths), 0)
        path = next((path for path in grown if path in limit.paths), None)
        if path and is_fuller and limit.pressure is Pressure.OVER:
            return f"It would take {path.name} to {limit}: {state.memory.when_overfull}."
    return ""


def _caps(state: MemoryState) -> list[Limit]:
    return [limit for level in LOADED_WHOLE for limit in state.snapshot[level].limits]
