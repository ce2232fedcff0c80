"""A `MEMORY.md` that no known runtime loads, such as a D-ND `memory/` folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.layers import Level
from ..model.limits import Limit, Unit
from ..model.paths import relative
from ..model.snapshot import Agent, Entry, Layer, Snapshot
from ..model.text.lines import BOM, line_count
from .assembly import Assembly, document
from .base import Memory, Rank, Runtime, Search
from .reading import Reading
from .topic_folder import FOLDER_NAME, PAD_NAME, TopicFolder, codex_layer
from .topic_memory import TopicMemory

RUNTIME = "plain"
PROTOCOL_LINES = 200
_MISREADS = "A reader that expects UTF-8 will garble it, or refuse it."
_PROJECT_DOCUMENTS = ("README.md", "CLAUDE.md", "AGENTS.md")


def find(search: Search) -> list["PlainFolder"]:
    found = []
    for folder in search.places.upward:
        for pad in (folder / FOLDER_NAME / PAD_NAME, folder / PAD_NAME):
            search.looked.append(f"Plain folder: {pad}")
            if search.reading.exists(pad) or search.once_held(pad):
                found.append(PlainFolder(pad))
    return found


def note_heirs(claimed: Mapping[Path, Memory], found: Sequence[Memory]) -> None:
    """Tell each agent which plain folders it stands in for.

    A pad that it only shares is the plain folder's still, unless that was found here too.
    """
    here = {memory.pads[0] for memory in found if isinstance(memory, PlainFolder)}
    for pad, heir in claimed.items():
        is_own = pad in here or (pad == heir.pads[0] and not heir.shares_pad)
        if pad.name == PAD_NAME and is_own and heir.succeeds_plain:
            former = PlainFolder(pad)
            heir.former += (former,)
            heir.former_names |= {former.agent.name} if pad in here else set()


class PlainFolder(TopicMemory):
    rank = Rank.PLAIN
    succeeds_plain = False
    hears_of_edits = "If Claude Code reads it, there is `sevenfold hook install`."
    lacks_skills = "A plain folder has no skills: no runtime would list one."

    def __init__(self, pad: Path) -> None:
        folder = TopicFolder.beside(pad)
        project = pad.parent.parent if folder.dedicated else pad.parent
        self.agent = Agent(f"{RUNTIME}:{pad}", pad.parent.name or "/", RUNTIME, pad.parent, project)
        self.pads = (pad,)
        self.folders = (folder,)

    def read(self, reading: Reading) -> Snapshot:
        assembly = Assembly(self.agent, reading, lambda _: _MISREADS)
        file = assembly.take(self.pads[0])
        pad, entries = self.folders[0].read(assembly, document(file) if file else None)
        text = file.lf_text.removeprefix(BOM) if file else ""
        stored = file.stored_text if file else ""
        assembly.bounds = self.folders[0].bounds(entries)
        layers = [
            Layer(Level.CONVERSATION, remark="A plain folder keeps no transcript."),
            Layer(
                Level.PAD,
                text,
                stored=(stored,),
                documents=(pad,) if pad else (),
                limits=(Limit("line limit", line_count(stored), PROTOCOL_LINES, Unit.LINES),),
                remark="No runtime is known, so all of it counts. The line limit is D-ND's.",
            ),
            Layer(Level.IDENTITY, remark="A plain folder keeps its rules in the pad."),
            codex_layer(self._sparing_linked(reading, entries)),
        ]
        return assembly.snapshot(layers)

    def _sparing_linked(self, reading: Reading, entries: list[Entry]) -> list[Entry]:
        """A file that the project's documents link to keeps its name: those aren't ours."""
        project = self.agent.project
        files = (reading.file(project / name) for name in _PROJECT_DOCUMENTS)
        text = "".join(file.meant.text for file in files if file)
        return [
            replace(entry, fixed=True) if text and relative(entry.path, project) in text else entry
            for entry in entries
        ]


REGISTRATION = Runtime(RUNTIME, find)
