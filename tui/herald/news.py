"""What an agent has not yet heard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from ..curate.health.failures import Failure, Fault, oversize
from ..curate.state import MemoryState
from ..model.history.operation import Operation
from ..model.history.submission import Submission
from ..model.layers import LOADED_WHOLE, Level
from ..model.limits import Budgets
from ..model.snapshot import Agent
from ..places import Places
from ..runtimes import plain
from ..runtimes.base import Memory, Rank
from ..runtimes.claude_code.home import RUNTIME
from ..runtimes.disk import Disk
from ..runtimes.files import Signature
from ..runtimes.logs import Bookmark, Digest, Logs
from ..runtimes.reading import Reading
from ..settings import FILE_NAME, load_settings
from ..sites import Sites
from ..store.header import database_path
from ..store.peek import decided_after
from ..tokens.counter import Counter, CounterSource


@dataclass(frozen=True)
class News:
    agents: Sequence[Agent]
    has_two_pads: bool
    operations: Sequence[Operation]
    decisions: Sequence[Submission]
    """On the agent's own proposals."""
    breaches: Mapping[str, Failure]
    """By a name that stays while the figures change."""
    until: float
    is_whole: bool
    """False if the history could not be read."""


class _Unread(Logs):
    """No limit depends on the client's transcripts, and reading them can take many seconds."""

    def follow(
        self, path: Path, found: Signature, kind: type[Digest[Any]], spent: int = 0
    ) -> Bookmark:
        return Bookmark.empty(kind)


class Audience:
    """The memories that the hook's agent works with. They are read only when asked about."""

    def __init__(self, places: Places, name: str | None, tokenizer: str | None) -> None:
        self._places, self._name, self._tokenizer = places, name, tokenizer
        found = Sites(places, None, False, Disk()).memories(None)
        self._found = [(memory, budgets) for memory, budgets in found if self._may_hear(memory)]

    def __bool__(self) -> bool:
        return bool(self._found)

    @property
    def keys(self) -> list[str]:
        return [state.agent.key for state in self._states]

    @property
    def sources(self) -> set[Path]:
        """The files and folders one of which changes when there is news."""
        places = self._places
        files = {folder / FILE_NAME for folder in (places.config, *places.upward)}
        for state in self._states:
            loaded = {*state.memory.pads, *(doc.path for _, doc in state.snapshot.documents())}
            files |= loaded | {path.parent for path in loaded}
        return files | {places.start, database_path(places.state)}

    def news(self, since: float) -> News:
        found = decided_after(self._places.state, self.keys, since)
        operations, decisions = found or ([], [])
        return News(
            [state.agent for state in self._states],
            sum(len(state.snapshot[Level.PAD].documents) for state in self._states) > 1,
            _standing(operations),
            [each for each in decisions if not each.by],
            dict(breach for state in self._states for breach in _breaches(state)),
            max([since, *(op.time for op in operations), *(each.time for each in decisions)]),
            found is not None,
        )

    def _may_hear(self, memory: Memory) -> bool:
        if self._name:
            return self._name in (memory.agent.name, *memory.former_names)
        return memory.agent.runtime in (RUNTIME, plain.RUNTIME) and memory.rank != Rank.SUBAGENT

    @cached_property
    def _states(self) -> list[MemoryState]:
        """The client's main agent; and a plain folder, unless that agent has a pad of its own."""
        own = [self._read(*each) for each in self._found if each[0].agent.runtime == RUNTIME]
        if any(state.snapshot[Level.PAD].documents for state in own):
            return own
        others = [each for each in self._found if each[0].agent.runtime != RUNTIME]
        return own + [self._read(*each) for each in others[:1]]

    @cached_property
    def _counter(self) -> Counter:
        wanted = self._tokenizer or load_settings(self._places).tokenizer
        places = self._places
        source = CounterSource(wanted, places.vocabularies, False, places.cache, str(places.start))
        return source.current()

    def _read(self, memory: Memory, budgets: Budgets) -> MemoryState:
        disk = Disk()
        if memory.agent.runtime == RUNTIME:
            disk.logs = _Unread()
        reading = Reading(disk)
        snapshot = memory.read(reading)
        return MemoryState(memory, reading, snapshot, self._counter, budgets, date.today())


def _standing(operations: Sequence[Operation]) -> list[Operation]:
    """A change and its undo cancel out."""
    ids = {operation.id for operation in operations}
    return [op for op in operations if not op.undone and op.description.undoes not in ids]


def _breaches(state: MemoryState) -> Iterator[tuple[str, Failure]]:
    """Skills and subagents are the person's to shorten."""
    for each in oversize(state):
        if each.level in (*LOADED_WHOLE, Level.CODEX):
            place = each.path if each.kind is Fault.CUT else state.agent.key
            yield f"{each.kind} {each.level} {place}", each
