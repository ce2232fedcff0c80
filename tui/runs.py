"""Finds the operation that a phase of a runtime's routine, such as a night's upkeep, belongs to."""

import time

from .curate.routines import is_routine
from .curate.state import MemoryState
from .model.change import Change
from .model.episodes import Episode
from .model.operation import Operation
from .store.history import History

#: A watcher tells of a run once it has been still for this long. A phase may wait for a model.
PHASE_SECONDS = 90
#: What is written this long after a run was first recorded is another run.
RUN_SECONDS = 3600
_RECENT = 50


class Runs:
    def __init__(self, history: History) -> None:
        self._history = history

    def latest_id(self, state: MemoryState) -> int:
        """Of the agent's latest run, or 0."""
        return run.id if (run := self._latest(state)) else 0

    def joined(self, episode: Episode, state: MemoryState) -> tuple[Operation | None, Episode]:
        """The operation that it continues, if any, and what the two come to.

        That may be an open burst, whose first writes did not show whose they were.
        """
        times = map(state.snapshot.modified.get, episode.change.paths)
        written = min(filter(None, times), default=time.time())
        for operation in (self._latest(state), self._history.open_burst(state.agent.key)):
            if operation and not operation.undone and written < operation.time + RUN_SECONDS:
                so_far = self._history.change(operation.id)
                whole = state.memory.episodes(so_far.then(episode.change), state.snapshot.modified)
                if _follows(so_far, episode.change) and len(whole) == 1 and whole[0].summary:
                    return operation, whole[0]
        return None, episode

    def _latest(self, state: MemoryState) -> Operation | None:
        recent = (
            self._history.operations([state.agent.key], _RECENT) if state.memory.routine else ()
        )
        own = (each for each in recent if each.description.agent == state.agent.key)
        return next((each for each in own if is_routine(each, state)), None)


def _follows(so_far: Change, step: Change) -> bool:
    """An operation can't leave out what someone else wrote to a file between two of its writes."""
    ends = {edit.path: edit.after for edit in so_far.edits}
    return all(ends.get(edit.path, edit.before) == edit.before for edit in step.edits)
