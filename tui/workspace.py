"""The one door through which the app and the command line reach the core."""

import contextlib
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .curate import curator as curation
from .curate.curator import Curator
from .curate.descriptions import describe, describe_outside
from .curate.editing import Passage, edited
from .curate.proposal import Proposal, Queue, work_out
from .curate.state import MemoryState
from .model.change import Change
from .model.decisions import Decisions
from .model.errors import NoMemoryError, RefusedError, StaleError, UsageError
from .model.operation import Author, Operation
from .model.visible import counted
from .places import Places
from .settings import load_settings
from .survey import Survey
from .tokens.counter import Counter, CounterSource

if TYPE_CHECKING:
    from .store.ledger import Standings
    from .store.store import Store

UNDO = "undo"


class Workspace:
    """Safe to call from any thread. What it returns is immutable."""

    def __init__(
        self,
        places: Places,
        *,
        tokenizer: str | None = None,
        budget: int | None = None,
        read_only: bool = False,
    ) -> None:
        settings = load_settings(places)
        budgets = (
            replace(settings.budgets, pad=budget, identity=budget) if budget else settings.budgets
        )
        self.places = places
        self.read_only = read_only
        self._counters = CounterSource(
            tokenizer or settings.tokenizer, places.vocabularies, may_download=not places.offline
        )
        self._survey = Survey(places, budgets)
        self._store: Store | None = None
        self._recorded: dict[str, Mapping[Path, bytes]] = {}
        self._lock = threading.RLock()
        self.refresh()
        if not self._survey.states:
            looked = "\n".join(f"  {place}" for place in dict.fromkeys(self._survey.looked))
            raise NoMemoryError(
                f"No agent memory was found from {places.start}. Sevenfold looked for:\n{looked}",
                "Run it in a project that an agent works in, or try `sevenfold demo`.",
            )

    @property
    def counter(self) -> Counter:
        return self._counters.current()

    @property
    def counting_method(self) -> str:
        return self._counters.method()

    def states(self, name: str | None = None) -> list[MemoryState]:
        """Every agent, the main one first; or only the named one."""
        states = list(self._survey.states.values())
        found = [state for state in states if name in (None, state.agent.name)]
        if not found:
            names = ", ".join(state.agent.name for state in states)
            raise UsageError(f"No agent here is called {name!r}.", f"The agents are: {names}.")
        return found

    def refresh(self, suspects: Collection[Path] | None = None) -> None:
        with self._lock:
            self._survey.refresh(self.counter, suspects)

    def watched_folders(self) -> set[Path]:
        with self._lock:
            return self._survey.watched_folders()

    def record(self) -> None:
        """Enter in the history whatever changed on disk since the last record."""
        with self._lock:
            states = self._survey.states
            if behind := [
                k for k, s in states.items() if s.snapshot.files != self._recorded.get(k)
            ]:
                with self._session() as store:
                    for key in behind:
                        self._record(store, key)

    def log(self, name: str | None = None, most: int | None = None) -> list[Operation]:
        self.record()
        with self._session() as store:
            return store.history.operations([state.agent.key for state in self.states(name)], most)

    def history_revision(self) -> object:
        with self._lock:
            return self._store.database.revision() if self._store else None

    def decisions(self, state: MemoryState) -> Decisions:
        with self._session() as store:
            return store.ledger.decisions(state.agent.key, state.snapshot.notes)

    def curators(self, name: str | None = None) -> list[Curator]:
        with self._lock:
            self.record()
            return [Curator(state, self.decisions(state)) for state in self.states(name)]

    def check_writable(self) -> None:
        if self.read_only:
            raise RefusedError("Sevenfold was started with --read-only.")

    def approve(self, proposals: Sequence[Proposal]) -> Operation:
        """Apply proposals of one agent as one operation, if each is still what was shown."""
        with self._writing(proposals[0].state.agent.key) as (store, state):
            current = [work_out(proposal.idea, state) for proposal in proposals]
            for shown, now in zip(proposals, current, strict=True):
                if shown.blocked and now.blocked:
                    raise RefusedError(now.blocked)
                is_there = all(block.id in state.snapshot.notes for block in now.idea.blocks)
                if now.id != shown.id or not is_there:
                    raise StaleError(
                        "The memory has changed since this was proposed.", "Review the new diff."
                    )
            return self._apply_steps(store, curation.in_sequence(current))

    def approve_lossless(self, agent: str, queue: Queue) -> Operation | None:
        with self._writing(agent) as (store, state):
            curator = Curator(state, store.ledger.decisions(agent, state.snapshot.notes))
            if steps := curator.lossless(queue):
                return self._apply_steps(store, steps)
            if blocked := next((p.blocked for p in curator.queue(queue) if p.blocked), ""):
                raise RefusedError(blocked)
            return None

    def reject(self, proposal: Proposal) -> None:
        with self._writing(proposal.state.agent.key) as (store, state):
            store.ledger.reject(state.agent.key, proposal.idea.queue, proposal.idea.subjects)

    def take_back_rejection(self, proposal: Proposal) -> None:
        with self._writing(proposal.state.agent.key) as (store, state):
            store.ledger.take_back(state.agent.key, proposal.idea.subjects)

    def clear_rejections(self, agent: str, queue: Queue) -> None:
        with self._writing(agent) as (store, _):
            store.ledger.clear_rejections(agent, queue)

    def save_edit(self, agent: str, passage: Passage, text: bytes) -> Operation | None:
        """Save what a person made of a passage in their editor, merged with any edits since."""
        with self._writing(agent) as (store, state):
            change = edited(state, passage, text)
            if not change.edits:
                return None
            return self._apply(store, state, change, "edit", f"edited {passage.label}")

    def undo(self, operation: int | None = None, name: str | None = None) -> Operation:
        """Revert an operation; by default our latest that still stands, the main agent's first."""
        from .store.undo import inverse

        with self._lock:
            target, agent = self._to_undo(operation, name)
            with self._writing(agent) as (store, state):
                if store.history.get(target.id).undone:
                    raise RefusedError(f"Operation {target.id} has already been undone.")
                change = inverse(store.history.change(target.id), state.memory.merge)
                summary = f"#{target.id}, {target.description.summary}"
                standings = store.ledger.standings_before(target.id)
                return self._apply(store, state, change, UNDO, summary, standings, target.id)

    def close(self) -> None:
        with self._lock:
            if self._store is not None:
                self._store.database.close()
                self._store = None

    def _to_undo(self, number: int | None, name: str | None) -> tuple[Operation, str]:
        for state in self.states(name):
            for operation in self.log(state.agent.name):
                told = operation.description
                is_ours = told.author is Author.SEVENFOLD and told.agent == state.agent.key
                stands = is_ours and told.action != UNDO and not operation.undone
                if operation.id == number or (number is None and stands):
                    return (
                        operation,
                        told.agent if told.agent in self._survey.states else state.agent.key,
                    )
        if number is None:
            raise RefusedError("There is nothing of Sevenfold's to undo.")
        raise UsageError(f"This memory has no operation {number}.", "`sevenfold log` lists them.")

    @contextlib.contextmanager
    def _session(self) -> Iterator["Store"]:
        # Imported here so that `status` and `show` neither pay for the store nor create it.
        from .store.store import Store

        with self._lock:
            self._store = self._store or Store(self.places.state)
            with self._store.session() as store:
                yield store

    @contextlib.contextmanager
    def _writing(self, agent: str) -> Iterator[tuple["Store", MemoryState]]:
        self.check_writable()
        with self._session() as store:
            self._survey.reread(agent)
            yield store, self._record(store, agent)

    def _record(self, store: "Store", agent: str) -> MemoryState:
        from .store.outside import catch_up

        state = self._survey.states[agent]
        # Another Sevenfold may have written, and recorded, while we waited for the lock.
        if state.reading.is_stale():
            state = self._survey.reread(agent)
        with store.database.sql:
            change = catch_up(store.history, store.ledger, state.snapshot)
            if change.edits:
                store.history.add(describe_outside(change, state), change.edits)
        self._recorded[agent] = state.snapshot.files
        return state

    def _apply_steps(self, store: "Store", steps: Sequence[Proposal]) -> Operation:
        from .store.ledger import SETTLED

        if blocked := next((step.blocked for step in steps if step.blocked), ""):
            raise RefusedError(blocked)
        ideas = [step.idea for step in steps]
        summary = "; ".join(f"{i.verdict}: {i.title}" if i.verdict else i.title for i in ideas[:3])
        if len(ideas) > 3:
            summary += f"; and {counted(len(ideas) - 3, 'other')}"
        action = "+".join(dict.fromkeys(idea.queue.value for idea in ideas))
        decided = {block.id: SETTLED for i in ideas if i.queue is Queue.P6 for block in i.blocks}
        return self._apply(
            store, steps[0].state, curation.combined(steps), action, summary, decided
        )

    def _apply(
        self,
        store: "Store",
        state: MemoryState,
        change: Change,
        action: str,
        summary: str,
        standings: "Standings | None" = None,
        undoes: int | None = None,
    ) -> Operation:
        from .store.ledger import SETTLED

        if refusal := state.refusal(change):
            raise RefusedError(refusal)
        after = state.after(change)
        old, new = state.snapshot.notes.keys(), after.snapshot.notes.keys()
        # What we write needs no verdict. What we remove needs one again if it comes back.
        standings = {
            **dict.fromkeys(new - old, SETTLED),
            **(standings or {}),
            **dict.fromkeys(old - new),
        }
        description = describe(state, after, action, summary, undoes=undoes)
        try:
            return store.writer.apply(change, description, standings, state.memory.merge)
        finally:
            self._survey.reread(state.agent.key)
            self._recorded.pop(state.agent.key, None)
