"""Enters in the history what agents have written."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from ..curate.history.descriptions import describe, describe_outside
from ..curate.history.routines import is_routine, reannotated
from ..curate.state import MemoryState
from ..model.change import Change
from ..model.history.bursts import GAP_SECONDS, continues
from ..model.history.episodes import Episode, Sight
from ..model.history.operation import Author, Operation
from ..model.layers import Level
from ..store.outside import RESUME_SECONDS, Difference, Outside
from ..store.store import Store
from ..survey import Survey
from .lookout import Lookout
from .runs import PHASE_SECONDS, Runs, loaded_in
from .sampler import Sampler


@dataclass
class _Recorded:
    """An agent as it was last recorded."""

    state: MemoryState
    others_writes: int
    left: set[Path]
    """Files that are no longer part of it, and whose deletion is yet to be seen."""

    def takes_in(self, state: MemoryState) -> bool:
        if state is not self.state and state.snapshot.files == self.state.snapshot.files:
            self.state = state  # So that the older one is not kept alive.
        return state is self.state

    def differences(self, state: MemoryState) -> set[Path]:
        old, new = self.state.snapshot.files, state.snapshot.files
        if list(old) == list(new):
            sides = zip(new, old.values(), new.values(), strict=True)
            return {path for path, before, after in sides if before is not after} | self.left
        return {path for path in (*old, *new) if old.get(path) is not new.get(path)} | self.left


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
        self._recorded: dict[str, _Recorded] = {}
        self._bursts_end: dict[str, float] = {}
        self._burst_began: dict[str, MemoryState] = {}

    def behind(self, *, is_watching: bool) -> list[str]:
        """The agents whose files or sizes differ from those last recorded, or whose burst ended."""
        now = time.time() if is_watching else math.inf
        return [
            key
            for key, state in self._survey.states.items()
            if not (key in self._recorded and self._recorded[key].takes_in(state))
            or self.sampler.is_due(state)
            or self.unsettled.get(key)
            or self._bursts_end.get(key, now) < now
        ]

    def record(self, agent: str, *, is_watching: bool = False) -> MemoryState:
        """A watcher keeps an operation open for the rest of its burst. Anyone else ends it."""
        last = self._recorded.get(agent) if is_watching else None
        state, found = self._settled(agent, last)
        change, history = Change(tuple(found.edits)), self._store.history
        sight = Sight(state.snapshot.files, state.snapshot.modified, last is not None)
        episodes = state.memory.episodes(change, sight) if change.edits else ()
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
        self._recorded[agent] = _Recorded(state, self._others_writes(), found.left)
        self._bursts_end.pop(agent, None)
        if burst := history.open_burst(agent):
            self._bursts_end[agent] = burst.open_until or 0
        else:
            self._burst_began.pop(agent, None)
        return state

    def forget(self, agent: str) -> None:
        """Its record has moved on without this recorder."""
        self._recorded.pop(agent, None)
        self._burst_began.pop(agent, None)
        self.sampler.forget(agent)

    def _others_writes(self) -> int:
        return self._store.database.revision()[0]

    def _settled(self, agent: str, last: _Recorded | None) -> tuple[MemoryState, Difference]:
        """Gives a half-written file a moment to be finished, but waits for none of them twice."""
        deadline, waited_for = time.time() + RESUME_SECONDS, self.unsettled.get(agent, set())
        # Another Sevenfold may have written, and recorded, while we waited for the lock.
        if last and last.others_writes == self._others_writes():
            state = self._survey.states[agent]
            among = last.differences(state) | waited_for
            found = self._outside.compare(state.snapshot, among)
            # So may we, for another agent that read a shared file a moment later.
            if not (found.unsettled or (state.company.files and state.reading.is_stale(among))):
                self.unsettled.pop(agent, None)
                return state, found
        while True:
            state = self._survey.catch_up(agent)
            found = self._outside.compare(state.snapshot)
            if found.unsettled <= waited_for or time.time() > deadline:
                self.unsettled[agent] = found.unsettled
                return state, found
            time.sleep(max(min(found.settles_at - time.time(), 0.05), 0))

    def _before(self, change: Change, state: MemoryState) -> MemoryState:
        """The memory without a change: as it was seen then, if nothing else has moved since."""
        agent, last = state.agent.key, self._recorded.get(state.agent.key)
        for old in (self._burst_began.get(agent), last and last.state):
            if old and _is_all_between(change, old, state):
                return old
        return state.after(change.reversed())

    def _goes_on(self, burst: Operation, change: Change) -> bool:
        if time.time() > (burst.open_until or 0):
            return False
        return not change.edits or continues(burst, self._store.history.change(burst.id), change)

    def _enter_edit(self, change: Change, state: MemoryState, is_watching: bool) -> None:
        burst = self._store.history.open_burst(state.agent.key)
        is_joined = is_watching and burst and not is_routine(burst, state)
        if burst and not (is_joined and self._goes_on(burst, change)):
            self._end(burst, self._before(change, state))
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
        before = self._burst_began[agent] = self._before(whole, state)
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
        arrived = [*filterfalse(before.snapshot.notes.__contains__, state.snapshot.notes)]
        since = None if routine else self._runs.latest_id(state)
        self._store.ledger.add_arrivals(agent, number, arrived, since)
        for new, old in reannotated(before, state).items() if routine else ():
            self._store.ledger.inherit(new, [old])
        return history.get(number)

    def _end(self, burst: Operation, state: MemoryState) -> None:
        self._store.history.keep_open(burst.id, None)
        if not is_routine(burst, state):
            self.lookout.examine(state, burst)


def _is_all_between(change: Change, old: MemoryState, new: MemoryState) -> bool:
    """Whether the change accounts for all that differs in what a description tells."""
    if (old.memory, old.tokenizer) != (new.memory, new.tokenizer):
        return False
    undone = dict(new.snapshot.files)
    for edit in change.edits:
        if edit.before is None:
            undone.pop(edit.path, None)
        else:
            undone[edit.path] = edit.before
    if undone != old.snapshot.files:
        return False
    touched = {state.snapshot.level_of(path) for path in change.paths for state in (old, new)}
    levels = (level for level in Level if Level.PAD <= level <= Level.NETWORK)
    sizes = ((old.meters[level], new.meters[level]) for level in levels if level not in touched)
    return all(
        (one.prompt_tokens, one.stored_tokens) == (other.prompt_tokens, other.stored_tokens)
        for one, other in sizes
    )


def _after_each(state: MemoryState, episodes: Sequence[Episode]) -> list[MemoryState]:
    """The memory as each episode left it. `state` is what the last one left."""
    states, undone = [state], Change()
    for episode in reversed(episodes[1:]):
        undone = undone.then(episode.change.reversed())
        states.append(state.after(undone))
    return states[::-1]
