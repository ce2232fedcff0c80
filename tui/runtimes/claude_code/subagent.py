"""A Claude Code subagent that keeps a memory of its own."""

from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.paths import real_path
from ...model.snapshot import Agent, Entry, Item, Layer, Snapshot
from ..assembly import Assembly, document
from ..base import Rank
from ..reading import Reading
from ..topic_folder import PAD_NAME, TopicFolder, codex_layer
from ..topic_memory import TopicMemory
from . import loading
from .bounds import instruction_bounds
from .definitions import Subagent, find_subagents, folder_name
from .home import RUNTIME, Home, agent_key
from .identity import identity_layer
from .instructions import find_instructions
from .network import tree
from .pad import SWITCHED_OFF, read_pad, sent_pad, unloaded
from .sessions import Sessions
from .telemetry import subagent_fixed, telemetry

_RELOADS = "its next run"


class SubagentMemory(TopicMemory):
    rank = Rank.SUBAGENT
    uses_front_matter = True
    succeeds_plain = False
    lacks_skills = "A subagent has no skills of its own: it is sent the main agent's."

    def __init__(self, home: Home, folder: Path) -> None:
        self.home = home
        self.folders = (TopicFolder(folder / PAD_NAME, dedicated=True),)
        self.pads = (folder / PAD_NAME,)
        project = home.places.project if home.has_project else home.config
        self.agent = Agent(agent_key(folder), folder.name, RUNTIME, folder, project)

    def read(self, reading: Reading) -> Snapshot:
        assembly, home = Assembly(self.agent, reading, loading.misreads), self.home
        sessions = Sessions(reading, home)
        subagents = self._subagents(assembly)
        own = next((s for s in subagents if folder_name(s.name) == self.agent.home.name), None)
        pad, entries = self._pad(assembly, own)
        identity = self._identity(assembly, own)
        assembly.bounds = instruction_bounds(home)
        # A project's folder that only links to some Markdown is not thereby a memory.
        folder = self.agent.home
        if pad.documents or folder.is_relative_to(home.config) or real_path(folder) == folder:
            assembly.bounds |= self.folders[0].bounds()
        layers = [
            Layer(Level.CONVERSATION, remark="A subagent starts each task with no history."),
            replace(pad, reloads=_RELOADS),
            replace(identity, reloads=_RELOADS),
            codex_layer(entries),
            Layer(Level.LIBRARY, remark="It is sent the main agent's skills, counted there."),
            Layer(Level.NETWORK, items=tuple(tree(assembly, home, sessions, subagents))),
        ]
        activity = sessions.activity_of(own.name if own else self.agent.home.name)
        fixed = subagent_fixed(home, sessions, len(identity.sent), sent_pad(reading, home))
        facts = telemetry(sessions, activity, layers, fixed)
        return assembly.snapshot(layers, activity.visits, telemetry=facts)

    def _subagents(self, assembly: Assembly) -> list[Subagent]:
        """Found once for all of them, since each would otherwise read every other's definition."""
        reading, home = assembly.reading, self.home

        def find(own: Reading) -> tuple[Home, list[Subagent], list[Item]]:
            # A home has no hash. While the result holds it, no other can have its id.
            return home, *find_subagents(Assembly(self.agent, own, loading.misreads), home)

        _, found, broken = reading.part(("subagents", id(home)), find, shared=True)
        for file in filter(None, (reading.file(Path(item.key)) for item in broken)):
            if not file.is_utf8:  # So that it can be converted.
                assembly.take(file.path)
        return found

    def _pad(self, assembly: Assembly, own: Subagent | None) -> tuple[Layer, list[Entry]]:
        pad, entries = read_pad(assembly, self.folders[0], loading.subagent_memory)
        if not self.home.settings.memory_is_on:
            return unloaded(pad, entries, SWITCHED_OFF)
        if own and own.memory != self.agent.home and self.home.has_project:
            why = f"The memory field of {own.file.path.name} does not lead here, so none is loaded."
            return unloaded(pad, entries, why)
        remark = "It is also sent the main agent's pad, which is counted in its fixed cost."
        return replace(pad, remark=remark), entries

    def _identity(self, assembly: Assembly, own: Subagent | None) -> Layer:
        """Its definition, then the project's instructions, which the main agent curates."""
        layer = identity_layer(assembly, self.home, find_instructions(assembly.reading, self.home))
        if own:
            assembly.take(own.file.path, borrowed=own.is_plugins)
            layer = replace(
                layer,
                text="\n\n".join(filter(None, (own.body, layer.text))),
                wrapped=(own.body, *layer.sent),
                stored=(own.file.stored_text, *layer.stored),
                documents=(replace(document(own.file), remark="definition"), *layer.documents),
            )
        return replace(layer, documents=tuple(replace(d, curated=False) for d in layer.documents))
