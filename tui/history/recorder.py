"""Enters in the history what agents have written."""

import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..curate.history.descriptions import describe, describe_outside
from ..curate.history.routines import is_routine, reannotated
from ..curate.state import MemoryState
from ..model.change import Change
from ..model.history.bursts import GAP_SECONDS, continues
from ..model.history.episodes import Episode, Sight
from ..model.history.operation import Author, Operation
from ..store.outside import RESUME_SECONDS, Difference, Outside
from ..store.store import Store
from ..survey import Survey
from .lookout import Lookout
from .runs import PHASE_SECONDS, Runs, loaded_in
from .sampler import Sampler


class Recorder:
    """Apart from `behind`, every method expects to be called in a session of the store."""

    def __init__(self, store: Store, survey: Survey) -> None:
        self.sampler = Sampler(store.database)
        self.lookout = Lookout(store)
        self.unsettled: dict[str, set[Path]] = {}
        """By agent, the files that may be half written, and are not recorded yet."""
        self._store, self._survey = store, survey
        self._outside = Outside(store.database)
        self._runs = Runs(store.history)
        self._recorded: dict[str, Mapping[Path, bytes]] = {}
        self._bursts_end: dict[str, float] = {}

    def behind(self, *, is_watching: bool) -> list[str]:
        """The agents whose files or sizes differ from those last recorded, or whose burst ended."""
        now = time.time() if is_watching else math.inf
        return [
            key
            for key, state in self._survey.states.items()
            if state.snapshot.files != self._recorded.get(key)
            or self.sampler.is_due(state)
            or self.unsettled.get(key)
            or self._bursts_end.get(key, now) < now
        ]

    def record(self, agent: str, *, is_watching: bool = False) -> MemoryState:
        """A watcher keeps an operation open for the rest of its burst. Anyone else ends it."""
        state, found = self._settled(agent)
        change, history = Change(tuple(found.edits)), self._store.history
        is_live = is_watching and agent in self._recorded
        sight = Sight(state.snapshot.files, state.snapshot.modified, is_live)
        episodes = state.memory.episodes(change, sight) if change.edits else ()
        with self._store.database.sql:
            for episode, after in zip(episodes, _after_each(state, episodes), strict=False):
                run, whole = self._runs.joined(episode, after, is_watching=is_watching)
                if whole.summary:
                    self._enter_routine(episode.change, after, run, whole)
                else:
                    self._enter_edit(episode.change, after, is_watching)
            self._outside.accept(state.snapshot, found)
            burst = history.open_burst(agent)
            if burst and not (is_watching and (episodes or self._goes_on(burst, change))):
                self._end(burst, state)
            self.sampler.catch_up(state)
            if change.edits:
                self._store.prune()
        self._recorded[agent] = state.snapshot.files
        self._bursts_end.pop(agent, None)
        if burst := history.open_burst(agent):
            self._bursts_end[agent] = burst.open_until or 0
        return state

    def forget(self, agent: str) -> None:
        """Its record has moved on without this recorder."""
        self._recorded.pop(agent, None)

    def _settled(self, agent: str) -> tuple[MemoryState, Difference]:
        """Gives a half-written file a moment to be finished, but waits for none of them twice."""
        deadline = time.time() + RESUME_SECONDS
        while True:
            state = self._survey.states[agent]
            # Another Sevenfold may have written, and recorded, while we waited for the lock.
            if state.reading.is_stale():
                state = self._survey.reread(agent)
            found = self._outside.compare(state.snapshot)
            if found.unsettled <= self.unsettled.get(agent, set()) or time.time() > deadline:
                self.unsettled[agent] = found.unsettled
                return state, found
            time.sleep(max(min(found.settles_at - time.time(), 0.05), 0))

    def _goes_on(self, burst: Operation, change: Change) -> bool:
        if time.time() > (burst.open_until or 0):
            return False
        return not change.edits or continues(burst, self._store.history.change(burst.id), change)

    def _enter_edit(self, change: Change, state: MemoryState, is_watching: bool) -> None:
        burst = self._store.history.open_burst(state.agent.key)
        is_joined = is_watching and burst and not is_routine(burst, state)
        if burst and not (is_joined and self._goes_on(burst, change)):
            self._end(burst, state.after(change.reversed()))
            burst = None
        self._enter(change, state, burst)

    def _enter_routine(
        self, change: Change, state: MemoryState, run: Operation | None, whole: Episode
    ) -> None:
        """It is looked at at once, as nobody can tell whether another phase will follow."""
        history = self._store.history
        if (burst := history.open_burst(state.agent.key)) and burst != run:
            self._end(burst, state.after(change.reversed()))
        operation = self._enter(change, state, run, whole.summary)
        if not loaded_in(whole.change, state):
            history.keep_open(operation.id, time.time() + PHASE_SECONDS)
        if run is None or not is_routine(run, state) or loaded_in(change, state):
            self.lookout.examine(state, operation)

    def _enter(
        self, change: Change, state: MemoryState, burst: Operation | None, routine: str = ""
    ) -> Operation:
        """`routine` is the summary of a run of the runtime's routine."""
        history, agent = self._store.history, state.agent.key
        whole = history.change(burst.id).then(change) if burst else change
        before = state.after(whole.reversed())
        if routine:
            description = describe(before, state, state.memory.routine, routine, Author.OUTSIDE)
        else:
            description = describe_outside(whole, before, state)
        if burst:
            history.extend(number := burst.id, description, change.edits)
            self.sampler.reopen(agent, number)
        else:
            number = history.add(description, change.edits)
        history.keep_open(number, time.time() + GAP_SECONDS)
        arrived = [note for note in state.snapshot.notes if note not in before.snapshot.notes]
        since = None if routine else self._runs.latest_id(state)
        self._store.ledger.add_arrivals(agent, number, arrived, since)
        for new, old in reannotated(before, state).items() if routine else ():
            self._store.ledger.inherit(new, [old])
        return history.get(number)

    def _end(self, burst: Operation, state: MemoryState) -> None:
        self._store.history.keep_open(burst.id, None)
        if not is_routine(burst, state):
            self.lookout.examine(state, burst)


def _after_each(state: MemoryState, episodes: Sequence[Episode]) -> list[MemoryState]:
    """The memory as each episode left it. `state` is what the last one left."""
    states, undone = [state], Change()
    for episode in reversed(episodes[1:]):
        undone = undone.then(episode.change.reversed())
        states.append(state.after(undone))
    return states[::-1]
