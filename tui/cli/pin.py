"""Pin blocks, so that they are never proposed."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..curate import pins
from ..curate.curator import Curator
from ..curate.sharing.turns import as_reviewer
from ..model.blocks import Block, Kind, normalise
from ..model.errors import UsageError
from ..model.snapshot import Entry
from ..model.visible import counted, excerpt
from .locating import locate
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
    agent, snapshot = curator.state.agent, as_reviewer(curator.state).snapshot
    found = (
        block for place in options.places for block in blocks_at(curator, place, options.folder)
    )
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
        emit("Nothing is pinned. `sevenfold pin FILE:LINE` keeps a block out of the queues.")
    return 0


def blocks_at(curator: Curator, place: str, folder: Path) -> list[Block]:
    reviewer = Curator(as_reviewer(curator.state), curator.decisions)
    state, subject = locate([reviewer], place, folder, phrases=True)
    found = pins.covered(state.snapshot, subject.block if isinstance(subject, Entry) else subject)
    if not found:
        raise UsageError(f"There is nothing at {place} that could be proposed, or pinned.")
    return found


def _json(block: Block) -> dict[str, object]:
    is_entry = block.kind is Kind.ENTRY
    return {
        "path": str(block.path),
        "line": None if is_entry else block.line,
        "entry": block.headings[-1] if is_entry else None,
        "text": block.text,
    }
