"""Revert a change, yours or an agent's, and keep later edits."""

from argparse import ArgumentParser, Namespace

from .operations import open_history
from .options import positive
from .remedies import add_remedy_options, carry_out


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "operation",
        nargs="?",
        metavar="OPERATION",
        type=positive,
        help="as `sevenfold log` lists it (default: Sevenfold's latest that still stands)",
    )
    add_remedy_options(parser)


def run(options: Namespace) -> int:
    workspace = open_history(options)
    happening = workspace.to_undo(options.operation, options.agent)
    return carry_out(workspace, happening, workspace.timeline.undoing, options)
