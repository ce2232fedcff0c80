"""Remove a text from the history for good."""

import sys
from argparse import ArgumentParser, Namespace

from ..model.errors import RefusedError, UsageError
from ..model.history.traces import Traces
from ..model.visible import counted
from .operations import open_history
from .options import add_json
from .output import emit, emit_json, warn
from .terminal import agrees, has_terminal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="- reads it from stdin, out of the shell's history"
    )
    parser.add_argument("--secrets", action="store_true", help="every likely secret instead")
    parser.add_argument("--dry-run", action="store_true", help="say where it is, and keep it")
    parser.add_argument("--yes", action="store_true", help="at a terminal, do not ask first")
    add_json(parser)


def run(options: Namespace) -> int:
    if (options.text is not None) == options.secrets:
        raise UsageError("Give the text to remove, or --secrets.")
    text = sys.stdin.read() if options.text == "-" else options.text
    workspace = open_history(options)
    timeline = workspace.timeline
    found = [
        traces for traces in timeline.traces(None if options.secrets else [text]) if traces.copies
    ]
    live = list(dict.fromkeys(path for traces in found for path in traces.live))
    if options.secrets:
        warn(*(f"{path} still holds a secret. Remove it there, then purge again." for path in live))
        found = [traces for traces in found if not traces.live]
    if not options.dry_run:
        is_asked = found and has_terminal() and not options.yes and not any(t.live for t in found)
        if is_asked and not agrees(f"Remove {_extent(found)} for good?"):
            raise RefusedError("Nothing was removed.")
        timeline.purge(found)
        workspace.forget_cache()
    if options.json:
        emit_json(
            {
                "purged": bool(found) and not options.dry_run,
                "texts": len(found),
                "copies": sum(traces.copies for traces in found),
                "operations": [str(number) for number in _operations(found)],
                "still_in": [str(path) for path in live],
            }
        )
    elif found:
        emit(f"{'Would remove' if options.dry_run else 'Removed'} {_extent(found)}.")
    else:
        emit(
            "Nothing was removed: "
            + ("no other secret is stored." if live else "it is not in the history.")
        )
    return 0


def _operations(found: list[Traces]) -> list[int]:
    return sorted({number for traces in found for number in traces.operations})


def _extent(found: list[Traces]) -> str:
    copies = counted(sum(traces.copies for traces in found), "copy", "copies")
    operations = counted(len(_operations(found)), "operation")
    return f"{copies} of {counted(len(found), 'text')} (in {operations})"
