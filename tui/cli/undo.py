"""Revert an operation, ours or an agent's, and keep the edits made since."""

from argparse import ArgumentParser, Namespace

from .options import add_json, open_workspace, positive
from .output import report_operation


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "operation",
        nargs="?",
        metavar="OPERATION",
        type=positive,
        help="as `sevenfold log` lists it (default: Sevenfold's latest that still stands)",
    )
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options, deleted_too=True)
    report_operation(workspace, workspace.undo(options.operation, options.agent), options.json)
    return 0
