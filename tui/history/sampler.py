"""Keeps the record of each agent's sizes in step with its history."""

import time
from dataclasses import replace

from ..curate.state import MemoryState
from ..model.history.growth import Sample
from ..model.history.operation import Author, Operation
from ..model.layers import Level
from ..store.database import Database
from ..store.tables.history import History
from ..store.tables.samples import Samples
from ..store.tables.sightings import Sightings

#: A change that is no operation, such as a longer conversation, is sampled at most this often.
QUIET_SECONDS = 60
_MOST_REPLAYED = 200
_REPLAY_SECONDS = 3


class Sampler:
    def __init__(self, database: Database) -> None:
        self._history = History(database)
        self._samples = Samples(database)
        self._sightings = Sightings(database)
        self._known: dict[tuple[str, str], list[Sample]] = {}
        self._unchanged: dict[str, object] = {}
        """The meters of each agent that were last found to be as its latest sample has them."""

    def past(self, state: MemoryState) -> list[Sample]:
        return self._known.get((state.agent.key, state.tokenizer.name), [])

    def is_due(self, state: MemoryState) -> bool:
        if not (past := self.past(state)):
            return True
        is_time = time.time() - past[-1].time > QUIET_SECONDS
        if not is_time or self._unchanged.get(state.agent.key) is state.meters:
            return False
        if is_same := _sample(state, past[-1].time) == past[-1] or _is_partial(state):
            self._unchanged[state.agent.key] = state.meters
        return not is_same

    def forget(self, agent: str) -> None:
        self._unchanged.pop(agent, None)

    def reopen(self, agent: str, operation: int) -> None:
        self._samples.reopen(agent, operation)

    def catch_up(self, state: MemoryState) -> None:
        """Expects the history to be up to date with `state`, and its lock to be held."""
        key = state.agent.key, state.tokenizer.name
        count, latest, sampled = self._samples.summary(*key)
        past = self._known.get(key)
        if not past or (len(past), past[-1].time) != (count, latest):
            past = self._known[key] = self._samples.of(*key)[0]
        operations = self._history.operations([state.agent.key], _MOST_REPLAYED, after=sampled)
        if operations:
            new = self._replayed(state, operations, past)
        elif self.is_due(state):
            new = [_sample(state, time.time())]
        else:
            return
        self._samples.add(*key, operations[0].id if operations else sampled, new)
        past += new

    def _replayed(
        self, state: MemoryState, operations: list[Operation], past: list[Sample]
    ) -> list[Sample]:
        """Operations with no sample, such as those under another tokenizer, are walked back."""
        moments = [_happened(operations[0], state), *(older.time for older in operations[1:])]
        if not past and len(operations) < _MOST_REPLAYED:
            moments.append(self._sightings.first_seen(state.agent.key) or moments[-1])
        samples, deadline = [_sample(state, moments[0])], time.time() + _REPLAY_SECONDS
        for operation, moment in zip(operations, moments[1:], strict=False):
            state = state.after(self._history.change(operation.id).reversed())
            samples.append(_without_conversation(Sample.of(state.meters, moment)))
            if time.time() > deadline:
                break
        floor = past[-1].time if past else 0
        return [replace(s, time=(floor := max(floor, s.time))) for s in reversed(samples)]


def _is_partial(state: MemoryState) -> bool:
    return bool(state.reading.unread_bytes)


def _sample(state: MemoryState, moment: float) -> Sample:
    sample = Sample.of(state.meters, moment)
    return _without_conversation(sample) if _is_partial(state) else sample


def _happened(operation: Operation, state: MemoryState) -> float:
    """An edit made while Sevenfold was closed is older than its record."""
    written = filter(None, map(state.snapshot.modified.get, operation.paths))
    if operation.description.author is Author.OUTSIDE:
        return min(operation.time, max(written, default=operation.time))
    return operation.time


def _without_conversation(sample: Sample) -> Sample:
    """The history holds no transcripts."""
    return Sample(
        sample.time, (None, *sample.sent[Level.PAD :]), (None, *sample.stored[Level.PAD :])
    )
