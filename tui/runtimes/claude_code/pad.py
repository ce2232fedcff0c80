"""Layer 1 and its topic files: a `MEMORY.md` that the client loads by itself, and so cuts."""

from collections.abc import Callable
from dataclasses import replace

from ...model.layers import Level
from ...model.snapshot import Entry, Layer
from ..assembly import Assembly, document
from ..files import File
from ..reading import Reading
from ..topic_folder import PAD_NAME, TopicFolder
from . import loading
from .home import Home
from .rebuilt import rebuilt_index

_REBUILT = f"There is no {PAD_NAME}. Claude Code will write this index when it next starts."
SWITCHED_OFF = f"Auto memory is switched off, so its {PAD_NAME} is not loaded."


def read_pad(
    assembly: Assembly, folder: TopicFolder, load: Callable[[File], loading.LoadedPad]
) -> tuple[Layer, list[Entry]]:
    file = assembly.take(folder.pad)
    if file is None:
        return Layer(Level.PAD, limits=loading.pad_limits()), folder.read(assembly, None)[1]
    pad = file.derive(load)
    own, entries = folder.read(assembly, replace(document(file), cut=pad.cut))
    documents = (own,) if own else ()
    layer = Layer(Level.PAD, pad.text, (pad.sent,), (file.stored_text,), pad.lost, documents)
    return replace(layer, limits=pad.limits), entries


def main_pad(assembly: Assembly, home: Home, folder: TopicFolder) -> tuple[Layer, list[Entry]]:
    layer, entries = read_pad(assembly, folder, loading.auto_memory)
    if not _is_loaded(home):
        return unloaded(layer, entries, SWITCHED_OFF)
    reading = assembly.reading
    if reading.exists(folder.pad) or not (lines := rebuilt_index(reading, folder.home)):
        return layer, entries
    index = "\n".join(lines.values()) + "\n"
    pad = loading.auto_memory(File(folder.pad, index.encode(errors="replace")))
    listed = [
        replace(entry, index_text=lines[entry.path], remark="listed once the index is rebuilt")
        if entry.path in lines
        else entry
        for entry in entries
    ]
    rebuilt = Layer(Level.PAD, pad.text, (pad.sent,), limits=pad.limits, remark=_REBUILT)
    return replace(rebuilt, unwritten=(folder.pad, index)), listed


def sent_pad(reading: Reading, home: Home) -> str:
    """The main agent's pad, which its subagents are sent too."""
    file = reading.file(home.memory / PAD_NAME) if _is_loaded(home) else None
    return file.derive(loading.auto_memory).sent if file else ""


def unloaded(layer: Layer, entries: list[Entry], why: str) -> tuple[Layer, list[Entry]]:
    documents = tuple(replace(doc, loaded=False, cut=None) for doc in layer.documents)
    unlisted = [replace(entry, index_text="") for entry in entries]
    return Layer(Level.PAD, stored=layer.stored, documents=documents, remark=why), unlisted


def _is_loaded(home: Home) -> bool:
    return home.settings.memory_is_on and home.settings.loads_files
