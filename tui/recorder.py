"""Keeps the store and the survey in step: outside edits go in, and our changes go out."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .curate.curator import combined
from .curate.descriptions import describe, describe_outside, summary_of
from .curate.proposal import Proposal, Queue
from .curate.state import MemoryState
from .model.change import Change
from .model.errors import RefusedError
from .model.operation import Operation
from .sampler import Sampler
from .store.database import Database
from .store.history import History
from .store.ledger import SETTLED, Ledger, Standings
from .store.outside import catch_up
from .store.undo import inverse
from .store.writer import Writer
from .survey import Survey


class Recorder:
    def __init__(self, folder: Path, survey: Survey) -> None:
        self.database = Database(folder)
        self.history = History(self.database)
        self.ledger = Ledger(self.database)
        self.sampler = Sampler(self.database)
        self._writer = Writer(self.database)
        self._survey = survey
        self._recorded: dict[str, Mapping[Path, bytes]] = {}

    @contextlib.contextmanager
    def session(self) -> Iterator[None]:
        """Exclusive use, among all Sevenfolds, with any half-written change rolled back first."""
        with self.database.locked(), self.database.sql:
            self._writer.recover()
            yield

    def behind(self) -> list[str]:
        """The agents whose files or sizes differ from those last recorded."""
        return [
            key
            for key, state in self._survey.states.items()
            if state.snapshot.files != self._recorded.get(key) or self.sampler.is_due(state)
        ]

    def record(self, agent: str) -> MemoryState:
        state = self._survey.states[agent]
        # Another Sevenfold may have written, and recorded, while we waited for the lock.
        if state.reading.is_stale():
            state = self._survey.reread(agent)
        with self.database.sql:
            change = catch_up(self.history, self.ledger, state.snapshot)
            if change.edits:
                self.history.add(describe_outside(change, state), change.edits)
            self.sampler.catch_up(state)
        self._recorded[agent] = state.snapshot.files
        return state

    def approve(self, steps: Sequence[Proposal]) -> Operation:
        """Apply proposals, each worked out after the last, as one operation."""
        if blocked := next((step.blocked for step in steps if step.blocked), ""):
            raise RefusedError(blocked)
        ideas = [step.idea for step in steps]
        action = "+".join(dict.fromkeys(idea.queue.value for idea in ideas))
        decided = {block.id: SETTLED for i in ideas if i.queue is Queue.P6 for block in i.blocks}
        return self.apply(steps[0].state, combined(steps), action, summary_of(ideas), decided)

    def undo(self, state: MemoryState, number: int) -> Operation:
        target = self.history.get(number)
        if target.undone:
            raise RefusedError(f"Operation {number} has already been undone.")
        done = self.history.change(number)
        change = inverse(done, state.memory.merge)
        summary = f"#{number}, {target.description.action} {target.description.summary}"
        standings = self.ledger.standings_before(number)
        operation = self.apply(state, change, "undo", summary, standings, undoes=number)
        left = [
            f"{edit.path} stays, with what was added to it later. Nothing may point to it now."
            for edit in done.edits
            if edit.before is None and edit.path.exists()
        ]
        return replace(operation, warnings=(*operation.warnings, *left))

    def apply(
        self,
        state: MemoryState,
        change: Change,
        action: str,
        summary: str,
        standings: Standings | None = None,
        undoes: int | None = None,
    ) -> Operation:
        if refusal := state.refusal(change):
            raise RefusedError(refusal)
        after = state.after(change)
        old, new = state.snapshot.notes.keys(), after.snapshot.notes.keys()
        # What we write needs no verdict. What we remove needs one again if it comes back.
        written, removed = dict.fromkeys(new - old, SETTLED), dict.fromkeys(old - new)
        standings = {**written, **(standings or {}), **removed}
        description = describe(state, after, action, summary, undoes=undoes)
        try:
            return self._writer.apply(change, description, standings, state.memory.merge)
        finally:
            self._survey.reread(state.agent.key)
            self._recorded.pop(state.agent.key, None)
