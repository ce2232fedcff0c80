"""Codex CLI in one project, or in none: the agent whose layers the other modules read."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ...model.bounds import Bounds
from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from ...model.telemetry import Fixed
from .. import front_matter
from ..assembly import Assembly
from ..base import Memory, Shelf
from ..draft import Draft
from ..notes import Notes, note_entries, note_entry
from ..reading import Reading
from . import elsewhere, handbook, handbook_edits, limits, regenerated, skills
from .home import AGENTS_NAME, HANDBOOK_NAME, OVERRIDE_NAME, RUNTIME, Home
from .identity import identity_layer
from .library import library_layer
from .network import network_layer
from .sessions import Sessions
from .summary import pad_layer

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
        pad = pad_layer(assembly, home, sessions.is_older)
        identity = identity_layer(assembly, home, self._other_folders)
        library, listing = library_layer(assembly, home, sessions)
        network = network_layer(assembly, home)
        assembly.bounds = self._bounds(identity)
        layers = [sessions.conversation(), pad, identity, library, network]
        layers.append(self._codex(assembly, pad, identity))
        how_to = limits.MEMORY_INSTRUCTION_TOKENS[home.settings.memory_version]
        fixed = (
            Fixed("memory instructions", guessed_tokens=how_to * bool(pad.text)),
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

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        home = self.home
        if home.folder is None:
            raise RefusedError(self.lacks_skills)
        is_projects = source.parent in home.chain
        root = source.parent / skills.SHARED_FOLDER if is_projects else home.folder / "skills"
        path = draft.free_path(root.joinpath, skill.title) / skills.SKILL_NAME
        fields = {"name": path.parent.name, "description": skill.summary}
        draft.write(path, front_matter.render(skill.content, **fields))
        readers = f"has the readers of {source.name}" if is_projects else "all your projects list"
        draft.destination = f"a new skill, {self.agent.label(path)}, which {readers}"
        return path

    def first_identity(self) -> Path | None:
        """The memories are the person's own, so what leaves them stays out of the project."""
        return self.home.folder and self.home.folder / AGENTS_NAME

    def link_to(self, path: Path, source: Path) -> str:
        return self._notes(source).link(path)

    def locks(self, path: Path) -> Sequence[Path]:
        """Consolidation holds this from its first look at the folder until it has finished."""
        lock = self.home.memories.with_suffix(".lock")
        is_guarded = path.is_relative_to(self.home.memories) and os.path.lexists(lock)
        return [lock] if is_guarded else []

    def refusal(self, path: Path) -> str:
        return regenerated.refusal(self.home, path)

    @property
    def _has_handbook(self) -> bool:
        return self.home.settings.memory_version == "v1"

    @cached_property
    def _other_folders(self) -> list[Path]:
        home = self.home
        return elsewhere.instructed_folders(home.chain[0], home.names) if home.is_rooted else []

    def _notes(self, source: Path) -> Notes:
        if source.is_relative_to(self.home.memories):
            return Notes.beside(self.home.summary, None)
        return Notes.beside(source, self.home.root if source.parent in self.home.chain else None)

    def _codex(self, assembly: Assembly, pad: Layer, identity: Layer) -> Layer:
        file = assembly.take(self.home.handbook) if self._has_handbook else None
        entries = handbook.entries(file, next(iter(pad.documents), None)) if file else []
        entries += self._on_demand(assembly)
        loaded = {document.path for document in identity.documents}
        sources = [self.home.summary, *(d.path for d in identity.documents if d.loaded)]
        for folder in dict.fromkeys(self._notes(source).folder for source in sources):
            is_nested = folder.parent in self.home.chain[1:]
            entries += note_entries(assembly, folder, loaded, borrowed=is_nested)
        stored = (text for e in entries for text in (e.summary, e.content, e.supplementary))
        remark = f"None of it is sent: the agent searches {HANDBOOK_NAME} when it needs to."
        return Layer(
            Level.CODEX, stored=(*stored,), entries=(*entries,), remark=remark * bool(file)
        )

    def _on_demand(self, assembly: Assembly) -> Iterator[Entry]:
        """The skills that consolidation writes are in no list, so they are notes like the rest."""
        memories, reading = self.home.memories, assembly.reading
        for folder in reading.folders(memories / "skills"):
            if file := assembly.take(folder / skills.SKILL_NAME):
                yield note_entry(file, f"skills/{folder.name}")
        yield from note_entries(assembly, memories / regenerated.REQUESTS_FOLDER, ())

    def _bounds(self, identity: Layer) -> Bounds:
        home = self.home
        named = [folder / name for folder in home.chain for name in home.names]
        named += (home.folder / name for name in (OVERRIDE_NAME, AGENTS_NAME) if home.folder)
        bounds = Bounds.below(home.memories, home.memories) | Bounds(fixed=frozenset(named))
        for folder in (self._notes(document.path).folder for document in identity.documents):
            bounds |= Bounds.below(folder.parent, folder)
        for root, scope in skills.roots(home).items():
            if scope in (skills.Scope.PROJECT, skills.Scope.USER):
                bounds |= Bounds.below(root.parent, root)
        return bounds
