"""Starting a memory, and setting an agent's runtime up to keep it. Each step is shown first."""

import contextlib
import os
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from shutil import which

from .curate.remedy import Remedy
from .curate.state import MemoryState
from .model import seed
from .model.change import Change, Edit
from .model.diff import unified
from .model.errors import RefusedError, StaleError, UsageError
from .model.layers import Level
from .model.operation import Operation
from .model.paths import real_path, relative, shown
from .places import Places
from .runtimes import first_pad
from .runtimes.base import Memory, Search
from .runtimes.claude_code import hook_entries
from .runtimes.disk import Disk
from .runtimes.draft import Draft
from .runtimes.fitting import Fitting, SettingsEdit, UnavailableError
from .runtimes.reading import Overlay, Reading
from .runtimes.registry import NEWCOMERS, discover
from .store import hollows, unrecorded
from .workspace import Workspace

#: The commands that change memory, or decide in the person's place.
DENIED = ("approve", "reject", "undo", "restore", "store", "convert", "dismiss", "purge")
_EMPTY_FOLDER = "folder"


@dataclass(frozen=True)
class Step:
    name: str
    effect: str
    """What it will do; or why it need not, or can't, be done."""
    paths: tuple[Path, ...] = ()
    diff: str = ""
    remarks: tuple[str, ...] = ()
    apply: Callable[[], Operation | None] | None = None
    """None if there is nothing to write. It refuses if the files differ from those shown."""
    is_possible: bool = True


class Fitter:
    def __init__(self, places: Places, tokenizer: str | None = None) -> None:
        self._places, self._tokenizer = places, tokenizer

    def hook(self, *, install: bool, user: bool = False) -> Step:
        """Install or remove Claude Code's hook, in the project's local settings or the user's."""
        path, state = hook_entries.settings_path(self._places, user=user), self._places.state
        noted = hollows.recall(state, path)
        if install:
            change = hook_entries.install(path, own_program())
            is_bare = os.path.isdir(path.parent) and not Reading(Disk()).listing(path.parent)
            left = {**change.hollows, **({_EMPTY_FOLDER: ""} if is_bare else {})}
            # An entry that is only brought up to date is still to be removed as it was added.
            left = noted if hook_entries.is_installed(path) else left
        else:
            change, left = hook_entries.remove(path, noted), {}

        def write() -> None:
            unrecorded.write(change.edit, vacate=_EMPTY_FOLDER not in noted)
            hollows.keep(state, path, left)

        return _settings_step("hook", change, self._places.start, write)

    def seeding(self, language: str | None) -> "Seeding":
        return Seeding(self._places, language, self._tokenizer)


class Seeding:
    """A D-ND memory in the start folder, which need not exist yet."""

    def __init__(self, places: Places, language: str | None, tokenizer: str | None) -> None:
        self.pad = first_pad.place_in(places.start)
        self.places = replace(places, start=self.pad.parents[1])
        self.tokenizer = tokenizer
        self.exists = first_pad.is_there(self.pad)
        file = Reading(Disk()).file(self.pad)
        self.language = language or seed.language_of(file.meant.text if file else "")

    @cached_property
    def first_edit(self) -> Edit:
        index = first_pad.index_for(self.pad, Reading(Disk()))
        return Edit(self.pad, None, seed.first_memory(self.language, index).encode())

    def create(self) -> bool:
        """False if there is one, though it came only just now."""
        is_new = not self.exists and unrecorded.create(self.pad, self.first_edit.after or b"")
        self.exists = first_pad.is_there(self.pad)
        return is_new

    def reading(self) -> Reading:
        """The disk as it is once the memory exists."""
        overlay = Overlay(reading := Reading(Disk()))
        if not self.exists:
            overlay.write(self.pad, self.first_edit.after)
        return reading if self.exists else overlay

    def setups(self, name: str | None = None) -> list["Setup"]:
        """For the agents here, the main one first; or else for the one that could start here."""
        search = Search(self.places, Reading(Disk()))
        found = discover(search)
        newcomers = filter(None, (find(search) for find in NEWCOMERS))
        runtimes = {memory.agent.runtime for memory in found if memory.fitting(search.reading)}
        if name or not runtimes:
            found += (memory for memory in newcomers if memory.agent.runtime not in runtimes)
        pairs = [(memory, memory.fitting(search.reading)) for memory in found]
        setups = [Setup(self, memory, fitting) for memory, fitting in pairs if fitting]
        if chosen := [setup for setup in setups if name in (None, setup.agent.name)]:
            return chosen
        names = ", ".join(setup.agent.name for setup in setups)
        if name is None:
            raise UsageError(f"{self.places.start} is no project in which an agent could work.")
        raise UsageError(
            f"No agent that can be set up here is called {name!r}.", f"The agents are: {names}."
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
        return self._memory_step("load", effect, draft.change(), f"load {name}")

    def skill(self) -> Step:
        draft, folder = self._draft(), self._fitting.working_folder
        remarks = () if which("sevenfold") else ("The agent needs `sevenfold` on its PATH.",)
        for entry in draft.snapshot[Level.LIBRARY].entries:
            if entry.path.parent.name.startswith(seed.SKILL):
                effect = f"The skill {shown(entry.path, self._start)} already exists."
                return Step("skill", effect, remarks=(*filter(None, [entry.remark]), *remarks))
        skill = seed.skill(self._seeding.language, relative(self._pad, folder), self._options())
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
        return _settings_step("deny", change, self._start, partial(unrecorded.write, change.edit))

    def _options(self) -> list[str]:
        """What leads the agent's commands to the memory, once it loads it."""
        draft = self._draft()
        with contextlib.suppress(RefusedError):
            self._fitting.load(draft, self._pad)
        found = discover(Search(self._seeding.places, draft.reading))
        owner = next((memory for memory in found if self._pad in memory.pads), found[0])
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
        diff = "".join(unified(edit, _label(edit.path, self._start)) for edit in change.edits)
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


class _Site(Workspace):
    def state_of(self, agent: str) -> MemoryState:
        """An agent with no files yet is found as one is whose files were deleted."""
        if agent not in self.keys():
            self._survey.include_deleted([agent])
            self.refresh()
        if agent not in self.keys():
            raise RefusedError("The agent is no longer here.")
        return self._survey.states[agent]


def own_program() -> list[str]:
    """How to run this Sevenfold from anywhere. A link stays: it outlives an upgrade."""
    for path in (sys.argv[0], os.path.join(sysconfig.get_path("scripts"), "sevenfold")):
        if Path(path).stem == "sevenfold" and os.path.isfile(path) and os.access(path, os.X_OK):
            return [Path(os.path.abspath(path)).as_posix()]
    # Without -P, a folder of the project's with our name would be run instead.
    return [Path(sys.executable).as_posix(), "-P", "-m", "sevenfold"]


def _settings_step(name: str, change: SettingsEdit, start: Path, write: Callable[[], None]) -> Step:
    path = change.edit.path
    if change.edit.before == change.edit.after:
        return Step(name, change.effect, remarks=change.remarks)
    diff = unified(change.shown, _label(path, start))
    return Step(name, change.effect, (path,), diff, change.remarks, write)


def _impossible(name: str, error: UnavailableError) -> Step:
    return Step(name, error.message, remarks=(*filter(None, [error.hint]),), is_possible=False)


def _label(path: Path, start: Path) -> str:
    real = real_path(path)
    return shown(path, start) + ("" if real == path else f" → {shown(real, start)}")
