"""Apply proposals, as one operation."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from ..curate.proposal import Queue
from ..model.errors import UsageError
from .listing import add_comment, add_selection, by_id, comment_for
from .options import open_workspace
from .output import report_operation, warn, warn_of_shortfalls
from .telling import add_wait


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `sevenfold review` lists them")
    parser.add_argument("--all", action="store_true", help="every lossless proposal of --queue")
    parser.add_argument(
        "--reload",
        action=BooleanOptionalAction,
        help="then ask the running agent to reload, at the cost of a model call",
    )
    add_wait(parser)
    add_comment(parser)
    add_selection(parser)


def run(options: Namespace) -> int:
    if bool(options.ids) == options.all or (options.all and not options.queue):
        raise UsageError("Give proposal ids, or --all with --queue.")
    if options.all and (options.verdict or options.merge or options.put_back or options.revert):
        raise UsageError(
            "--all takes the suggestions as they are.",
            "Drop --verdict, --merge, --put-back and --revert.",
        )
    workspace = open_workspace(options, deleted_too=not options.all)
    reloads = workspace.settings.tell_reload if options.reload is None else options.reload
    if options.wait and not reloads:
        raise UsageError("--wait goes with --reload.")
    if options.all:
        comment_for(options, [])
        agent = workspace.states(options.agent)[0].agent
        operation = workspace.approve_lossless(agent.key, Queue(options.queue))
    else:
        proposals = by_id(workspace, options, options.ids)
        if len({proposal.state.agent.key for proposal in proposals}) > 1:
            raise UsageError(
                "These proposals are of several agents.", "Approve one agent's at a time."
            )
        operation = workspace.approve(proposals, comment_for(options, proposals))
    report_operation(workspace, operation, options.json, reload=options.reload, wait=options.wait)
    if options.all:
        curator, queue = workspace.curator(agent.key), Queue(options.queue)
        warn_of_shortfalls([curator] if queue is Queue.TRIM else [])
        if left := next((proposal for proposal in curator.queue(queue) if proposal.outside), None):
            warn(f"{left.id} is left: it writes {left.outside[0]}, outside the memory.")
    return 0
