"""A Claude Code subagent that keeps a memory of its own."""

from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Agent, Document, Item, Layer, Snapshot
from ..assembly import Assembly, document
from ..base import Rank
from ..reading import Reading
from ..topic_folder import PAD_NAME, TopicFolder, codex_layer
from ..topic_memory import TopicMemory
from . import listings, loading
from .home import Home
from .instructions import find_instructions, identity_layer
from .memory import read_pad


class SubagentMemory(TopicMemory):
    rank = Rank.SUBAGENT
    uses_front_matter = True

    def __init__(self, home: Home, folder: Path) -> None:
        self.home = home
        self.folders = (TopicFolder(folder / PAD_NAME, dedicated=True),)
        self.pads = (folder / PAD_NAME,)
        inside = home.places.project.is_relative_to(folder)
        project = folder.parents[2] if inside else home.places.project
        self.agent = Agent(
            listings.agent_key(folder), folder.name, listings.RUNTIME, folder, project
        )

    def read(self, reading: Reading) -> Snapshot:
        assembly = Assembly(self.agent, reading)
        pad, entries = read_pad(assembly, self.folders[0], loading.subagent_memory)
        key = listings.agent_key(self.home.memory)
        parent = Item(key, "claude", "claude: the main agent, which starts this one", key)
        layers = [
            Layer(Level.CONVERSATION, remark="A subagent starts each task with no history."),
            replace(pad, remark="It is also sent the main agent's pad, which is counted there."),
            self._identity(assembly),
            codex_layer(entries),
            Layer(Level.NETWORK, items=(parent,)),
        ]
        return assembly.snapshot(layers)

    def _identity(self, assembly: Assembly) -> Layer:
        """Its definition, then the project's instructions, which the main agent curates."""
        reading = assembly.reading
        layer = identity_layer(assembly, self.home, find_instructions(reading, self.home))
        documents: list[Document] = list(layer.documents)
        for own in listings.subagents(reading, self.home):
            if own.name == self.agent.home.name:
                assembly.take(own.file.path)
                documents.insert(0, replace(document(own.file), remark="definition"))
                layer = replace(
                    layer,
                    text="\n\n".join(filter(None, (own.body, layer.text))),
                    wrapped=(own.body, *layer.sent),
                    stored=(own.file.lf_text, *layer.stored),
                )
        return replace(layer, documents=tuple(replace(doc, curated=False) for doc in documents))
