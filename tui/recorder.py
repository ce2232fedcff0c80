"""Enters in the history what agents have written."""

import math
import time
from collections.abc import Mapping
from pathlib import Path

from .curate.descriptions import describe_outside
from .curate.state import MemoryState
from .lookout import Lookout
from .model.bursts import GAP_SECONDS, continues
from .model.change import Change
from .model.operation import Operation
from .sampler import Sampler
from .store.outside import RESUME_SECONDS, Difference, Outside
from .store.store import Store
from .survey import Survey


class Recorder:
    """Apart from `behind`, every method expects to be called in a session of the store."""

    def __init__(self, store: Store, survey: Survey) -> None:
        self.sampler = Sampler(store.database)
        self.lookout = Lookout(store)
        self.unsettled: dict[str, set[Path]] = {}
        """By agent, the files that may be half written, and are not recorded yet."""
        self._store, self._survey = store, survey
        self._outside = Outside(store.database)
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
        with self._store.database.sql:
            burst = history.open_burst(agent)
            is_over = burst is not None and not (is_watching and self._goes_on(burst, change))
            if burst and is_over:
                self._end(burst, state.after(change.reversed()))
            if change.edits:
                burst = self._enter(change, state, None if is_over else burst)
            self._outside.accept(state.snapshot, found)
            if burst and change.edits and not is_watching:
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

    def _enter(self, change: Change, state: MemoryState, burst: Operation | None) -> Operation:
        history, agent = self._store.history, state.agent.key
        whole = history.change(burst.id).then(change) if burst else change
        before = state.after(whole.reversed())
        description = describe_outside(whole, before, state)
        if burst:
            history.extend(number := burst.id, description, change.edits)
            self.sampler.reopen(agent, number)
        else:
            number = history.add(description, change.edits)
        history.keep_open(number, time.time() + GAP_SECONDS)
        arrived = [note for note in state.snapshot.notes if note not in before.snapshot.notes]
        self._store.ledger.add_arrivals(agent, number, arrived)
        return history.get(number)

    def _end(self, burst: Operation, state: MemoryState) -> None:
        self._store.history.keep_open(burst.id, None)
        self.lookout.examine(state, burst)
