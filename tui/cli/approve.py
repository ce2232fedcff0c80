"""Apply proposals, as one operation."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from ..curate.curator import Curator
from ..curate.proposal import Queue
from ..model.errors import UsageError
from ..model.visible import counted
from .listing import add_comment, add_selection, by_id, check_one_operation, comment_for
from .options import open_workspace
from .output import report_operation, warn, warn_of_shortfalls
from .progress_line import with_progress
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


@with_progress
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
        check_one_operation(proposals, "proposals", "Approve")
        operation = workspace.approve(proposals, comment_for(options, proposals))
        warn(
            *dict.fromkeys(said for each in proposals for said in each.state.cautions(each.change))
        )
    report_operation(workspace, operation, options.json, reload=options.reload, wait=options.wait)
    if options.all:
        curator, queue = workspace.curator(agent.key), Queue(options.queue)
        warn_of_shortfalls([curator] if queue is Queue.TRIM else [])
        held = (said for each in curator.queue(queue) for said in each.state.cautions(each.change))
        warn(*(f"{said} Approve such a proposal by its id." for said in dict.fromkeys(held)))
        if left := next((proposal for proposal in curator.queue(queue) if proposal.outside), None):
            warn(f"{left.id} is left: it writes {left.outside[0]}, outside the memory.")
        partners = curator.state.company.partners()
        for other in [] if options.agent else (state.agent for state in workspace.states()):
            if other.key in partners or other.runtime != agent.runtime:
                _tell_of_the_rest(workspace.curator(other.key), curator, queue)
    return 0


def _tell_of_the_rest(other: Curator, main: Curator, queue: Queue) -> None:
    """A bare `review` lists every agent's proposals, and a bare --all takes only the main one's."""
    if left := other.unshared_with(main, queue):
        name = other.state.agent.name
        warn(
            f"{name} has {counted(left, 'proposal')} of its own in this queue: "
            f"add --agent {shlex.quote(name)}."
        )
