"""Decline proposals. Each stays away until its text changes."""

from argparse import ArgumentParser, Namespace

from ..curate.proposal import Queue
from ..curate.rewriting.rewrites import RewriteIdea
from ..model.errors import UsageError
from ..model.visible import counted
from .listing import add_comment, add_selection, by_id, check_one_operation, comment_for
from .options import open_workspace
from .output import emit, emit_json, report_operation, warn
from .progress_line import with_progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `sevenfold review` lists them")
    parser.add_argument("--clear", action="store_true", help="forget earlier rejections instead")
    add_comment(parser)
    add_selection(parser)


@with_progress
def run(options: Namespace) -> int:
    if bool(options.ids) == options.clear:
        raise UsageError("Give proposal ids, or --clear.")
    if options.put_back or (options.revert and options.clear):
        raise UsageError("--put-back goes with `approve`, and --revert with proposal ids.")
    workspace = open_workspace(options, deleted_too=True)
    proposals = [] if options.clear else by_id(workspace, options, options.ids, stale_too=True)
    comment = comment_for(options, proposals)
    if options.revert:
        check_one_operation(proposals, "rewrites", "Revert")
        report_operation(workspace, workspace.approve(proposals), options.json)
        return 0
    for proposal in proposals:
        workspace.reject(proposal, comment)
        if isinstance(proposal.idea, RewriteIdea):
            warn(
                f"{proposal.id} was the agent's own change, and stays as the agent wrote it.",
                f"To take it back: `sevenfold reject --clear --queue {proposal.idea.queue}`, "
                f"then `sevenfold reject {proposal.id} --revert`.",
            )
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
