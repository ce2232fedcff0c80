"""Pin blocks, so that they are never proposed."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate import pins
from ..curate.curator import Curator
from ..model.blocks import Block, Kind, normalise
from ..model.errors import UsageError
from ..model.paths import real_path
from ..model.visible import counted, excerpt
from .options import add_json, open_workspace
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "places",
        nargs="*",
        metavar="PLACE",
        help="FILE:LINE (a heading means its section), an entry, or a phrase; with none, list pins",
    )
    parser.add_argument("--remove", action="store_true", help="unpin instead")
    add_json(parser)


def run(options: Namespace) -> int:
    if options.remove and not options.places:
        raise UsageError("Say what to unpin.", "`sevenfold pin` lists what is pinned.")
    workspace = open_workspace(options)
    curator = workspace.curator(workspace.keys(options.agent)[0])
    agent, snapshot = curator.state.agent, curator.state.snapshot
    found = (block for place in options.places for block in _find(curator, place, options.folder))
    if blocks := list(dict.fromkeys(found)):
        workspace.pin(agent.key, blocks, pinned=not options.remove)
        curator = workspace.curator(agent.key)
    pinned = pins.pinned(snapshot, curator.decisions)
    if options.json:
        emit_json({"pins": list(map(_json, pinned))})
        return 0
    for block in blocks or pinned:
        is_entry = block.kind is Kind.ENTRY
        where = block.headings[-1] if is_entry else f"{agent.label(block.path)}:{block.line}"
        emit(f"{excerpt(where, 200)}  {excerpt(normalise(block.text), 70)}")
    if blocks:
        emit(f"{'Unpinned' if options.remove else 'Pinned'} {counted(len(blocks), 'block')}.")
    elif not pinned:
        emit("Nothing is pinned.")
    return 0


def _find(curator: Curator, place: str, folder: Path) -> list[Block]:
    snapshot = curator.state.snapshot
    name, _, line = place.rpartition(":")
    if line.isdecimal() and len(line) < 10 and (block := _at(curator, name, int(line), folder)):
        found = pins.covered(snapshot, block)
    else:
        try:
            found = pins.covered(snapshot, curator.entry_named(place).block)
        except UsageError:
            found = [_with_phrase(curator, place)]
    if not found:
        raise UsageError(f"There is nothing at {place} that could be proposed, or pinned.")
    return found


def _at(curator: Curator, name: str, line: int, folder: Path) -> Block | None:
    """None if no file of the pad or the identity has that name."""
    label = curator.state.agent.label
    documents = [document for _, document in curator.state.snapshot.documents()]
    found = [d for d in documents if name == label(d.path)]
    found = found or [d for d in documents if real_path(d.path) == real_path(folder / name)]
    found = found or [d for d in documents if name == d.path.name]
    if len(found) > 1:
        raise UsageError(f"More than one file is called {name}.", "Give its path.")
    for block in found[0].blocks if found else ():
        if block.line <= line <= block.last_line:
            return block
    if found:
        raise UsageError(f"{label(found[0].path)} has no text at line {line}.")
    return None


def _with_phrase(curator: Curator, place: str) -> Block:
    phrase, notes = normalise(place).casefold(), curator.state.snapshot.notes.values()
    found = [note for note in notes if phrase and phrase in normalise(note.text).casefold()]
    # A rule that a trim kept is in an entry too, and it is the loaded copy that is meant.
    found = [note for note in found if note.kind is not Kind.ENTRY] or found
    if len(found) != 1:
        problem = f"{len(found):,} blocks match" if found else "No file, entry or block matches"
        raise UsageError(f"{problem} {place!r}.", "Give FILE:LINE, or an entry's title.")
    return found[0]


def _json(block: Block) -> dict[str, object]:
    is_entry = block.kind is Kind.ENTRY
    return {
        "path": str(block.path),
        "line": None if is_entry else block.line,
        "entry": block.headings[-1] if is_entry else None,
        "text": block.text,
    }
