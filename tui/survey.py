"""The agents found, each read again only when something of its own changed."""

import math
import os
import time
import weakref
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from .curate.sharing.census import Census
from .curate.state import MemoryState
from .model.company import Company
from .model.layers import Level
from .model.limits import Budgets
from .model.meters import Tokenizer
from .model.problem import Problem
from .model.progress import report, reported
from .model.snapshot import Layer, Snapshot
from .model.telemetry import Telemetry
from .places import Places
from .runtimes.base import Memory, Search
from .runtimes.disk import Disk
from .runtimes.logs import RECENT_BYTES
from .runtimes.reading import Reading
from .runtimes.record import Placed, as_suspects
from .runtimes.registry import discover, locks_for, refusal_for
from .sites import Sites

#: Between rescans, agents are asked in turn whether they still run: so many a second at least,
#: and each within so many seconds.
_ASKED_AT_ONCE, _LONGEST_ROUND = 5, 5
#: A little under the watcher's tick, so that none is passed over.
_ASKING_SECONDS = 0.9
_ALONE = Company()
_UNREAD = "Only the end of a long record has been read, so more is stored than is counted."


class Folders(NamedTuple):
    """Where a change would show."""

    holding: set[str]
    busy: set[str]
    """Those with a file that is rewritten all the time, and with none that is loaded."""
    expecting: set[str]
    """Those in which something that is missing would turn up."""
    paths: int


