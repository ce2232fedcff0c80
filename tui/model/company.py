"""The files that several open agents load, and which of them speaks for each."""

from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property
from pathlib import Path

from .cut import Cut
from .layers import Level
from .quick import dataclass
from .snapshot import Agent

_NAMED = 3


@dataclass(frozen=True, slots=True)
class Holder:
    """One agent's hold on a file."""

    agent: Agent
    path: Path
    """Its name for the file, which may be a link."""
    level: Level
    curates: bool
    is_native: bool
    """Its runtime writes the file, in a way that only its own moves are sure to keep."""
    cut: Cut | None = None
    """What its runtime drops of the file."""


@dataclass(frozen=True)
class SharedFile:
    real: Path
    holders: Mapping[str, Holder]
    """By the agent's key, in an order that is the same for every file."""

    @cached_property
    def proposers(self) -> list[str]:
        """The agents that may propose changes to it, in their turn."""
        natives = {key: each for key, each in self.holders.items() if each.is_native}
        return [key for key, each in (natives or self.holders).items() if each.curates]

    @property
    def steward(self) -> str:
        """The agent that records its edits and classifies its notes. "" if none curates it."""
        return self.proposers[0] if self.proposers else ""

    @cached_property
    def reviewers(self) -> list[str]:
        """The agents whose queues show its proposals.

        One that only quotes it is among them if the file is part of its identity, and would else
        be curated out of its sight, by another runtime.
        """
        if not self.steward:
            return []
        runtime = self.holders[self.steward].agent.runtime
        return [
            key
            for key, each in self.holders.items()
            if each.curates or (each.level is Level.IDENTITY and each.agent.runtime != runtime)
        ]

    @cached_property
    def names(self) -> frozenset[Path]:
        return frozenset(each.path for each in self.holders.values())

    @cached_property
    def runtimes(self) -> frozenset[str]:
        return frozenset(each.agent.runtime for each in self.holders.values())


@dataclass(frozen=True)
class Company:
    """What one agent shares with the others that are open."""

    agent: str = ""
    files: Mapping[Path, SharedFile] = field(default_factory=dict)
    """By this agent's name for each."""

    @cached_property
    def _own_names(self) -> dict[Path, Path]:
        return {name: path for path, file in self.files.items() for name in file.names}

    def own_name(self, path: Path) -> Path:
        """For a file as another agent calls it."""
        return path if path in self.files else self._own_names.get(path, path)

    def file(self, path: Path) -> SharedFile | None:
        return self.files.get(self.own_name(path))

    def others(self, *paths: Path) -> list[Agent]:
        """Who else loads any of these files."""
        holders = (each for file in self._of(paths) for each in file.holders.values())
        return [*{x.agent.key: x.agent for x in holders if x.agent.key != self.agent}.values()]

    def also_loaded(self, *paths: Path) -> str:
        """The `others` in words, those first that get only a part. "" if there are none."""
        cut = {x.agent.key for file in self._of(paths) for x in file.holders.values() if x.cut}
        others = sorted(self.others(*paths), key=lambda agent: agent.key not in cut)
        names = [agent.name + " (cut off at its limit)" * (agent.key in cut) for agent in others]
        if len(names) > _NAMED + 1:
            names = [*names[:_NAMED], f"{len(names) - _NAMED:,} others"]
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    def cuts(self, *paths: Path) -> list[tuple[str, Cut]]:
        """Where other runtimes cut these files, each with the name of the first agent to."""
        found: dict[str, tuple[str, Cut]] = {}
        for file in self._of(paths):
            own = file.holders[self.agent].agent.runtime
            for each in file.holders.values() if len(file.runtimes) > 1 else ():
                if each.cut and each.agent.runtime != own:
                    found.setdefault(each.agent.runtime, (each.agent.name, each.cut))
        return list(found.values())

    def runtimes(self, path: Path) -> frozenset[str]:
        """The other runtimes that load a file. Its own names a file's readers by their scope."""
        if (file := self.files.get(path)) is None:
            return frozenset()
        return file.runtimes - {file.holders[self.agent].agent.runtime}

    def stewards(self) -> list[str]:
        """The others that speak for a file that it reviews."""
        found = dict.fromkeys(file.steward for file in self.reviewed)
        return [key for key in found if key != self.agent]

    def may_propose(self, path: Path) -> bool:
        return path not in self.files or self.agent in self.files[path].proposers

    def speaks_for(self, path: Path) -> bool:
        return path not in self.files or self.files[path].steward == self.agent

    @cached_property
    def reviewed(self) -> list[SharedFile]:
        """Those whose proposals its queues show, whoever makes them."""
        return [file for file in self.files.values() if self.agent in file.reviewers]

    def partners(self) -> list[str]:
        """The others that review a file with it."""
        found = dict.fromkeys(key for file in self.reviewed for key in file.reviewers)
        return [key for key in found if key != self.agent]

    def _of(self, paths: Iterable[Path]) -> list[SharedFile]:
        return list(filter(None, map(self.file, dict.fromkeys(paths))))
