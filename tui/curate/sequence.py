"""Several proposals as one change, each worked out after the last."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..model.change import Change
from ..model.errors import RefusedError
from ..model.progress import reported
from .proposal import Idea, Proposal, work_out
from .state import MemoryState


class Progress:
    """The steps taken so far, which may be of several agents that share files."""

    def __init__(self) -> None:
        self.steps: list[Proposal] = []
        self.change = Change()
        """All the steps as one."""
        self._names: dict[Path, Path] = {}
        self._latest: MemoryState | None = None

    def state_of(self, start: MemoryState) -> MemoryState:
        """An agent's memory after the steps. `start` is as it was before them."""
        if not (self._latest and self._latest.agent.key == start.agent.key):
            self._latest = start.after(self.change)
        return self._latest

    def take(self, step: Proposal, after: MemoryState) -> None:
        self.steps.append(step)
        self.change = self.change.then(_renamed(step, self._names))
        self._latest = after

    def take_if_lossless(self, idea: Idea, start: MemoryState) -> bool:
        if idea.cautions:
            return False
        step = work_out(idea, state := self.state_of(start))
        # No diff is shown in bulk, so nothing may be written outside the memory.
        if step.blocked or step.outside or step.idea.cautions:
            return False
        after = state.after(step.change)
        if is_lossless := not any(each.is_lost for each in step.statements_given(after)):
            # With its own state, each step would hold a copy of the memory.
            self.take(replace(step, state=start, relinks=()), after)
        return is_lossless


def in_sequence(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Proposals that were each shown against one state, each worked out after the last."""
    progress, step = Progress(), proposals[0]
    for shown in reported("Working out proposals", proposals[1:]):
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
    change, names = Change(), dict[Path, Path]()
    for step in steps:
        change = change.then(_renamed(step, names))
    return change


def _renamed(step: Proposal, names: dict[Path, Path]) -> Change:
    """A file that the agents call by two names is written under the first, which `names` keeps."""
    edits = []
    for edit in step.change.edits:
        shared = step.state.company.file(edit.path)
        name = names.setdefault(shared.real, edit.path) if shared else edit.path
        edits.append(replace(edit, path=name))
    return replace(step.change, edits=tuple(edits))
