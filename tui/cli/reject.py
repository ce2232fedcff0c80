"""Decline proposals. Each stays away until its text changes."""

from argparse import ArgumentParser, Namespace

from ..curate.proposal import Queue
from ..model.errors import UsageError
from ..model.visible import counted
from .listing import add_selection, by_id
from .options import open_workspace
from .output import emit, emit_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `sevenfold review` lists them")
    parser.add_argument("--clear", action="store_true", help="forget earlier rejections instead")
    add_selection(parser)


def run(options: Namespace) -> int:
    if bool(options.ids) == options.clear:
        raise UsageError("Give proposal ids, or --clear.")
    workspace = open_workspace(options)
    proposals = [] if options.clear else by_id(workspace, options, options.ids)
    for proposal in proposals:
        workspace.reject(proposal)
    if options.clear:
        agent = workspace.states(options.agent)[0].agent
        for queue in [Queue(options.queue)] if options.queue else Queue:
            workspace.clear_rejections(agent.key, queue)
    if options.json:
        # A rejection changes no file, so it is no operation.
        emit_json({"operation": None, "rejected": [proposal.id for proposal in proposals]})
    else:
        emit(
            "Rejections cleared."
            if options.clear
            else f"Rejected {counted(len(proposals), 'proposal')}."
        )
    return 0
