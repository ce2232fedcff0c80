"""A `MEMORY.md` that no known runtime loads, such as a D-ND `memory/` folder."""

from pathlib import Path

from ..model.layers import Level
from ..model.limits import Limit, Unit
from ..model.snapshot import Agent, Layer, Snapshot
from .assembly import Assembly, document
from .base import Rank, Search
from .reading import Reading
from .topic_folder import FOLDER_NAME, PAD_NAME, TopicFolder, codex_layer
from .topic_memory import TopicMemory

RUNTIME = "plain"
PROTOCOL_LINES = 200


def find(search: Search) -> list["PlainFolder"]:
    found = []
    for folder in search.places.upward:
        for pad in (folder / FOLDER_NAME / PAD_NAME, folder / PAD_NAME):
            search.looked.append(f"Plain folder: {pad}")
            if search.reading.exists(pad):
                found.append(PlainFolder(pad))
    return found


class PlainFolder(TopicMemory):
    rank = Rank.PLAIN

    def __init__(self, pad: Path) -> None:
        folder = TopicFolder.beside(pad)
        project = pad.parent.parent if folder.dedicated else pad.parent
        self.agent = Agent(f"{RUNTIME}:{pad}", pad.parent.name or "/", RUNTIME, pad.parent, project)
        self.pads = (pad,)
        self.folders = (folder,)

    def read(self, reading: Reading) -> Snapshot:
        assembly = Assembly(self.agent, reading)
        file = assembly.take(self.pads[0])
        pad, entries = self.folders[0].read(assembly, document(file) if file else None)
        text = file.lf_text.removeprefix("\ufeff") if file else ""
        lines = text.rstrip().count("\n") + bool(text.strip())
        layers = [
            Layer(Level.CONVERSATION, remark="A plain folder keeps no transcript."),
            Layer(
                Level.PAD,
                text,
                stored=(text,),
                documents=(pad,) if pad else (),
                limits=(Limit("D-ND limit", lines, PROTOCOL_LINES, Unit.LINES),),
                remark="No runtime is known, so all of it is counted.",
            ),
            Layer(Level.IDENTITY, remark="A plain folder keeps its rules in the pad."),
            codex_layer(entries),
        ]
        return assembly.snapshot(layers)
