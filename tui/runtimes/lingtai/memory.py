"""One LingTai agent: its snapshot, and where its text may safely go."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.bounds import Bounds
from ...model.layers import Level
from ...model.paths import relative, slug
from ...model.present import can_read
from ...model.snapshot import Agent, Entry, Layer, NewEntry, Role, Snapshot
from ...model.text.links import is_pointer, short_pointer, split_pointer
from ...places import Places
from ..assembly import Assembly
from ..base import Memory, Rank, Shelf
from ..disk import Disk
from ..files import File
from ..notes import note_entries
from ..reading import Reading
from ..topic_folder import SHELVES
from . import activity, loaded, skills, telemetry
from .codex import Codex, read_entries
from .codex_json import merge_codex
from .events import EventDigest
from .held import held_text, last_prompt
from .kernel_text import KernelText
from .knowledge import Knowledge
from .layout import NETWORK_NAME, Layout
from .network import Network
from .profile import Profile, is_alive, read_profile
from .roster import RUNTIME, agent_key
from .text import misreads

if TYPE_CHECKING:
    from ...model.text.three_way import Merged
    from ..draft import Draft
    from .channel import LingTaiChannel
    from .fitting import LingTaiFitting


class LingTaiMemory(Memory):
    rank = Rank.LINGTAI

    def __init__(self, home: Path, places: Places, network: Network) -> None:
        project = home.parents[1] if home.parent.name == NETWORK_NAME else home.parent
        self.agent = Agent(agent_key(home), home.name, RUNTIME, home, project)
        self.layout = Layout.found_at(home)
        self.pads = (self.layout.pad,)
        self._places = places
        self._network = network
        self._settings = Disk()

    def read(self, reading: Reading) -> Snapshot:
        assembly, layout = Assembly(self.agent, reading, misreads), self.layout
        alive, own = self.is_alive(), frozenset((layout.pad, layout.identity, layout.codex))
        assembly.bounds = Bounds.below(layout.home, layout.home) | Bounds(fixed=own)
        reading.exists(layout.heartbeat)  # So that a start and a clean stop show at once.
        # These are read past this reading, which would not hear that one can't be.
        for path in (layout.heartbeat, layout.avatars):
            if not can_read(str(path)) and os.path.lexists(path):
                reading.file(path)
        profile, events = self._profile(reading, layout), reading.follow(layout.events, EventDigest)
        library = skills.own_folder(layout, profile)
        if profile.release.network_skills:
            assembly.bounds |= Bounds.below(library.parent, library)
        memory = self._memory_layers(assembly, profile, alive)
        prompt = last_prompt(reading, layout, profile, memory)
        held = held_text(reading, layout, profile, prompt, memory) if prompt else {}
        # Text that is only guessed at can't be compared, unless the agent has none of it.
        for level, text in held.items() if alive else ():
            if not (text and memory[level].guessed_tokens):
                memory[level] = replace(memory[level], held=(text,))
        layers = [
            activity.conversation_layer(reading, layout, profile, events),
            *memory.values(),
            self._network.layer(reading, layout),
        ]
        fixed = telemetry.fixed_prompt(profile, prompt, held)
        reads = telemetry.last_reads(layout, self._places, events, memory.values())
        recorded = telemetry.read_telemetry(reading, layout, profile, fixed, reads)
        return assembly.snapshot(layers, events.visits, alive, recorded)

    def add_entry(self, draft: Draft, new: NewEntry, source: Path) -> str:
        profile = self._profile(draft.reading, self.layout)
        topics = draft.snapshot[Level.CODEX].topics
        if not profile.has_codex:
            obstacle = ""
        elif not profile.release.codex_footer or not profile.has("codex"):
            obstacle = "the agent is sent no codex index"
        elif draft.snapshot.alive:
            obstacle = "the running agent would overwrite its codex"
        elif Codex(self.layout).is_damaged(draft.reading):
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

    def remove_entry(self, draft: Draft, entry: Entry, heir: Path | None = None) -> None:
        from ..relink import redirect

        self._codex_of(draft).remove(draft, entry)
        targets = {f"codex:{entry.key}", relative(entry.path, self.layout.home)}
        for path in (self.layout.pad, self.layout.identity):
            pointers = [(b, split_pointer(b.text)) for b in draft.blocks(path) if is_pointer(b)]
            draft.replace({block: "" for block, parts in pointers if parts and parts[1] in targets})
        if heir and entry.path != self.layout.codex:
            redirect(draft, {entry.path: [entry.path.parent.name]}, heir)

    def merge_entries(self, draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
        self._codex_of(draft).merge(draft, entries, merged)

    def shelf(self, role: Role, source: Path) -> Shelf:
        path = self.layout.notes / SHELVES[role]
        return Shelf(path, self.layout.pad, relative(path, self.layout.home))

    def add_skill(self, draft: Draft, skill: NewEntry, source: Path) -> Path:
        return skills.add(draft, self.layout, self._profile(draft.reading, self.layout), skill)

    def first_identity(self) -> Path:
        return self.layout.identity

    def link_to(self, path: Path, source: Path) -> str:
        return relative(path, self.layout.home)

    def is_alive(self) -> bool:
        return is_alive(self.layout)

    def channel(self, reading: Reading, snapshot: Snapshot) -> LingTaiChannel:
        from .channel import LingTaiChannel

        profile = self._profile(reading, self.layout)
        return LingTaiChannel(snapshot, self.layout, profile, self._network.homes)

    def fitting(self, reading: Reading) -> LingTaiFitting:
        from .fitting import LingTaiFitting

        return LingTaiFitting(self.agent, self.layout, self._profile(reading, self.layout))

    def refusal(self, path: Path) -> str:
        name, layout = self.agent.name, self.layout
        if path not in (layout.codex, layout.pad, layout.identity):
            return ""
        # The signs on disk settle these questions, with no need to read the event log.
        profile = read_profile(Reading(self._settings), layout, self._places, "", self.is_alive())
        if path == layout.codex and profile.has_codex and self.is_alive():
            return (
                f"{name} is running, and its kernel would silently overwrite an outside edit "
                "to codex.json. Stop the agent first, or have it merge entries itself: T in the "
                "app, or `sevenfold tell consolidate`."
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
        if path == self.layout.codex:
            return "; ".join(read_entries(File(path, data))[1])
        return loaded.pins_flaw(File(path, data)) if path == self.layout.pins else ""

    def merge(self, path: Path, base: bytes, ours: bytes, theirs: bytes) -> Merged:
        if path == self.layout.codex:
            return merge_codex(base, ours, theirs)
        return super().merge(path, base, ours, theirs)

    def _profile(self, reading: Reading, layout: Layout) -> Profile:
        stamped = reading.follow(layout.events, EventDigest).version
        return read_profile(reading, layout, self._places, stamped, is_alive(layout))

    def _memory_layers(
        self, assembly: Assembly, profile: Profile, alive: bool
    ) -> dict[Level, Layer]:
        reading, layout = assembly.reading, self.layout
        neighbours = self._network.homes
        kernel = KernelText(reading, layout, profile, neighbours, self._profile)
        pad = loaded.pad_layer(assembly, layout, profile)
        if not profile.has_codex:
            codex = Knowledge(layout).read(assembly, profile, kernel)
        elif not (codex := Codex(layout).read(assembly, profile)).remark and alive:
            codex = replace(codex, remark="Read-only while the agent runs; trims go to notes/.")
        layers = (
            pad,
            loaded.identity_layer(assembly, layout, profile),
            self._with_notes(assembly, codex, pad),
            skills.library_layer(assembly, layout, profile, self._places, kernel),
        )
        return {layer.level: layer for layer in layers}

    def _codex(self, profile: Profile) -> Codex | Knowledge:
        return Codex(self.layout) if profile.has_codex else Knowledge(self.layout)

    def _codex_of(self, draft: Draft) -> Codex | Knowledge:
        return self._codex(self._profile(draft.reading, self.layout))

    def _with_notes(self, assembly: Assembly, codex: Layer, pad: Layer) -> Layer:
        pinned = {document.path for document in pad.documents}
        notes = note_entries(assembly, self.layout.notes, pinned)
        if not notes:
            return codex
        stored = codex.stored + tuple(note.content for note in notes)
        return replace(codex, entries=codex.entries + tuple(notes), stored=stored)
