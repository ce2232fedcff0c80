"""Tell when a block or an entry came, and what it replaced."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..curate.history.origins import Origin
from ..curate.state import MemoryState
from ..model.blocks import Block, normalise
from ..model.errors import UsageError
from ..model.snapshot import Entry
from ..model.times import iso
from ..model.visible import counted, excerpt
from .operations import open_history
from .options import add_json
from .output import emit, emit_json, warn

_MOST = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="a phrase from the block")
    add_json(parser)


def run(options: Namespace) -> int:
    workspace, phrase = open_history(options), normalise(" ".join(options.words)).casefold()
    state = workspace.states(options.agent)[0]
    found = list(_matching(state, phrase))
    if not found:
        raise UsageError(
            f"No block or entry of {state.agent.name} has that phrase.",
            "`sevenfold search` finds single words, and `sevenfold log --diff` shows removed text.",
        )
    if len(found) > _MOST:
        warn(f"{counted(len(found), 'block')} have that phrase. These are the first {_MOST}.")
    traced = [(block, workspace.timeline.origins(block, entry)) for block, entry in found[:_MOST]]
    if options.json:
        emit_json({"blocks": [_json(block, origins) for block, origins in traced]})
        return 0
    for block, origins in traced:
        emit(f"{state.agent.label(block.path)}:{block.line}  {excerpt(origins[0].text, 70)}")
        for origin in origins:
            emit(f"  {origin.told(state.agent)}")
            for text in origin.replaced:
                emit(f"    - {excerpt(normalise(text), 90)}")
    return 0


def _matching(state: MemoryState, phrase: str) -> Iterator[tuple[Block, Entry | None]]:
    for _, document in state.snapshot.documents():
        yield from ((b, None) for b in document.blocks if phrase in normalise(b.text).casefold())
    for entry in (entry for layer in state.snapshot.layers for entry in layer.entries):
        if phrase in normalise(f"{entry.title} {entry.block.text}").casefold():
            yield entry.block, entry


def _json(block: Block, origins: list[Origin]) -> dict[str, object]:
    steps = [
        {
            "text": origin.text,
            "operation": origin.operation and str(origin.operation.id),
            "time": origin.operation and iso(origin.operation.time),
            "author": origin.operation and origin.operation.description.author,
            "replaced": origin.replaced,
            "moved_from": origin.moved_from and str(origin.moved_from),
        }
        for origin in origins
    ]
    return {"path": str(block.path), "line": block.line, "text": block.text, "origins": steps}
