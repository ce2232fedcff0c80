"""Several proposals as one change, each worked out after the last."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..model.change import Change
from ..model.errors import RefusedError
from .proposal import Proposal, work_out
from .state import MemoryState


class Progress:
    """The steps taken so far, which may be of several agents that share files."""

    def __init__(self) -> None:
        self.steps: list[Proposal] = []
        self._latest: MemoryState | None = None

    def state_of(self, start: MemoryState) -> MemoryState:
        """An agent's memory after the steps. `start` is as it was before them."""
        if self._latest and self._latest.agent.key == start.agent.key:
            return self._latest
        self._latest = start.after(combined(self.steps))
        return self._latest

    def take(self, step: Proposal, after: MemoryState) -> None:
        self.steps.append(step)
        self._latest = after


def in_sequence(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Proposals that were each shown against one state, each worked out after the last."""
    progress, step = Progress(), proposals[0]
    for shown in proposals[1:]:
        progress.take(step, step.state.after(step.change))
        step = work_out(shown.idea, progress.state_of(shown.state))
        if not shown.blocked and (
            step.blocked or not set(step.change.paths) <= set(shown.change.paths)
        ):
            raise RefusedError(
                f"Proposal {shown.id} would do something else after the ones before it.",
                "Approve those first, then review again.",
            )
    return [*progress.steps, step]


def combined(steps: Sequence[Proposal]) -> Change:
    """A file that the agents call by two names is written under the first."""
    change, names = Change(), dict[Path, Path]()
    for step in steps:
        edits = []
        for edit in step.change.edits:
            shared = step.state.company.file(edit.path)
            name = names.setdefault(shared.real, edit.path) if shared else edit.path
            edits.append(replace(edit, path=name))
        change = change.then(replace(step.change, edits=tuple(edits)))
    return change
