"""Finds the operation that a phase of a runtime's routine, such as a night's upkeep, belongs to."""

import time

from ..curate.history.routines import RUN_SECONDS, is_routine
from ..curate.state import MemoryState
from ..model.change import Change
from ..model.history.episodes import Episode, Sight
from ..model.history.operation import Author, Operation
from ..store.tables.history import History

#: A run that has not yet written a loaded file stays open this long. A phase may wait for a model.
PHASE_SECONDS = 90
_RECENT = 50


class Runs:
    def __init__(self, history: History) -> None:
        self._history = history

    def latest_id(self, state: MemoryState) -> int:
        """Of the agent's latest run, or 0."""
        return next((each.id for each in self._candidates(state) if is_routine(each, state)), 0)

    def joined(
        self, step: Episode, state: MemoryState, *, is_watching: bool
    ) -> tuple[Operation | None, Episode]:
        """The operation with which it makes one run, if any, and what the two come to."""
        times = map(state.snapshot.modified.get, step.change.paths)
        written = min(filter(None, times), default=time.time())
        for operation in self._candidates(state):
            if not operation.undone and written < operation.time + RUN_SECONDS:
                is_open = is_watching and time.time() <= (operation.open_until or 0)
                if whole := self._together(operation, step, state, is_open):
                    return operation, whole
        return None, step

    def _candidates(self, state: MemoryState) -> list[Operation]:
        """The latest edit, which may not have shown whose it was, and then the latest run."""
        key = state.agent.key
        recent = self._history.operations([key], _RECENT) if state.memory.routine else ()
        own = [each for each in recent if each.description.agent == key]
        runs = [each for each in own if is_routine(each, state)][:1]
        edits = [each for each in own[:1] if each.description.author is Author.OUTSIDE]
        return [each for each in edits if each not in runs] + runs

    def _together(
        self, operation: Operation, step: Episode, state: MemoryState, is_open: bool
    ) -> Episode | None:
        is_run = is_routine(operation, state)
        if not (step.summary or (is_run and (is_open or step.is_suspect))):
            return None
        so_far = self._history.change(operation.id)
        if not _follows(so_far, step.change):
            return None
        sight = Sight(state.snapshot.files, state.snapshot.modified)
        earlier = state.memory.episodes(so_far, sight)
        if step.run and any(each.run not in ("", step.run) for each in earlier):
            return None
        if not is_open:
            # A run rewrites what is loaded once. A second rewrite is someone else's, or the next.
            is_second = loaded_in(so_far, state) and loaded_in(step.change, state)
            if is_second or not (is_run or any(each.is_suspect for each in earlier)):
                return None
        is_settled = is_run and bool(step.summary)
        whole = so_far.then(step.change)
        parts = state.memory.episodes(whole, Sight(sight.files, sight.written, is_settled))
        runs = [each for each in parts if each.summary]
        is_one = len(runs) == 1 and (is_settled or len(parts) == 1)
        return Episode(whole, runs[0].summary) if is_one else None


def loaded_in(change: Change, state: MemoryState) -> bool:
    """Whether it writes a file of the pad or the identity."""
    return any(document.path in change.paths for _, document in state.snapshot.documents())


def _follows(so_far: Change, step: Change) -> bool:
    """An operation can't leave out what someone else wrote to a file between two of its writes."""
    ends = {edit.path: edit.after for edit in so_far.edits}
    return all(ends.get(edit.path, edit.before) == edit.before for edit in step.edits)
