"""Setting an agent up to keep a D-ND memory: loading it, the skill, and the denials."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from shutil import which

from ..curate.remedy import Remedy
from ..curate.state import MemoryState
from ..model import seed
from ..model.change import Change
from ..model.errors import RefusedError, StaleError, UsageError
from ..model.history.operation import Operation
from ..model.layers import Level
from ..model.paths import real_path, relative, shown
from ..model.snapshot import Entry, Snapshot
from ..model.text.diff import unified
from ..runtimes.base import Memory, Search
from ..runtimes.disk import Disk
from ..runtimes.draft import Draft
from ..runtimes.fitting import Fitting, UnavailableError
from ..runtimes.reading import Reading
from ..runtimes.registry import discover, newcomers
from ..store.writing import unrecorded
from ..workspace import Workspace
from .seeding import Seeding
from .step import Step, label, settings_step

#: The commands that change memory, or decide in the person's place.
DENIED = (
    *("approve", "reject", "undo", "restore", "store", "convert", "dismiss", "purge"),
    *("health --apply", "health --dismiss"),
)


class Setup:
    """The steps that fit one agent to a memory. Each is worked out from the disk as it is."""

    def __init__(self, seeding: Seeding, memory: Memory, fitting: Fitting) -> None:
        self.agent = memory.agent
        self._seeding, self._memory, self._fitting = seeding, memory, fitting
        self._pad, self._start = seeding.pad, seeding.places.start

    def load(self) -> Step:
        draft, name = self._draft(), shown(self._pad, self._start)
        documents = (document for _, document in draft.snapshot.documents() if document.loaded)
        if any(real_path(document.path) == real_path(self._pad) for document in documents):
            return Step("load", f"{self.agent.name} already loads {name}.")
        try:
            effect = self._fitting.load(draft, self._pad)
        except UnavailableError as error:
            return _impossible("load", error)
        step = self._memory_step("load", effect, draft.change(), f"load {name}")
        return replace(step, remarks=tuple(self._left_behind(draft)))

    def skill(self) -> Step:
        draft, folder = self._draft(), self._fitting.working_folder
        remarks = () if which("sevenfold") else ("The agent needs `sevenfold` on its PATH.",)
        if entry := _own_skill(draft.snapshot):
            effect = f"The skill {shown(entry.path, self._start)} already exists."
            return Step("skill", effect, remarks=(*filter(None, [entry.remark]), *remarks))
        pad, target = relative(self._pad, folder), relative(self._pad, self._start)
        skill = seed.skill(self._seeding.language, pad, self._options(), target)
        path = self._fitting.add_skill(draft, skill)
        library = self._memory.read(draft.reading)[Level.LIBRARY]
        listed = next((entry for entry in library.entries if entry.path == path), None)
        if listed is None or not listed.index_text:
            why = (listed and listed.remark) or library.remark or "its runtime lists none there"
            message = f"{self.agent.name} would not be told of the skill: {why.rstrip('.')}."
            return _impossible("skill", UnavailableError(message))
        effect = f"{self.agent.name} will learn the protocol from {draft.destination}."
        step = self._memory_step("skill", effect, draft.change(), f"add the skill {seed.SKILL}")
        return replace(step, remarks=remarks)

    def deny(self) -> Step:
        try:
            change = self._fitting.deny(DENIED)
        except UnavailableError as error:
            return _impossible("deny", error)
        return settings_step("deny", change, self._start, partial(unrecorded.write, change.edit))

    def _left_behind(self, loading: Draft) -> Iterator[str]:
        """A memory that was an agent of its own may become this one's pad, and lose its name."""
        places, reading = self._seeding.places, self._seeding.reading()
        found = discover(Search(places, reading))
        old, new = self._owner(found), self._owner(discover(Search(places, loading.reading)))
        if not (old and new) or old.agent.key == new.agent.key:
            return
        name = old.agent.name
        if self._seeding.is_in_use:
            yield (
                f"The agent {name!r} becomes part of {new.agent.name}. Its history, pins and "
                "waiting proposals do not come along, so decide those first."
            )
        for memory in (each for each in found if each.agent.key != new.agent.key):
            if skill := _own_skill(memory.read(reading)):
                yield (
                    f"{memory.agent.name}'s skill names the agent {name!r}, and will fail. Delete "
                    f"{shown(skill.path.parent, self._start)}, then run "
                    f"`sevenfold init --skill --agent {memory.agent.name}`."
                )

    def _owner(self, found: Sequence[Memory]) -> Memory | None:
        return next((memory for memory in found if self._pad in memory.pads), None)

    def _options(self) -> list[str]:
        """What leads the agent's commands to the memory, once it loads it."""
        draft = self._draft()
        with contextlib.suppress(RefusedError):
            self._fitting.load(draft, self._pad)
        found = discover(Search(self._seeding.places, draft.reading))
        owner = self._owner(found) or found[0]
        folder = relative(self._start, self._fitting.working_folder)
        return [
            *(() if folder == "." else ("-C", folder)),
            *(() if owner is found[0] else ("--agent", owner.agent.name)),
        ]

    def _draft(self) -> Draft:
        reading = self._seeding.reading()
        return Draft(reading, self._memory.read(reading), date.today())

    def _memory_step(self, name: str, effect: str, change: Change, summary: str) -> Step:
        if not change.edits:
            return Step(name, effect)
        diff = "".join(unified(edit, label(edit.path, self._start)) for edit in change.edits)
        apply = partial(self._apply, change, summary, effect)
        return Step(name, effect, tuple(change.paths), diff, apply=apply)

    def _apply(self, change: Change, summary: str, effect: str) -> Operation:
        def as_shown(state: MemoryState) -> Change:
            for edit in change.edits:
                if (file.data if (file := state.reading.file(edit.path)) else None) != edit.before:
                    raise StaleError(f"{edit.path} has changed since it was shown.", "Try again.")
            return change

        workspace = _Site(self._seeding.places, tokenizer=self._seeding.tokenizer)
        try:
            # The new memory is first seen as it is, or it would pass for the agent's writing.
            workspace.record()
            state = workspace.state_of(self.agent.key)
            return workspace.apply(Remedy(state, "init", summary, effect, as_shown))
        finally:
            workspace.close()


