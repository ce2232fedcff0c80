"""Claude Code's main agent in one project."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.links import short_pointer
from ...model.paths import relative, shown
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from .. import turns
from ..assembly import Assembly, document
from ..base import Rank, Shelf
from ..draft import Draft
from ..files import File
from ..notes import note_entries
from ..reading import Reading
from ..topic_folder import PAD_NAME, SHELVES, TopicFolder, codex_layer
from ..topic_memory import TopicMemory
from . import listings, loading
from .home import Home
from .instructions import (
    LOCAL_NAME,
    RULES_FOLDER,
    Instruction,
    find_instructions,
    identity_layer,
    instruction_document,
)
from .transcript import newest_session

NOTES_FOLDER = "claude-notes"


def read_pad(
    assembly: Assembly, folder: TopicFolder, load: Callable[[File], loading.LoadedPad]
) -> tuple[Layer, list[Entry]]:
    """A `MEMORY.md` that the client loads by itself, and so cuts."""
    file = assembly.take(folder.pad)
    if file is None:
        return Layer(Level.PAD, limits=loading.pad_limits()), folder.read(assembly, None)[1]
    pad = file.derive(load)
    own, entries = folder.read(assembly, replace(document(file), cut=pad.cut))
    documents = (own,) if own else ()
    layer = Layer(Level.PAD, pad.text, (pad.sent,), (file.lf_text,), pad.lost, documents)
    return replace(layer, limits=pad.limits), entries


class ClaudeCodeMemory(TopicMemory):
    uses_front_matter = True
    reloads = "after /compact or a new session"

    def __init__(self, home: Home, has_auto_memory: bool, imported_pads: Sequence[Path]) -> None:
        self.home = home
        self._auto = TopicFolder(home.memory / PAD_NAME, dedicated=True)
        imported = [TopicFolder.beside(pad) for pad in imported_pads]
        self.folders = (self._auto, *imported) if has_auto_memory else (*imported, self._auto)
        self.pads = tuple(folder.pad for folder in self.folders)
        self.rank = Rank.AUTO_MEMORY if has_auto_memory or imported else Rank.INSTRUCTIONS_ONLY
        key, project = listings.agent_key(home.memory), home.places.project
        self.agent = Agent(key, "claude", listings.RUNTIME, self.pads[0].parent, project)

    def read(self, reading: Reading) -> Snapshot:
        assembly, home = Assembly(self.agent, reading), self.home
        instructions = find_instructions(reading, home)
        pad, entries = self._pad(assembly, instructions)
        identity = identity_layer(assembly, home, instructions)
        quoted = {document.path for document in identity.documents}
        entries = [entry for entry in entries if entry.path not in quoted]
        for folder in dict.fromkeys(self._notes_beside(i.file.path) for i in instructions):
            entries += note_entries(assembly, folder, quoted)
        session = newest_session(reading, home)
        layers = [
            turns.conversation(session.turns, session.context_tokens),
            pad,
            identity,
            codex_layer(entries),
            listings.library_layer(assembly, home),
            listings.network_layer(assembly, home),
        ]
        return assembly.snapshot(layers, session.visits, self.is_alive())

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
        return short_pointer(new.title, self._link(path, source), new.summary)

    def shelf(self, role: Role, source: Path) -> Shelf:
        if self.shares_readers_with_codex(source):
            return super().shelf(role, source)
        path = self._notes_beside(source) / SHELVES[role]
        return Shelf(path, source, self._link(path, source))

    def is_alive(self) -> bool:
        return self.home.has_session()

    def refusal(self, path: Path) -> str:
        is_managed = path.is_relative_to(self.home.managed)
        return f"{path} is managed by this machine's administrator." if is_managed else ""

    def _pad(
        self, assembly: Assembly, instructions: list[Instruction]
    ) -> tuple[Layer, list[Entry]]:
        pad, entries = read_pad(assembly, self._auto, loading.auto_memory)
        if not self.home.memory_is_on:
            documents = tuple(replace(doc, loaded=False, cut=None) for doc in pad.documents)
            remark = "Auto memory is switched off, so its MEMORY.md is not loaded."
            pad = Layer(Level.PAD, stored=pad.stored, documents=documents, remark=remark)
        for instruction in (i for i in instructions if i.is_pad):
            file = instruction.file
            whole = instruction_document(assembly, self.home, instruction)
            own, more = TopicFolder.beside(file.path).read(assembly, whole)
            text = file.derive(loading.instructions_text)
            entries += more
            pad = replace(
                pad,
                text="\n\n".join(filter(None, (pad.text, text))),
                wrapped=(*pad.sent, text),
                stored=(*pad.stored, file.lf_text),
                limits=pad.limits
                if any(doc.path == self._auto.pad for doc in pad.documents)
                else (),
                documents=(*pad.documents, own or whole),
            )
        return pad, entries

    def _notes_beside(self, source: Path) -> Path:
        source = self._real(source)
        # Anything under rules/ would be loaded again.
        rules = (scope / RULES_FOLDER for scope in self.home.scopes)
        return next((f for f in rules if source.is_relative_to(f)), source).parent / NOTES_FOLDER

    def _link(self, path: Path, source: Path) -> str:
        """The user's own instructions are read from every project, so they link in full."""
        in_project = source.is_relative_to(self.agent.project)
        return relative(path, self._real(source).parent) if in_project else path.as_posix()

    def _real(self, source: Path) -> Path:
        """A CLAUDE.md is often a link to the project's AGENTS.md, whose readers follow it too."""
        real = Path(os.path.realpath(source))
        return real if real.is_relative_to(self.agent.project) else source
