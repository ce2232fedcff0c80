"""The one door through which the app and the command line reach the core."""

import contextlib
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .curate.curator import Curator, in_sequence
from .curate.editing import Passage, edited, passage_of
from .curate.p6 import Classifier
from .curate.proposal import Proposal, Queue, work_out
from .curate.remedy import Remedy
from .curate.state import MemoryState
from .model.blocks import Block, Kind
from .model.errors import NoMemoryError, RefusedError, StaleError, UsageError
from .model.growth import Growth
from .model.meters import Tokenizer
from .model.operation import Operation
from .model.passages import passage
from .model.snapshot import Problem
from .places import Places
from .settings import load_settings
from .store.opened import remember
from .store.pending import is_pending
from .survey import Survey
from .tokens.counter import CounterSource
from .watch.watcher import Listener, Watcher

if TYPE_CHECKING:
    from .recorder import Recorder


class Workspace:
    """Safe to call from any thread. A `name` is an agent's name, and an `agent` its key."""

    def __init__(
        self,
        places: Places,
        *,
        tokenizer: str | None = None,
        budget: int | None = None,
        read_only: bool = False,
        deleted_too: bool = False,
        everywhere: bool = False,
    ) -> None:
        """With `everywhere`, it also covers the runtimes' own folders and those opened before."""
        self.places = places
        self.read_only = read_only
        self.everywhere = everywhere
        self._counters = CounterSource(
            tokenizer or load_settings(places).tokenizer,
            places.vocabularies,
            may_download=not places.offline,
        )
        self._survey = Survey(places, budget, everywhere)
        self._counted: dict[str, Curator] = {}
        self._recorder: Recorder | None = None
        self._watcher: Watcher | None = None
        self._lock = threading.RLock()
        # A session ends any change that a crash left, and an older history yields its places.
        if everywhere or is_pending(places.state):
            with contextlib.suppress(RefusedError), self._session():
                pass
        self.refresh()
        if deleted_too and not self._survey.states:
            history = self._opened().history
            self._survey.include_deleted(lambda path: history.last_seen(path) is not None)
            self.refresh()
        if not self._survey.states and everywhere:
            raise NoMemoryError(
                "No agent was found here, in a runtime's own folders, or in a place opened before.",
                "Run `sevenfold` in a project once, and it is listed from then on.",
            )
        if not self._survey.states:
            looked = "\n".join(f"  {place}" for place in dict.fromkeys(self._survey.looked))
            raise NoMemoryError(
                f"No agent memory was found from {places.start}. Sevenfold looked for:\n{looked}",
                "Run it in a project that an agent works in, or try `sevenfold demo`.",
            )
        if any(memory.is_local for memory in self._survey.sites.here.memories):
            remember(places.state, places.start)

    @property
    def tokenizer(self) -> Tokenizer:
        return self._counters.current()

    @property
    def counting_method(self) -> str:
        return self._counters.method()

    @property
    def skipped(self) -> list[Problem]:
        """The known places that could not be searched."""
        return [Problem(*skipped) for skipped in self._survey.sites.skipped.items()]

    def states(self, name: str | None = None) -> list[MemoryState]:
        """Every agent, the main one first; or only the named one."""
        states = list(self._survey.states.values())
        found = [state for state in states if name in (None, state.agent.name)]
        if not found:
            names = ", ".join(state.agent.name for state in states)
            raise UsageError(f"No agent here is called {name!r}.", f"The agents are: {names}.")
        return found

    def watch(self, listener: Listener) -> None:
        """Tell `listener`, from other threads, what to pass to `refresh`."""
        with self._lock:
            self._watcher = Watcher(listener)
            self._watcher.follow(self._survey.watched_folders())
            self._watcher.start()

    def refresh(self, suspects: Collection[Path] | None = None) -> None:
        with self._lock:
            if self._survey.refresh(self.tokenizer, suspects) and self._watcher:
                self._watcher.follow(self._survey.watched_folders())

    def record(self) -> None:
        """Enter in the history whatever changed on disk since the last record."""
        with self._lock:
            if behind := self._opened().behind():
                with self._session() as recorder:
                    for agent in behind:
                        recorder.record(agent)

    def log(self, name: str | None = None, most: int | None = None) -> list[Operation]:
        self.record()
        with self._session() as recorder:
            return recorder.history.operations([s.agent.key for s in self.states(name)], most)

    def history_revision(self) -> object:
        """Differs whenever any Sevenfold has recorded or decided something."""
        with self._lock:
            return self._opened().database.revision()

    def curator(self, agent: str) -> Curator:
        self.record()
        with self._session() as recorder:
            state = self._survey.states[agent]
            notes, pad = state.snapshot.notes, state.memory.pads[0]
            return Curator(state, recorder.ledger.decisions(agent, notes, pad))

    def curators(self, name: str | None = None) -> list[Curator]:
        return [self.curator(state.agent.key) for state in self.states(name)]

    def growth(self, state: MemoryState) -> Growth:
        """As far as it has been recorded, and then the present. Never waits for the lock."""
        past = self._recorder.sampler.past(state) if self._recorder else []
        return Growth.until(past, state.meters, time.time())

    def waiting(self, agent: str) -> int:
        """The length of its queues. They are counted again only if they can have changed."""
        with self._lock:
            if agent not in self._survey.states:  # Another runtime has claimed its pad.
                return 0
            curator = self.curator(agent)
        if agent not in self._counted or self._counted[agent].inputs != curator.inputs:
            self._counted[agent] = curator
        return self._counted[agent].waiting

    def capture(self, agent: str, text: str) -> Block:
        """Put a passage of the conversation in the P6 queue. It changes no memory file."""
        with self._writing(agent) as (recorder, state):
            block = passage(text, state.memory.pads[0])
            recorder.ledger.add_passage(agent, block)
            recorder.ledger.take_back(agent, [Classifier.subject(block)])
            return block

    def withdraw(self, agent: str, captured: Block) -> None:
        with self._writing(agent) as (recorder, _):
            recorder.ledger.remove_passage(agent, captured)

    def approve(self, proposals: Sequence[Proposal]) -> Operation:
        """Apply proposals of one agent as one operation, if each is still what was shown."""
        with self._writing(proposals[0].state.agent.key) as (recorder, state):
            current = [work_out(proposal.idea, state) for proposal in proposals]
            for shown, now in zip(proposals, current, strict=True):
                placed = (block for block in now.idea.blocks if block.kind is not Kind.PASSAGE)
                is_there = all(block.id in state.snapshot.notes for block in placed)
                if now.id != shown.id or not is_there:
                    raise StaleError(
                        "The memory has changed since this was proposed.", "Review the new diff."
                    )
            return recorder.approve(in_sequence(current))

    def approve_lossless(self, agent: str, queue: Queue) -> Operation | None:
        with self._writing(agent) as (recorder, _):
            curator = self.curator(agent)
            if steps := curator.lossless(queue):
                return recorder.approve(steps)
            if blocked := next((p.blocked for p in curator.queue(queue) if p.blocked), ""):
                raise RefusedError(blocked)
            return None

    def apply(self, shown: Remedy) -> Operation:
        """Apply a remedy, if it is still what was shown."""
        with self._writing(shown.state.agent.key) as (recorder, state):
            now = replace(shown, state=state)
            if now.id != shown.id:
                raise StaleError("The memory has changed since this was shown.", "Look again.")
            return recorder.apply(state, now.change, now.action, now.summary)

    def reject(self, proposal: Proposal) -> None:
        with self._writing(proposal.state.agent.key) as (recorder, state):
            recorder.ledger.reject(state.agent.key, proposal.idea.queue, proposal.idea.subjects)

    def take_back_rejection(self, proposal: Proposal) -> None:
        with self._writing(proposal.state.agent.key) as (recorder, state):
            recorder.ledger.take_back(state.agent.key, proposal.idea.subjects)

    def clear_rejections(self, agent: str, queue: Queue) -> None:
        with self._writing(agent) as (recorder, _):
            recorder.ledger.clear_rejections(agent, queue)

    def passage(self, agent: str, path: Path, block: Block | None) -> Passage:
        """Some text for the person's editor. Raises now if saving it would be refused."""
        self._check_writable()
        return passage_of(self._survey.states[agent], path, block)

    def save_edit(self, agent: str, passage: Passage, text: bytes) -> Operation | None:
        with self._writing(agent) as (recorder, state):
            change = edited(state, passage, text)
            return recorder.apply(state, change, "edit", passage.label) if change.edits else None

    def undo(self, number: int | None = None, name: str | None = None) -> Operation:
        """Revert an operation; by default our latest that still stands, the main agent's first."""
        target, agent = self._to_undo(number, name)
        with self._writing(agent) as (recorder, state):
            return recorder.undo(state, target.id)

    def close(self) -> None:
        if self._watcher is not None:
            self._watcher.stop()
        with self._lock:
            if self._recorder is not None:
                self._recorder.database.close()
            self._recorder = self._watcher = None

    def _to_undo(self, number: int | None, name: str | None) -> tuple[Operation, str]:
        for agent in (state.agent for state in self.states(name)):
            for operation in self.log(agent.name):
                owner = operation.description.agent
                if operation.id == number:
                    return operation, owner if owner in self._survey.states else agent.key
                if number is None and owner == agent.key and operation.is_standing_decision:
                    return operation, owner
        if number is None:
            raise RefusedError("There is nothing of Sevenfold's to undo.")
        raise UsageError(f"This memory has no operation {number}.", "`sevenfold log` lists them.")

    def _check_writable(self) -> None:
        if self.read_only:
            raise RefusedError("Sevenfold was started with --read-only.")

    def _opened(self) -> "Recorder":
        # Imported here so that `status` and `show` neither pay for the history nor create it.
        from .recorder import Recorder

        self._recorder = self._recorder or Recorder(self.places.state, self._survey)
        return self._recorder

    @contextlib.contextmanager
    def _session(self) -> Iterator["Recorder"]:
        with self._lock, self._opened().session():
            yield self._opened()

    @contextlib.contextmanager
    def _writing(self, agent: str) -> Iterator[tuple["Recorder", MemoryState]]:
        self._check_writable()
        with self._session() as recorder:
            self._survey.reread(agent)
            yield recorder, recorder.record(agent)
