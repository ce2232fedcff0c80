"""Look up what became of an agent's proposals."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from ..curate.rewriting.submitted import SubmittedIdea
from ..model.errors import UsageError
from ..model.history.submission import Outcome, Submission
from ..model.times import iso
from ..model.visible import one_line
from ..workspace import Workspace
from .options import add_json, open_workspace, positive
from .output import emit, emit_json
from .proposer import resident

_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"A proposal is one of: {', '.join(Outcome)}."
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="as `sevenfold propose` printed them (default: all)"
    )
    parser.add_argument(
        "-n",
        dest="most",
        metavar="COUNT",
        type=positive,
        default=_LISTED,
        help=f"without ids, only the latest (default {_LISTED})",
    )
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options, deleted_too=True)
    here = None if options.ids else resident(workspace)
    name = options.agent or (here.agent.name if here else None)
    known = workspace.submissions(name)
    listed_as = {
        proposal.idea.submission.number: proposal.id
        for curator in workspace.curators(name)
        for proposal in curator.submitted
        if isinstance(proposal.idea, SubmittedIdea)
    }
    if options.ids:
        found = [(asked, _named(asked, known)) for asked in dict.fromkeys(options.ids)]
    else:
        found = [(each.id, each) for each in known if not each.by][: options.most]
    if options.json:
        told = [{"id": asked} | _json(workspace, each, listed_as) for asked, each in found]
        emit_json({"decisions": told})
        return 0
    for asked, each in found:
        _print(workspace, asked, each, listed_as.get(each.number, asked))
    if not found:
        emit("Nothing has been proposed. An agent does that with `sevenfold propose`.")
    return 0


def _named(asked: str, known: list[Submission]) -> Submission:
    """The latest, since the same rewrite can be proposed again after an undo."""
    for each in known:
        if asked in each.ids:
            return each
    raise UsageError(
        f"No submitted proposal has the id {asked}.", "`sevenfold decision` lists them."
    )


def _print(workspace: Workspace, asked: str, submission: Submission, listed_as: str) -> None:
    agent = next(s.agent for s in workspace.states() if s.agent.key == submission.agent)
    when, outcome = datetime.fromtimestamp(submission.time), submission.outcome
    told = [f"operation {submission.operation}"] * bool(submission.operation)
    if submission.via and outcome is not Outcome.UNDONE:
        told.append(f"from the {submission.via}")
    told += [f"now listed as {listed_as}, since its file changed"] * (
        outcome is Outcome.WAITING and listed_as != asked
    )
    details = ", ".join(filter(None, [*told, submission.remark]))
    line = f"{asked}  {outcome:8}  {when:%Y-%m-%d %H:%M}  {agent.name}  "
    emit(one_line(line + agent.label(submission.path) + f"  ({details})" * bool(details)))
    if submission.comment:
        emit(f"  Comment: {' '.join(submission.comment.split())}")


def _json(
    workspace: Workspace, submission: Submission, listed_as: dict[int, str]
) -> dict[str, object]:
    agent = next(s.agent for s in workspace.states() if s.agent.key == submission.agent)
    is_waiting = submission.outcome is Outcome.WAITING
    return {
        "status": submission.outcome,
        "comment": submission.comment or None,
        "operation": str(submission.operation) if submission.operation else None,
        "via": submission.via or None,
        "remark": submission.remark or None,
        "listed_as": listed_as.get(submission.number),
        "agent": agent.name,
        "path": str(submission.path),
        "queue": submission.queue,
        "reason": submission.reason,
        "by": submission.by or None,
        "proposed": iso(submission.proposed),
        "decided": None if is_waiting else iso(submission.time),
    }
