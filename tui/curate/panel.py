"""The curators of the agents that share files, so that each proposal has one owner."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.change import Change
from ..model.company import SharedFile
from ..model.decisions import Decisions
from ..model.layers import LOADED_WHOLE
from ..model.limits import Pressure
from .state import MemoryState

if TYPE_CHECKING:
    from .curator import Curator

Seat = tuple[MemoryState, Decisions]


class Panel:
    """What is asked of a file is worked out once, however many agents load it."""

    def __init__(self, seats: Mapping[str, Seat], change: Change | None = None) -> None:
        """With a `change`, the agents are taken as they would be after it."""
        self._seats, self._change = seats, change or Change()
        self._curators: dict[str, Curator] = {}
        self._cases: dict[Path, list[str]] = {}
        self._inputs: dict[Path, tuple[object, ...]] = {}

    def __contains__(self, agent: str) -> bool:
        return agent in self._seats

    def __getitem__(self, agent: str) -> "Curator":
        from .curator import Curator  # It holds a panel in turn.

        if agent not in self._curators:
            state, decisions = self._seats[agent]
            self._curators[agent] = Curator(state.after(self._change), decisions, self)
        return self._curators[agent]

    def after(self, change: Change) -> "Panel":
        return Panel(self._seats, self._change.then(change))

    def having_cases(self, file: SharedFile) -> list[str]:
        """Those with a rewrite, a submission or an overwritten change waiting."""
        if file.real not in self._cases:
            seated = (key for key in file.holders if key in self._seats)
            self._cases[file.real] = [key for key in seated if _has_cases(self._seats[key][1])]
        return self._cases[file.real]

    def planner(self, file: SharedFile, before: str = "") -> "Curator | None":
        """The first agent whose trim plan takes from a file. With `before`, up to that one."""
        for key in file.proposers:
            if key == before:
                break
            if key in self._seats and file.holders[key].path in self[key].planned_files:
                return self[key]
        return None

    def inputs(self, file: SharedFile) -> tuple[object, ...]:
        """Those of the agents that may have something to say of a file."""
        if file.real not in self._inputs:
            seated = (key for key in file.proposers if key in self._seats)
            keys = [k for k in seated if k == file.steward or is_over(self[k].state)]
            keys += self.having_cases(file)
            self._inputs[file.real] = tuple(self[key].own_inputs for key in keys)
        return self._inputs[file.real]


def is_over(state: MemoryState) -> bool:
    return any(state.meters[level].pressure is Pressure.OVER for level in LOADED_WHOLE)


def _has_cases(decisions: Decisions) -> bool:
    return bool(decisions.rewrites or decisions.submissions or decisions.overwritten)
