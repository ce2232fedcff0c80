"""The agents found from one folder, each read again only when something of its own changed."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date
from pathlib import Path

from .curate.state import MemoryState
from .model.limits import Budgets
from .model.meters import Tokenizer
from .places import Places
from .runtimes.base import Memory, Search
from .runtimes.disk import Disk
from .runtimes.reading import Reading
from .runtimes.registry import discover


class Survey:
    def __init__(self, places: Places, budgets: Budgets) -> None:
        self._places = places
        self._budgets = budgets
        self._disk = Disk()
        self._search: Search | None = None
        self._memories: list[Memory] = []
        self._has_read = False
        self._once_held: Callable[[Path], bool] = lambda _: False
        self.states: dict[str, MemoryState] = {}
        """By the agent's key, the main one first."""

    @property
    def looked(self) -> list[str]:
        return self._search.looked if self._search else []

    def refresh(self, tokenizer: Tokenizer, suspects: Collection[Path] | None = None) -> bool:
        """Look again at `suspects`, or at everything. True if anything was read since last time."""
        if self._search is None or self._search.reading.is_stale(suspects):
            self._search = Search(self._places, Reading(self._disk), self._once_held)
            # An agent whose last file was just deleted stays, so that this can be undone.
            found = discover(self._search)
            keys = {memory.agent.key for memory in found}
            pads = {pad for memory in found for pad in memory.pads}
            gone = [m for m in self._memories if m.agent.key not in keys and m.pads[0] not in pads]
            self._memories = found + gone
        self.states = {m.agent.key: self._state(m, tokenizer, suspects) for m in self._memories}
        has_read, self._has_read = self._has_read, False
        return has_read

    def include_deleted(self, once_held: Callable[[Path], bool]) -> None:
        """From the next refresh, also find a memory whose pad is only in the history."""
        self._once_held, self._search = once_held, None

    def reread(self, key: str) -> MemoryState:
        """Read one agent afresh, trusting no timestamp."""
        old = self.states[key]
        self.states[key] = self._read(old.memory, old.tokenizer)
        return self.states[key]

    def watched_folders(self) -> set[Path]:
        readings = [state.reading for state in self.states.values()]
        readings += [self._search.reading] if self._search else []
        return {folder for reading in readings for folder in reading.watched_folders()}

    def _state(
        self, memory: Memory, tokenizer: Tokenizer, suspects: Collection[Path] | None
    ) -> MemoryState:
        old = self.states.get(memory.agent.key)
        if old is None or old.memory is not memory or old.reading.is_stale(suspects):
            return self._read(memory, tokenizer)
        if suspects is None and (
            memory.is_alive() != old.snapshot.alive or old.today != date.today()
        ):
            return self._read(memory, tokenizer)
        return old if old.tokenizer is tokenizer else replace(old, tokenizer=tokenizer)

    def _read(self, memory: Memory, tokenizer: Tokenizer) -> MemoryState:
        self._has_read = True
        reading = Reading(self._disk)
        snapshot = memory.read(reading)
        return MemoryState(memory, reading, snapshot, tokenizer, self._budgets, date.today())
