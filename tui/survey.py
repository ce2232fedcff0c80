"""The agents found, each read again only when something of its own changed."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from pathlib import Path

from .curate.sharing.census import Census
from .curate.state import MemoryState
from .model.company import Company
from .model.limits import Budgets
from .model.meters import Tokenizer
from .model.problem import Problem
from .model.snapshot import Layer, Snapshot
from .model.telemetry import Telemetry
from .places import Places
from .runtimes.base import Memory, Search
from .runtimes.disk import Disk
from .runtimes.reading import Reading
from .runtimes.registry import discover, locks_for, refusal_for
from .sites import Sites


class Survey:
    def __init__(self, places: Places, budget: int | None, everywhere: bool) -> None:
        self._disk = Disk()
        self.sites = Sites(places, budget, everywhere, self._disk)
        self._census = Census()
        self._has_read = False
        self.states: dict[str, MemoryState] = {}
        """By the agent's key, the main one first."""

    @property
    def looked(self) -> list[str]:
        return search.looked if (search := self.sites.here.search) else []

    def refresh(self, tokenizer: Tokenizer, suspects: Collection[Path] | None = None) -> bool:
        """Look again at `suspects`, or at everything. True if anything was read since last time."""
        states = {
            memory.agent.key: self._state(memory, budgets, tokenizer, suspects)
            for memory, budgets in self.sites.memories(suspects)
        }
        if self._has_read or states != self.states:
            self.states = self._in_company(states)
        has_read, self._has_read = self._has_read, False
        return has_read

    def would_find(self, known: Collection[str]) -> set[str]:
        """Of some agents that are not found, those that belong here."""
        missing = frozenset(known) - self.states.keys()
        if not missing:
            return set()
        found = discover(Search(self.sites.here.places, Reading(self._disk), missing))
        return {memory.agent.key for memory in found} & missing

    def include_deleted(self, keys: Collection[str]) -> None:
        """From the next refresh, also find these agents, whose files only the history has."""
        self.sites.deleted, self.sites.here.search = self.sites.deleted.union(keys), None

    def reread(self, key: str) -> MemoryState:
        """Read one agent afresh, trusting no timestamp."""
        old = self.states[key]
        new = self.states[key] = self._read(old.memory, old.budgets, old.tokenizer)
        if new.snapshot.files.keys() != old.snapshot.files.keys():
            self.states.update(self._in_company(self.states))
        return self.states[key]

    def loading(self, agent: str, paths: Collection[Path]) -> list[str]:
        """An agent, and the open ones that have any of some files, under whatever name."""
        others = {other.key for other in self.states[agent].company.others(*paths)}
        others.update(
            key for key, state in self.states.items() if state.snapshot.files.keys() & paths
        )
        return [agent, *(key for key in self.states if key in others and key != agent)]

    def locks_for(self, paths: list[Path]) -> list[Path]:
        return locks_for(paths, [state.memory for state in self.states.values()])

    def refusal_for(self, paths: list[Path]) -> str:
        return refusal_for(paths)

    def watched_folders(self) -> set[Path]:
        readings = [*(state.reading for state in self.states.values()), *self.sites.readings()]
        return {folder for reading in readings for folder in reading.watched_folders()}

    def _in_company(self, states: dict[str, MemoryState]) -> dict[str, MemoryState]:
        companies, found = self._census.companies(states), {}
        for key, state in states.items():
            company = companies.get(key) or Company()
            found[key] = state if company == state.company else replace(state, company=company)
            state.memory.shared = frozenset(filter(company.runtimes, company.files))
        return found

    def _state(
        self,
        memory: Memory,
        budgets: Budgets,
        tokenizer: Tokenizer,
        suspects: Collection[Path] | None,
    ) -> MemoryState:
        old = self.states.get(memory.agent.key)
        if old is None or old.memory is not memory or old.agent != memory.agent:
            return self._read(memory, budgets, tokenizer)
        has_moved_on = suspects is None and (
            memory.is_alive() != old.snapshot.alive or old.today != date.today()
        )
        if has_moved_on or old.reading.is_stale(suspects):
            return self._read(memory, budgets, tokenizer)
        return old if old.tokenizer is tokenizer else replace(old, tokenizer=tokenizer)

    def _read(self, memory: Memory, budgets: Budgets, tokenizer: Tokenizer) -> MemoryState:
        self._has_read = True
        reading = Reading(self._disk)
        snapshot = _as_gone(memory.read(reading)) if memory.is_gone else memory.read(reading)
        company = old.company if (old := self.states.get(memory.agent.key)) else Company()
        return MemoryState(memory, reading, snapshot, tokenizer, budgets, date.today(), company)


def _as_gone(snapshot: Snapshot) -> Snapshot:
    """A runtime takes an empty folder for an agent that is yet to start, and guesses its costs."""
    layers = (Layer(x.level, documents=x.documents, entries=x.entries) for x in snapshot.layers)
    left = (
        "its memory is here, but not its settings"
        if snapshot.files
        else "the history has what it held"
    )
    problem = Problem(snapshot.agent.home, f"this agent is gone; {left}")
    return replace(snapshot, layers=tuple(layers), telemetry=Telemetry(), problems=(problem,))
