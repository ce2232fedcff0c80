"""Codex CLI in one project, or in none: the agent whose layers the other modules read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.bounds import Bounds
from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from ...model.telemetry import Fixed
from ..assembly import Assembly
from ..base import Memory, Shelf
from ..notes import Notes, note_entries, note_entry
from ..reading import Reading
from . import elsewhere, handbook, handbook_edits, limits, regenerated, skills
from .home import (
    AGENTS_NAME,
    HANDBOOK_NAME,
    MEMORY_FOLDERS,
    OVERRIDE_NAME,
    RUNTIME,
    SUMMARY_NAME,
    Home,
)
from .identity import identity_layer
from .library import library_layer
from .network import network_layer
from .sessions import Sessions
from .summary import pad_layer

if TYPE_CHECKING:
    from ..draft import Draft

_MISREADS = "Codex CLI sends a replacement character for each byte that it can't read."


class CodexCliMemory(Memory):
    hears_of_edits = "Codex CLI gets an edit in its next session."

    def __init__(self, home: Home, rank: int) -> None:
        self.home, self.rank, self.pads = home, rank, (home.summary,)
        # With no project it is listed only where no project's agent stands for it.
        self.shares_pad = home.root is not None
        project = home.root or home.folder or home.memories
        self.agent = Agent(home.key, RUNTIME, RUNTIME, home.memories, project)
        if home.folder is None:
            self.lacks_skills = "This memories folder lies in no home that would list a skill."

    @property
    def claims(self) -> tuple[Path, ...]:
        folders = self.home.memory_folders
        real = map(real_path, folders)
        return (*self.pads, *(folder / HANDBOOK_NAME for folder in (*folders, *real)))

    def read(self, reading: Reading) -> Snapshot:
        assembly, home = Assembly(self.agent, reading, lambda _: _MISREADS), self.home
        for problem in home.settings.problems:
            reading.note(problem)
        sessions = Sessions(reading, home)
        pad = pad_layer(assembly, home, sessions.is_at_most(limits.OLDER_SUMMARY_UNTIL))
        identity = identity_layer(assembly, home, self._branches)
        library, listing = library_layer(assembly, home, sessions)
        network = network_layer(assembly, home)
        assembly.bounds = self._bounds(identity)
        layers = [sessions.conversation(), pad, identity, library, network]
        layers.append(self._codex(assembly, pad, identity))
        how_to, mentions = limits.MEMORY_INSTRUCTIONS[home.settings.memory_version]
        instructions = Fixed("memory instructions", f" {home.memories}" * mentions, how_to)
        fixed = (
            *[instructions] * bool(pad.text),
            listing,
            Fixed(
                "built-in agents", guessed_tokens=limits.BUILT_IN_ROLE_TOKENS * bool(network.text)
            ),
        )
        return assembly.snapshot(layers, sessions.visits, telemetry=sessions.telemetry(fixed))

    def shares_readers_with_codex(self, source: Path) -> bool:
        return self._has_handbook and source.is_relative_to(self.home.memories)

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        if self.shares_readers_with_codex(source):
            return handbook_edits.add(draft, self.home.handbook, new)
        return self._notes(source).add(draft, new)

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        if entry.path == self.home.handbook:
            return handbook_edits.extend(draft, entry, text)
        draft.append(entry.path, text)
        draft.destination = self.agent.label(entry.path)
        return ""

    def remove_entry(self, draft: Draft, entry: Entry, heir: Path | None = None) -> None:
        if entry.path == self.home.handbook:
            handbook_edits.remove(draft, entry)
        else:
            draft.delete(entry.path)

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        if any(entry.path != self.home.handbook for entry in entries):
            raise RefusedError(f"Only the task groups of {HANDBOOK_NAME} can be merged.")
        handbook_edits.merge(draft, entries, merged)

    def shelf(self, role: Role, source: Path) -> Shelf:
        return self._notes(source).shelf(role)

    def shelf_for(self, draft: Draft, role: Role, source: Path, day: date | None) -> Shelf:
        return self._notes(source).shelf(role, draft)

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        home = self.home
        if home.folder is None:
            raise RefusedError(self.lacks_skills)
        is_projects = source.parent in home.chain
        root = source.parent / skills.SHARED_FOLDER if is_projects else home.folder / "skills"
        path = draft.write_skill(root, skill)
        readers = f"has the readers of {source.name}" if is_projects else "all your projects list"
        draft.destination = f"a new skill, {self.agent.label(path)}, which {readers}"
        return path

    def first_identity(self) -> Path | None:
        """The memories are the person's own, so what leaves them stays out of the project."""
        return self.home.folder and self.home.folder / AGENTS_NAME

    def link_to(self, path: Path, source: Path) -> str:
        return self._notes(source).link(path)

    def refusal(self, path: Path) -> str:
        return regenerated.refusal(self.home, path)

    @property
    def _has_handbook(self) -> bool:
        return self.home.settings.memory_version == "v1"

    @cached_property
    def _branches(self) -> list[elsewhere.Branch]:
        return elsewhere.branches(self.home) if self.home.is_rooted else []

    def _notes(self, source: Path) -> Notes:
        if source.is_relative_to(self.home.memories):
            return Notes(self.home.summary, self.home.summary, self.home.memories, is_placed=True)
        return Notes.beside(source, self.home.root if source.parent in self.home.chain else None)

    def _notes_folders(self, sources: Iterable[Path]) -> list[Path]:
        notes = (self._notes(source) for source in sources)
        return list(dict.fromkeys(folder for each in notes for folder in each.folders))

    def _codex(self, assembly: Assembly, pad: Layer, identity: Layer) -> Layer:
        file = assembly.take(self.home.handbook) if self._has_handbook else None
        entries = handbook.entries(file, next(iter(pad.documents), None)) if file else []
        loaded = {document.path for document in identity.documents}
        entries += self._on_demand(assembly, loaded)
        for folder in self._notes_folders(d.path for d in identity.documents if d.loaded):
            is_nested = folder.parent in self.home.chain[1:]
            if not folder.is_relative_to(self.home.memories):
                entries += note_entries(assembly, folder, loaded, borrowed=is_nested)
        stored = (text for e in entries for text in (e.summary, e.content, e.supplementary))
        remark = f"None of it is sent: the agent searches {HANDBOOK_NAME} when it needs to."
        return Layer(
            Level.CODEX, stored=(*stored,), entries=(*entries,), remark=remark * bool(file)
        )

    def _on_demand(self, assembly: Assembly, loaded: set[Path]) -> Iterator[Entry]:
        """The rest of the memories folder. Its skills are in no list, so they are notes too."""
        memories, reading = self.home.memories, assembly.reading
        for folder in reading.folders(memories / "skills"):
            if file := assembly.take(folder / skills.SKILL_NAME):
                yield note_entry(file, f"skills/{folder.name}")
        yield from note_entries(assembly, memories / regenerated.REQUESTS_FOLDER, ())
        apart = {*regenerated.IN_MEMORIES, SUMMARY_NAME, HANDBOOK_NAME, "skills"}
        # A copy under another name may be a whole repository, of which only our notes are memory.
        is_dedicated = memories.name in MEMORY_FOLDERS.values()
        folders = reading.folders(memories) if is_dedicated else self._notes(memories).folders
        paths = [p for p in reading.markdown(memories) if is_dedicated and p.name not in apart]
        for folder in (folder for folder in folders if folder.name not in apart):
            paths += reading.markdown(folder, deep=True)
        for path in (path for path in paths if path not in loaded):
            if file := assembly.take(path):
                yield note_entry(file, path.relative_to(memories).as_posix())

    def _bounds(self, identity: Layer) -> Bounds:
        home = self.home
        named = [folder / name for folder in home.chain for name in home.names]
        named += (home.folder / name for name in (OVERRIDE_NAME, AGENTS_NAME) if home.folder)
        bounds = Bounds.below(home.memories, home.memories) | Bounds(fixed=frozenset(named))
        for folder in self._notes_folders(document.path for document in identity.documents):
            bounds |= Bounds.below(folder.parent, folder)
        for root, scope in skills.roots(home).items():
            if scope in (skills.Scope.PROJECT, skills.Scope.USER):
                bounds |= Bounds.below(root.parent, root)
        return bounds