def setups(seeding: Seeding, name: str | None = None) -> list[Setup]:
    """For the agents here, the main one first; or else for the one that could start here."""
    search = Search(seeding.places, Reading(Disk()))
    found = discover(search)
    runtimes = {memory.agent.runtime for memory in found if memory.fitting(search.reading)}
    if name or not runtimes:
        found += (new for new in newcomers(search) if new.agent.runtime not in runtimes)
    pairs = [(memory, memory.fitting(search.reading)) for memory in found]
    setups = [Setup(seeding, memory, fitting) for memory, fitting in pairs if fitting]
    if chosen := [setup for setup in setups if name in (None, setup.agent.name)]:
        return chosen
    names = ", ".join(setup.agent.name for setup in setups)
    if name is None:
        raise UsageError(f"{seeding.places.start} is no project in which an agent could work.")
    raise UsageError(
        f"No agent that can be set up here is called {name!r}.", f"The agents are: {names}."
    )


class _Site(Workspace):
    def state_of(self, agent: str) -> MemoryState:
        """An agent with no files yet is found as one is whose files were deleted."""
        if agent not in self.keys():
            self._survey.include_deleted([agent])
            self.refresh()
        if agent not in self.keys():
            raise RefusedError("The agent is no longer here.")
        return self._survey.states[agent]


def _own_skill(snapshot: Snapshot) -> Entry | None:
    entries = snapshot[Level.LIBRARY].entries
    return next((each for each in entries if each.path.parent.name.startswith(seed.SKILL)), None)


def _impossible(name: str, error: UnavailableError) -> Step:
    return Step(name, error.message, remarks=(*filter(None, [error.hint]),), is_possible=False)
