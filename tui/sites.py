"""The start folders that are searched for agents: one, or every one that is known."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from .model.errors import UsageError
from .model.limits import Budgets
from .places import Places
from .runtimes.base import Memory, Search
from .runtimes.disk import Disk
from .runtimes.reading import Reading
from .runtimes.registry import discover, known_places
from .settings import load_settings
from .store.opened import opened


class Site:
    """One start folder, and the agents that it leads to."""

    def __init__(self, places: Places, budget: int | None) -> None:
        self.places = places
        budgets = load_settings(places).budgets
        self.budgets = replace(budgets, pad=budget, identity=budget) if budget else budgets
        self.search: Search | None = None
        self.memories: list[Memory] = []
        self.names: dict[str, str] = {}
        """What each agent is called here, by its key."""

    def look(self, search: Search) -> None:
        found = discover(search)
        self.names |= {memory.agent.key: memory.agent.name for memory in found}
        local = {memory.agent.key for memory in self.memories if memory.is_local}
        for memory in found:
            memory.is_local |= memory.agent.key in local
        # An agent whose last file was just deleted stays, so that this can be undone.
        keys = {memory.agent.key for memory in found}
        pads = {pad for memory in found for pad in memory.pads}
        gone = [m for m in self.memories if m.agent.key not in keys and m.pads[0] not in pads]
        for memory in gone:
            memory.is_gone = True
        self.search, self.memories = search, found + gone


class Sites:
    def __init__(self, places: Places, budget: int | None, everywhere: bool, disk: Disk) -> None:
        self.here = Site(places, budget)
        self.everywhere = everywhere
        self.skipped: dict[Path, str] = {}
        """Known folders that can't be searched, and why."""
        self.deleted: frozenset[str] = frozenset()
        self._budget = budget
        self._disk = disk
        self._sites = {places.start: self.here}
        self._listing: Reading | None = None

    def memories(self, suspects: Collection[Path] | None) -> list[tuple[Memory, Budgets]]:
        """Each agent once, as the first folder that leads to it sees it."""
        if self.everywhere and suspects is None:
            self._add_known()
        found: dict[str, tuple[Memory, Site]] = {}
        claimed: set[Path] = set()
        for site in self._sites.values():
            if site.search is None or site.search.reading.is_stale(suspects):
                site.look(Search(site.places, Reading(self._disk), self.deleted))
            fresh = [m for m in site.memories if m.shares_pad or m.pads[0] not in claimed]
            for memory in fresh:
                if memory.is_local or not self.everywhere:
                    first = found.setdefault(memory.agent.key, (memory, site))[0]
                    _add_former(first, memory)
                    claimed.update(memory.claims)
        _name_apart(list(found.values()))
        return [(memory, site.budgets) for memory, site in found.values()]

    def readings(self) -> list[Reading]:
        return [site.search.reading for site in self._sites.values() if site.search]

    def _add_known(self) -> None:
        if self._listing is not None and not self._listing.is_stale():
            return
        places, self._listing = self.here.places, Reading(self._disk)
        for folder in (*known_places(places, self._listing), *opened(places.state)):
            if (
                os.path.isdir(folder)
                and (there := Places.at(folder, places.environ)).start not in self._sites
            ):
                try:
                    self._sites[there.start] = Site(there, self._budget)
                except UsageError as error:
                    self.skipped[there.start] = error.message


def _add_former(first: Memory, again: Memory) -> None:
    """Another folder may know an agent as the heir of one that the first does not."""
    known = {each.agent.key for each in first.former}
    first.former += tuple(each for each in again.former if each.agent.key not in known)
    first.former_names |= again.former_names


def _name_apart(found: list[tuple[Memory, Site]]) -> None:
    """A name that two projects use gets the project's in front, and then a number."""
    uses = Counter(site.names[memory.agent.key] for memory, site in found)
    seen: Counter[str] = Counter()
    for memory, site in found:
        name = site.names[memory.agent.key]
        name = f"{memory.agent.project.name}/{name}" if uses[name] > 1 else name
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        if name != memory.agent.name:
            memory.agent = replace(memory.agent, name=name)