class Survey:
    def __init__(
        self, places: Places, budget: int | None, everywhere: bool, longest_log: int | None = None
    ) -> None:
        """A log that is longer than `longest_log` gets only a glance, until it is studied.

        With a low one, the first look is a hurried one too, and reads only the main agent.
        """
        self._disk = Disk(longest_log)
        self._is_hurried = not everywhere and (longest_log or RECENT_BYTES) < RECENT_BYTES
        self.unread = 0
        """How many agents the first look left for the next."""
        self._found: list[tuple[Memory, Budgets]] = []
        self._placed: dict[str, tuple[weakref.ref[Reading], list[Placed]]] = {}
        self._to_ask: list[str] = []
        self._asked_at = 0.0
        self.in_view = ""
        """The key of an agent that is asked every second."""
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
        sites, asked = self.sites, self._next_to_ask()
        if suspects is not None and self.in_view in asked:
            suspects = self._with_unheard(suspects)
        suspects = as_suspects(suspects)
        is_lost = suspects is None or sites.here.search is None
        if is_lost or any(reading.is_stale(suspects) for reading in sites.readings()):
            self._found, self._has_read = sites.memories(suspects), self._has_read or not is_lost
        states = {}
        wanted = self._found[:1] if self._is_hurried else self._found
        for memory, budgets in reported("Reading agents", wanted):
            is_asked = suspects is None or memory.agent.key in asked
            states[memory.agent.key] = self._state(memory, budgets, tokenizer, suspects, is_asked)
        if self._has_read or states != self.states:
            self.states = self._in_company(states)
        self._is_hurried, self.unread = False, len(self._found) - len(wanted)
        has_read, self._has_read = self._has_read, False
        return has_read

    def finish(self) -> None:
        """Read the agents that a hurried first look left."""
        if self.unread:
            self.refresh(next(iter(self.states.values())).tokenizer, ())
            self._has_read = True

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

    def reread(self, key: str, reading: Reading | None = None) -> MemoryState:
        """Read one agent again. Unless a `reading` is given, nothing of the last is taken over."""
        old, reading = self.states[key], reading or Reading(self._disk)
        new = self.states[key] = self._read(old.memory, old.budgets, old.tokenizer, reading)
        if new.snapshot.files.keys() != old.snapshot.files.keys():
            self.states.update(self._in_company(self.states))
        return self.states[key]

    def catch_up(self, key: str, suspects: Collection[Path] | None = None) -> MemoryState:
        """Read one agent again, if any of `suspects`, or anything of its, has changed."""
        state = self.states[key]
        if state.reading.is_stale(suspects):
            return self.reread(key, state.reading.next(suspects))
        return state

    def study(self, key: str) -> Reading:
        """Read in full the logs that an agent's state only glanced at, and count them.

        It is slow, and needs no lock. While its result is held, other readings have them whole too.
        """
        state = self.states[key]
        logs, reading = state.reading.study(), state.reading.next(())
        turns = state.memory.read(reading)[Level.CONVERSATION].stored
        for done, text in enumerate(turns):
            report("Counting a transcript", done, len(turns))
            state.tokenizer.count(text)
        del logs  # The reading has them now.
        return reading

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

    def folders(self, *, anew: bool = False) -> Folders | None:
        """Unless `anew`, None if they are as when last asked."""
        readings = {key: state.reading for key, state in self.states.items()}
        readings |= {str(number): each for number, each in enumerate(self.sites.readings())}
        old, self._placed = self._placed, {}
        is_same = not anew and old.keys() == readings.keys()
        for key, reading in readings.items():
            if (known := old.get(key)) is None or known[0]() is not reading:
                places = [record.folders() for record in reading.records]
                is_same = is_same and known is not None and known[1] == places
                known = weakref.ref(reading), places
            self._placed[key] = known
        if is_same:
            return None
        found = Folders(set(), set(), set(), 0)
        for holding, busy, expecting in (x for _, own in self._placed.values() for x in own):
            found.holding.update(holding)
            found.busy.update(busy)
            found.expecting.update(expecting)
        for state in self.states.values():
            found.busy.difference_update(_loaded_folders(state))
        records = {record for reading in readings.values() for record in reading.records}
        return found._replace(paths=sum(map(len, records)))

    def _next_to_ask(self) -> set[str]:
        if time.monotonic() < self._asked_at + _ASKING_SECONDS:
            return set()
        self._asked_at, waiting = time.monotonic(), self._to_ask or list(self.states)
        many = max(_ASKED_AT_ONCE, math.ceil(len(self.states) / _LONGEST_ROUND))
        self._to_ask = waiting[many:]
        return {*waiting[:many], self.in_view}

    def _with_unheard(self, suspects: Collection[Path]) -> Collection[Path]:
        """A write through a hard link, or a mount of one file, sends its folder no event."""
        if state := self.states.get(self.in_view):
            loaded = [document.path for _, document in state.snapshot.documents()]
            if state.reading.is_stale(loaded):
                return {*suspects, *loaded}
        return suspects

    def _in_company(self, states: dict[str, MemoryState]) -> dict[str, MemoryState]:
        companies, found = self._census.companies(states), {}
        for key, state in states.items():
            company = companies.get(key) or _ALONE
            found[key] = state if company == state.company else replace(state, company=company)
            if state.company is not company or state is not self.states.get(key):
                state.memory.shared = frozenset(filter(company.runtimes, company.files))
        return found

    def _state(
        self,
        memory: Memory,
        budgets: Budgets,
        tokenizer: Tokenizer,
        suspects: Collection[Path] | None,
        is_asked: bool,
    ) -> MemoryState:
        old = self.states.get(memory.agent.key)
        if old is None:
            return self._read(memory, budgets, tokenizer, Reading(self._disk))
        if (
            old.memory is not memory
            or (old.agent is not memory.agent and old.agent != memory.agent)
            or (is_asked and (memory.is_alive() != old.snapshot.alive or old.today != date.today()))
            or old.reading.is_stale(suspects)
        ):
            return self._read(memory, budgets, tokenizer, old.reading.next(suspects))
        return old if old.tokenizer is tokenizer else replace(old, tokenizer=tokenizer)

    def _read(
        self, memory: Memory, budgets: Budgets, tokenizer: Tokenizer, reading: Reading
    ) -> MemoryState:
        self._has_read = True
        snapshot = memory.read(reading)
        reading.stand_alone()
        if memory.is_gone:
            snapshot = _as_gone(snapshot)
        elif reading.unread_bytes:
            snapshot = _as_partial(snapshot)
        company = old.company if (old := self.states.get(memory.agent.key)) else _ALONE
        return MemoryState(memory, reading, snapshot, tokenizer, budgets, date.today(), company)


def _loaded_folders(state: MemoryState) -> list[str]:
    return [os.path.dirname(document.path) for _, document in state.snapshot.documents()]


def _as_partial(snapshot: Snapshot) -> Snapshot:
    """Nothing is said never to have happened on the strength of a glance."""
    layers = tuple(
        replace(layer, is_partial=True, remark=f"{layer.remark} {_UNREAD}".lstrip())
        if layer.level in (Level.CONVERSATION, Level.WORLD)
        else layer
        for layer in snapshot.layers
    )
    telemetry = replace(snapshot.telemetry, reads=None, misses_calls=True)
    return replace(snapshot, layers=layers, telemetry=telemetry)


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
