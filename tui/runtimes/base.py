"""What a runtime must provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import field
from datetime import date
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.change import Change
from ..model.errors import RefusedError
from ..model.paths import relative
from ..model.quick import dataclass
from ..model.snapshot import Agent, Entry, NewEntry, Role, Snapshot
from ..places import Places
from .key_files import InHome
from .reading import Reading

if TYPE_CHECKING:
    from ..model.history.episodes import Episode, Sight
    from ..model.text.three_way import Merged
    from .channel import Channel
    from .draft import Draft
    from .fitting import Fitting


class Rank(IntEnum):
    """The order of agents in a list. The first is the main one. Any number between will do."""

    LINGTAI = 10
    RESIDENT = 20
    """One agent for the whole machine, with a home of its own."""
    AUTO_MEMORY = 40
    PLAIN = 50
    INSTRUCTIONS_ONLY = 60
    SECOND_READER = 70
    """It is listed for instructions that another agent is likely to load too."""
    SUBAGENT = 80


@dataclass(frozen=True)
class Shelf:
    """A session log or a vault, and the loaded file that points to it."""

    path: Path
    index: Path
    link: str
    aside: str = ""
    """What its pointer must end in, so that every reader can follow the link."""
    title: str = ""
    """The heading that starts it, if the runtime has a custom."""
    pointer: str | None = None
    """The line that `index` still needs, or "", if the usual link to the file will not do."""
    remark: str = ""
    """What a person should know before text goes there."""

    @property
    def told(self) -> str:
        return self.link + f" ({self.remark})" * bool(self.remark)


class Memory(ABC):
    """One agent's memory. It never writes: it describes edits on a `Draft`."""

    agent: Agent
    rank: int
    pads: tuple[Path, ...]
    """The first is where new rules go. It need not exist yet."""
    is_gone = False
    """No longer found, and still open so that its deletion can be undone."""
    is_local = True
    """False for an agent that has never run here, and has only what every folder would give it."""
    is_last_resort = False
    """Named by the environment, and unrelated to this folder: listed only if no other is found."""
    shares_pad = False
    """Its runtime's agents in other projects load the same pad, and are agents all the same."""
    shared: frozenset[Path] = frozenset()
    """Its files that open agents of other runtimes load too. The survey keeps this up to date."""
    former: tuple[Memory, ...] = ()
    """The agents that its pads would be, had it not claimed them. Their history is its own."""
    former_names: frozenset[str] = frozenset()
    """What those would be called here. `--agent` takes these too."""
    succeeds_plain = True
    """False if a plain folder's pad is its own only on loan, so that the history stays behind."""
    hears_of_edits = "It gets an edit when it next loads its memory."
    """What to tell someone who wants to send word to an agent that has no inbox."""
    lacks_skills = ""
    """Why it can't be given a skill, or "" if it can."""
    longest_skill_summary = 1024
    """How many characters of a skill's description the agent is shown."""
    profile: Path | None = None
    """A loaded file that is meant for facts about the person. It need not exist yet."""
    routine = ""
    """What its runtime calls the upkeep that it does unasked, as in "dreaming". See `episodes`."""
    when_overfull = ""
    """What happens to a file over the runtime's own limit, if no move may take one there."""

    @property
    def claims(self) -> tuple[Path, ...]:
        """The files that no agent found later may take for its pad."""
        return self.pads

    @abstractmethod
    def read(self, reading: Reading) -> Snapshot: ...

    @abstractmethod
    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        """File text that leaves `source`, and return the pointer to leave in its place."""

    @abstractmethod
    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        """Add to an entry. Return a pointer for `source`, or "" if one is loaded already."""

    @abstractmethod
    def remove_entry(self, draft: Draft, entry: Entry, heir: Path | None = None) -> None:
        """Remove an entry and its index lines. Links to its file lead to `heir`, if given."""

    @abstractmethod
    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        """Replace entries by one. The index and the links to them follow."""

    @abstractmethod
    def shelf(self, role: Role, source: Path) -> Shelf:
        """The session log or the vault that has the same readers as `source`."""

    def shelf_for(self, draft: Draft, role: Role, source: Path, day: date | None) -> Shelf:
        """The same, for text that tells of `day`. A runtime may keep a log for each."""
        return self.shelf(role, source)

    def lacks(self, role: Role) -> str:
        """Why text can't go to such a place, in a sentence, or "" if it can.

        Nothing that needs the place is offered. With no topics, no pointer is written either.
        """
        return self.lacks_skills if role is Role.SKILL else ""

    def list_entry(self, draft: Draft, entry: Entry, hook: str) -> None:
        """Give an index line to an entry that has none."""
        raise RefusedError("This runtime makes its own index.")

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        """Write a skill, named by its title, for at least the readers of `source`."""
        raise RefusedError(self.lacks_skills)

    def first_identity(self) -> Path | None:
        """The file that starts an identity, for an agent that has none to add to."""
        return None

    def link_to(self, path: Path, source: Path) -> str:
        return relative(path, source.parent)

    def shares_readers_with_codex(self, source: Path) -> bool:
        """False if moving text from `source` to the codex would hide it from someone."""
        return True

    def is_alive(self) -> bool | None:
        """Read afresh on every call. None where the runtime gives no sign."""
        return None

    def channel(self, reading: Reading, snapshot: Snapshot) -> Channel:
        """How the agent can be told something. By default it can't."""
        from .channel import Channel

        return Channel(self.agent, self.hears_of_edits)

    def fitting(self, reading: Reading) -> Fitting | None:
        """How it is set up to keep another memory. None if it has no set-up of its own."""
        return None

    def locks(self, path: Path) -> Sequence[Path]:
        """The lock files that its runtime holds, with `flock`, while it writes `path`.

        Every open agent is asked, since the change may be another's.
        """
        return ()

    def episodes(self, change: Change, sight: Sight) -> Sequence[Episode]:
        """An outside change, in the parts that are one operation each, oldest first.

        Each follows on from the last, and together they are `change`. One with a summary is the
        work of `routine`. It joins a recent operation if the two, put together, come back from
        here as one run.
        """
        from ..model.history.episodes import Episode

        return [Episode(change)]

    def refusal(self, path: Path) -> str:
        """Why a write to `path` would be lost or futile just now, or "" if it is safe."""
        return ""

    def flaw(self, path: Path, data: bytes) -> str:
        """Why the runtime would lose memory if `path` held `data`, or "" if it would not."""
        return ""

    def merge(self, path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
        from ..model.text.three_way import merge_lines

        return merge_lines(base, ours, theirs)


@dataclass
class Search:
    places: Places
    reading: Reading
    deleted: frozenset[str] = frozenset()
    """The keys of agents that only the history knows. They are found so that they can return."""
    looked: list[str] = field(default_factory=list)
    """Where each runtime looked, for the message when nothing is found."""

    @cached_property
    def deleted_paths(self) -> list[Path]:
        """An agent's key ends in its pad or its folder."""
        return sorted(Path(key.partition(":")[2]) for key in self.deleted)

    def once_held(self, pad: Path) -> bool:
        return pad in self.deleted_paths or pad.parent in self.deleted_paths


@dataclass(frozen=True)
class Runtime:
    """What a runtime's module exports as `REGISTRATION`."""

    name: str
    """As in `Agent.runtime`."""
    find: Callable[[Search], Sequence[Memory]]
    known_places: Callable[[Places, Reading], Sequence[Path]] = lambda *_: ()
    """The start folders that its own records lead to, for `--all`."""
    newcomer: Callable[[Search], Memory | None] = lambda _: None
    """The agent that would start here with no files, for `init`."""
    locks: Callable[[Path], Sequence[Path]] = lambda _: ()
    """As `Memory.locks`, for a file of an agent that is not open, such as one that is imported."""
    refusal: Callable[[Path], str] = lambda _: ""
    """As `Memory.refusal`, for such a file."""
    key_files: str = ""
    """A pattern for the ends of the paths of its files that hold keys, from after a slash."""
    key_files_in_home: InHome | None = None
