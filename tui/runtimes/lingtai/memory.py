"""One LingTai agent: its snapshot, and where its text may safely go."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.links import is_pointer, short_pointer, split_pointer
from ...model.paths import relative, slug
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from ...model.three_way import Merged
from ...places import Places
from ..assembly import Assembly
from ..base import Memory, Rank, Shelf
from ..disk import Disk
from ..draft import Draft
from ..files import File
from ..notes import note_entries
from ..reading import Reading
from ..topic_folder import SHELVES
from . import activity, loaded
from .codex import Codex, read_entries
from .codex_json import merge_codex
from .knowledge import Knowledge
from .layout import NETWORK_NAME, Layout
from .network import RUNTIME, agent_key, network_layer
from .profile import Profile, is_alive, read_profile


class LingTaiMemory(Memory):
    rank = Rank.LINGTAI

    def __init__(self, home: Path, places: Places) -> None:
        network = home.parent
        project = network.parent if network.name == NETWORK_NAME else network
        self.agent = Agent(agent_key(home), home.name, RUNTIME, home, project)
        self.layout = Layout(home)
        self.pads = (self.layout.pad,)
        self._places = places
        self._settings = Disk()

    def read(self, reading: Reading) -> Snapshot:
        assembly, layout = Assembly(self.agent, reading), self.layout
        profile, alive = read_profile(reading, layout), self.is_alive()
        pad = loaded.pad_layer(assembly, layout)
        codex = self._codex(profile).read(assembly, profile)
        if profile.has_codex and alive and not codex.remark:
            codex = replace(codex, remark="Read-only while the agent runs; trims go to notes/.")
        layers = [
            activity.conversation_layer(reading, layout, profile.molts),
            pad,
            loaded.identity_layer(assembly, layout, profile),
            self._with_notes(assembly, codex, pad),
            loaded.library_layer(assembly, layout, profile, self._places),
            network_layer(reading, layout),
        ]
        return assembly.snapshot(layers, activity.visits(reading, layout), alive)

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        profile = read_profile(draft.reading, self.layout)
        topics = draft.snapshot[Level.CODEX].topics
        if not profile.has_codex:
            obstacle = ""
        elif draft.snapshot.alive:
            obstacle = "the running agent would overwrite its codex"
        elif any(problem.path == self.layout.codex for problem in draft.snapshot.problems):
            obstacle = "its codex is damaged"
        else:
            obstacle = "its codex is full" if len(topics) >= profile.codex_cap else ""
        if not obstacle:
            return self._codex(profile).add(draft, new)
        name = slug(new.title)
        path = draft.free_path(
            lambda stem: self.layout.notes / f"{stem}.md",
            "vault-notes" if name == "vault" else name,
        )
        draft.write(path, new.content.rstrip() + "\n")
        link = relative(path, self.layout.home)
        draft.destination = f"{link}, because {obstacle}"
        return short_pointer(new.title, link, new.summary)

    def extend_entry(self, draft: Draft, entry: Entry, text: str, source: Path) -> str:
        self._codex_of(draft).extend(draft, entry, text)
        return ""

    def remove_entry(self, draft: Draft, entry: Entry) -> None:
        self._codex_of(draft).remove(draft, entry)
        targets = {f"codex:{entry.key}", relative(entry.path, self.layout.home)}
        for path in (self.layout.pad, self.layout.identity):
            pointers = [(b, split_pointer(b.text)) for b in draft.blocks(path) if is_pointer(b)]
            draft.replace({block: "" for block, parts in pointers if parts and parts[1] in targets})

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        self._codex_of(draft).merge(draft, entries, merged)

    def shelf(self, role: Role, source: Path) -> Shelf:
        path = self.layout.notes / SHELVES[role]
        return Shelf(path, self.layout.pad, relative(path, self.layout.home))

    def is_alive(self) -> bool:
        return is_alive(self.layout)

    def refusal(self, path: Path) -> str:
        name, layout = self.agent.name, self.layout
        if path not in (layout.codex, layout.pad, layout.identity):
            return ""
        profile = read_profile(Reading(self._settings), layout)
        if path == layout.codex and profile.has_codex and self.is_alive():
            return (
                f"{name} is running, and its kernel would silently overwrite an outside edit "
                "to codex.json. Stop the agent first."
            )
        if path == layout.pad and profile.pad_is_written_back and self.is_alive():
            return (
                f"{name} is running without the psyche capability, so its kernel would "
                "overwrite the pad when it stops. Stop the agent first."
            )
        if path == layout.identity and profile.identity_override:
            return f"init.json sets {name}'s identity and overwrites this file. Edit it there."
        return ""

    def flaw(self, path: Path, data: bytes) -> str:
        return (
            "; ".join(File(path, data).derive(read_entries)[1]) if path == self.layout.codex else ""
        )

    def merge(self, path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
        if path == self.layout.codex:
            return merge_codex(base, ours, theirs)
        return super().merge(path, base, ours, theirs)

    def _codex(self, profile: Profile) -> Codex | Knowledge:
        return Codex(self.layout) if profile.has_codex else Knowledge(self.layout)

    def _codex_of(self, draft: Draft) -> Codex | Knowledge:
        return self._codex(read_profile(draft.reading, self.layout))

    def _with_notes(self, assembly: Assembly, codex: Layer, pad: Layer) -> Layer:
        pinned = {document.path for document in pad.documents}
        notes = note_entries(assembly, self.layout.notes, pinned)
        stored = codex.stored + tuple(note.content for note in notes)
        return replace(codex, entries=codex.entries + tuple(notes), stored=stored)
