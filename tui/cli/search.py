"""Find words in the text of every layer."""

from argparse import ArgumentParser, Namespace

from ..model.search import Hit, search
from ..model.visible import one_line
from .options import add_all, add_json, open_workspace
from .output import emit, emit_json, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="all must occur, in any case")
    add_all(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    states, query = open_workspace(options).states(options.agent), " ".join(options.words)
    hits = [(state.agent.name, hit) for state in states for hit in search(state.snapshot, query)]
    if options.json:
        emit_json({"hits": [_json(*found) for found in hits]})
        return 0
    for agent, hit in hits:
        place = " ".join(hit.place.split()) + " (not loaded)" * hit.is_cut
        emit(one_line(f"{agent}  {hit.level.title}  {place}  {''.join(hit.snippet)}"))
    if not hits:
        warn(f"No layer holds “{query}”.")
    return 0


def _json(agent: str, hit: Hit) -> dict[str, object]:
    return {
        "agent": agent,
        "layer": hit.level,
        "place": hit.place,
        "path": hit.path and str(hit.path),
        "line": hit.line,
        "text": "".join(hit.snippet),
        "cut": hit.is_cut,
    }
