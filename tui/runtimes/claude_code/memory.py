"""Claude Code's main agent in one project."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.bounds import Bounds
from ...model.errors import RefusedError
from ...model.paths import real_path, relative, shown
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from ...model.text.links import short_pointer
from .. import turns
from ..assembly import Assembly
from ..base import Rank, Shelf
from ..disk import Disk
from ..notes import Notes, note_entries
from ..reading import Reading
from ..topic_folder import PAD_NAME, SHELVES, TopicFolder, codex_layer
from ..topic_memory import TopicMemory
from .bounds import instruction_bounds, is_moved_out, owner_of
from .clients import running_clients
from .definitions import find_subagents
from .held import built_in_lines, marked
from .home import PROJECT_FOLDER, RUNTIME, Home, agent_key
from .identity import (
    below,
    identity_layer,
    instruction_document,
    rules_folder,
    subfolder_instructions,
)
from .instructions import LOCAL_NAME, SHARED_NAME, Instruction, find_instructions
from .library import library_layer
from .limits import BUILT_IN_SKILLS
from .loading import misreads
from .models import compaction_threshold
from .network import MAIN_NAME, network_layer
from .pad import main_pad
from .plugins import PLUGINS_FOLDER
from .sessions import Sessions
from .skills import write_skill
from .telemetry import main_fixed, telemetry

if TYPE_CHECKING:
    from ..draft import Draft
    from .fitting import ClaudeCodeFitting

NOTES_FOLDER = "claude-notes"


class ClaudeCodeMemory(TopicMemory):
    uses_front_matter = True
    succeeds_plain = False
    hears_of_edits = "For Claude Code, there is `sevenfold hook install`."

    def __init__(self, home: Home, has_auto_memory: bool, imported_pads: Sequence[Path]) -> None:
        self.home = home
        self._auto = TopicFolder(home.memory / PAD_NAME, dedicated=True)
        imported = [TopicFolder.beside(pad) for pad in imported_pads]
        self.folders = (self._auto, *imported) if has_auto_memory else (*imported, self._auto)
        self.pads = tuple(folder.pad for folder in self.folders)
        self.shares_pad = bool(imported) and not has_auto_memory
        self.rank = Rank.AUTO_MEMORY if has_auto_memory or imported else Rank.INSTRUCTIONS_ONLY
        key, project = (
            agent_key(home.memory),
            home.places.project if home.has_project else home.own_folder,
        )
        self.agent = Agent(key, MAIN_NAME, RUNTIME, self.pads[0].parent, project)

    def read(self, reading: Reading) -> Snapshot:
        assembly, home = Assembly(self.agent, reading, misreads), self.home
        for problem in home.settings.problems:
            reading.note(problem)
        sessions = Sessions(reading, home)
        context = sessions.current.context
        instructions = find_instructions(reading, home)
        seen = (copy.path for copy in context.nested if copy.path.is_relative_to(home.places.start))
        instructions += below(reading, (*self._in_subfolders, *seen), instructions)
        pad, entries = self._pad(assembly, instructions)
        identity = identity_layer(assembly, home, instructions)
        quoted = {document.path for document in identity.documents}
        entries = [entry for entry in entries if entry.path not in quoted]
        for folder in dict.fromkeys(self._notes_beside(i.file.path) for i in instructions):
            entries += note_entries(assembly, folder, quoted)
        assembly.bounds = self._bounds(instructions, entries)
        more = {s.name: s.line for s in built_in_lines(context) if s.name not in BUILT_IN_SKILLS}
        library = library_layer(assembly, home, sessions.next_model, more)
        network = network_layer(assembly, home, sessions, *find_subagents(assembly, home))
        layers = [
            self._conversation(sessions),
            codex_layer(entries),
            *(
                marked(x, reading, home, sessions, instructions)
                for x in (pad, identity, library, network)
            ),
        ]
        files = sum(map(bool, (*pad.sent, *identity.sent)))
        fixed = main_fixed(
            home, sessions, files, {e.title for e in library.entries if e.index_text}
        )
        facts = telemetry(sessions, sessions.activity, layers, fixed)
        return assembly.snapshot(layers, sessions.activity.visits, bool(sessions.clients), facts)

    def shares_readers_with_codex(self, source: Path) -> bool:
        if source.name == LOCAL_NAME:
            return self.folders[0] is self._auto
        return source in self.pads or any(source.is_relative_to(f.home) for f in self.folders)

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        if self.shares_readers_with_codex(source):
            return super().add_entry(draft, new, source)
        path = self.write_topic(draft, self._notes_beside(source), new, self._real(source))
        where = shown(path, self.agent.project)
        draft.destination = f"{where}, which has the same readers as {source.name}"
        return short_pointer(new.title, self._link(path, source), new.summary) + self._aside(source)

    def shelf(self, role: Role, source: Path) -> Shelf:
        if self.shares_readers_with_codex(source):
            return super().shelf(role, source)
        path = self._notes_beside(source) / SHELVES[role]
        return Shelf(path, source, self._link(path, source), aside=self._aside(source))

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        home = self.home
        scope = self._scope_of(source)
        path = write_skill(draft, scope, skill)
        readers = "all your projects list" if scope == home.config else "the whole project shares"
        draft.destination = f"a new skill, {self.agent.label(path)}, which {readers}"
        return path

    def first_identity(self) -> Path | None:
        return self.home.places.project / SHARED_NAME if self.home.has_project else None

    def link_to(self, path: Path, source: Path) -> str:
        return self._link(path, source)

    def is_alive(self) -> bool:
        return bool(running_clients(Reading(Disk()), self.home))

    def fitting(self, reading: Reading) -> ClaudeCodeFitting | None:
        from .fitting import ClaudeCodeFitting

        return ClaudeCodeFitting(self.agent, self.home) if self.home.has_project else None

    def refusal(self, path: Path) -> str:
        if path.is_relative_to(self.home.managed):
            return f"{path} is managed by this machine's administrator."
        if path.is_relative_to(self.home.config / PLUGINS_FOLDER):
            return f"{path} belongs to a plugin, and its next update would replace it."
        return ""

    @cached_property
    def _in_subfolders(self) -> list[Path]:
        return subfolder_instructions(self.home.places.start) if self.home.has_project else []

    def _bounds(self, instructions: list[Instruction], entries: list[Entry]) -> Bounds:
        home = self.home
        bounds = instruction_bounds(home)
        if not is_moved_out(home):
            bounds |= self._auto.bounds()
        places = dict(bounds.places)
        for path in (instruction.file.path for instruction in instructions):
            real = real_path(path)
            if not bounds.holds(path, real):
                base = owner_of(home, path)
                if base is None or not Bounds.below(base, path).holds(path, real):
                    continue
                if path.name == PAD_NAME:
                    bounds |= TopicFolder.beside(path).bounds(entries)
                places[path] = real
            notes = self._notes_beside(path)
            places |= Bounds.below(notes.parent, notes).places
        return bounds | Bounds(places)

    def _conversation(self, sessions: Sessions) -> Layer:
        session, model = sessions.current, sessions.model
        threshold = compaction_threshold(model, self.home.settings)
        is_past = session.turns and not sessions.client
        remark = "This is the last session, which has ended." if is_past else ""
        layer = turns.conversation(
            session.turns,
            session.context_tokens,
            model.window,
            remark + " Its earliest turns are left out." * session.lacks_turns,
            session.molts,
            ("auto-compaction", threshold) if threshold else None,
            model.is_assumed,
        )
        return replace(layer, is_partial=session.lacks_turns)

    def _pad(
        self, assembly: Assembly, instructions: list[Instruction]
    ) -> tuple[Layer, list[Entry]]:
        pad, entries = main_pad(assembly, self.home, self._auto)
        limits = pad.limits if pad.documents or pad.text else ()
        for instruction in (i for i in instructions if i.is_pad):
            file = instruction.file
            whole = instruction_document(assembly, self.home, instruction)
            own, more = TopicFolder.beside(file.path).read(assembly, whole)
            entries += more
            pad = replace(
                pad,
                text="\n\n".join(filter(None, (pad.text, instruction.sent))),
                wrapped=(*pad.sent, instruction.sent),
                stored=(*pad.stored, file.stored_text),
                limits=limits,
                documents=(*pad.documents, own or whole),
            )
        return pad, entries

    def _scope_of(self, source: Path) -> Path:
        """The folder whose skills reach all who read `source`."""
        home, project = self.home, self.home.places.project
        if not self.shares_readers_with_codex(source) and not source.is_relative_to(project):
            return home.config
        if not home.has_project:
            raise RefusedError(
                "This memory's project is not known, so it has no place for a skill."
            )
        return project / PROJECT_FOLDER

    def _notes_beside(self, source: Path) -> Path:
        source = self._real(source)
        # Anything under rules/ would be loaded again.
        return (rules_folder(self.home, source) or source).parent / NOTES_FOLDER

    def _link(self, path: Path, source: Path) -> str:
        """The user's own instructions are read from every project, so they link in full."""
        in_project = source.is_relative_to(self.agent.project)
        return relative(path, self._real(source).parent) if in_project else path.as_posix()

    def _aside(self, source: Path) -> str:
        """Another runtime may be sent a subfolder's instructions without being told whose."""
        project = self.agent.project
        is_needed = source in self.shared and self._real(source).parent != project
        return Notes.beside(source, project).aside if is_needed else ""

    def _real(self, source: Path) -> Path:
        """A CLAUDE.md is often a link to the project's AGENTS.md, whose readers follow it too."""
        real = real_path(source)
        return real if real.is_relative_to(self.agent.project) else source
