"""The curators of the agents that share files, so that each proposal has one owner."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.change import Change
from ...model.company import Holder, SharedFile
from ...model.history.decisions import Decisions
from ...model.layers import LOADED_WHOLE
from ...model.limits import Pressure
from ..state import MemoryState

if TYPE_CHECKING:
    from ..curator import Curator

Seat = tuple[MemoryState, Decisions]


class Panel:
    """What is asked of a file is worked out once, however many agents load it."""

    def __init__(self, seats: Mapping[str, Seat], change: Change | None = None) -> None:
        """With a `change`, the agents are taken as they would be after it."""
        self._seats, self._change = seats, change or Change()
        self._curators: dict[str, Curator] = {}
        self._cases: dict[Path, list[str]] = {}
        self._candidates: dict[Path, list[str]] = {}
        self._inputs: dict[Path, tuple[object, ...]] = {}

    def __contains__(self, agent: str) -> bool:
        return agent in self._seats

    def __getitem__(self, agent: str) -> "Curator":
        from ..curator import Curator  # It holds a panel in turn.

        if agent not in self._curators:
            state, decisions = self._seats[agent]
            self._curators[agent] = Curator(state.after(self._change), decisions, self)
        return self._curators[agent]

    def after(self, change: Change) -> "Panel":
        return Panel(self._seats, self._change.then(change))

    def auditing(self) -> "Panel":
        seats = self._seats.items()
        return Panel({key: (state, replace(known, audits=True)) for key, (state, known) in seats})

    def having_cases(self, file: SharedFile) -> list[str]:
        """Those with a rewrite, a submission or an overwritten change waiting."""
        if file.real not in self._cases:
            seated = (key for key in file.holders if key in self._seats)
            self._cases[file.real] = [key for key in seated if _has_cases(self._seats[key][1])]
        return self._cases[file.real]

    def candidates(self, file: SharedFile) -> list[str]:
        """Those that may plan a file's trims, in their turn. A plan is slow to make.

        So of a runtime's agents that are over a limit it is one: that with least else to trim.
        """
        if file.real not in self._candidates:
            own = (file.holders[key] for key in file.proposers if key in self._seats)
            loading = [each for each in own if each.level in LOADED_WHOLE]
            over = [each for each in loading if is_over(self[each.agent.key].state)]
            best = {each.agent.runtime: each for each in sorted(over, key=self._need)[::-1]}
            self._candidates[file.real] = [
                each.agent.key
                for each in loading
                if best.get(each.agent.runtime) is each
                or self._seats[each.agent.key][1].overwritten
            ]
        return self._candidates[file.real]

    def planner(self, file: SharedFile, before: str = "") -> "Curator | None":
        """The first agent whose trim plan takes from a file. With `before`, up to that one."""
        for key in takewhile(lambda key: key != before, file.holders):
            if key in self.candidates(file) and file.holders[key].path in self[key].planned_files:
                return self[key]
        return None

    def inputs(self, file: SharedFile) -> tuple[object, ...]:
        """Those of the agents that may have something to say of a file."""
        if file.real not in self._inputs:
            keys = [*filter(None, [file.steward]), *self.candidates(file), *self.having_cases(file)]
            self._inputs[file.real] = tuple(self[key].own_inputs for key in keys)
        return self._inputs[file.real]

    def _need(self, holder: Holder) -> tuple[bool, int]:
        meter = self[holder.agent.key].state.meters[holder.level]
        return meter.pressure is not Pressure.OVER, meter.prompt_tokens + meter.cut_tokens


def is_over(state: MemoryState) -> bool:
    return any(state.meters[level].pressure is Pressure.OVER for level in LOADED_WHOLE)


def _has_cases(decisions: Decisions) -> bool:
    return bool(decisions.rewrites or decisions.submissions or decisions.overwritten)
