"""Ask a running LingTai agent to reload or merge, or mail it a block."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from ..courier import Courier, NeedlessError, Offer, blocked_group
from ..curate.curator import Curator
from ..curate.proposal import Queue
from ..model.errors import RefusedError, UsageError
from ..model.snapshot import Entry
from ..model.telling import Errand
from ..workspace import Workspace
from .locating import locate
from .options import add_json, open_workspace
from .output import emit, emit_json, warn
from .telling import add_wait, letter_json, needless_json, report, sent_json

_NOT_CONFIRMED = 1
_EXAMPLES = """\
Each message wakes the agent, and so costs a model call.

  tell reload                        load what was edited since the agent last did
  tell consolidate                   merge the first group that is blocked in the merge queue
  tell consolidate ID                ... the group of that proposal
  tell consolidate ENTRY ENTRY...    ... these entries, by id or title
  tell mail PLACE --to NAME          hand FILE:LINE, an entry or a phrase's block to another agent

With --wait, the exit status is 1 if the agent has not done it by then."""


def configure(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EXAMPLES, RawDescriptionHelpFormatter
    add = parser.add_argument
    add("errand", choices=[errand.value for errand in Errand], help="what to ask")
    add(
        "targets",
        nargs="*",
        default=[],
        metavar="WHAT",
        help="a proposal, entries or a place: see below",
    )
    add("--to", metavar="NAME", help="the agent that gets the mail")
    add("--note", metavar="TEXT", help="your own words, to go with the mail")
    add("--dry-run", action="store_true", help="show the message, and send nothing")
    add_wait(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    errand = Errand(options.errand)
    _check(errand, options)
    workspace = open_workspace(options)
    courier = Courier(workspace)
    try:
        offer = _offer(workspace, courier, errand, options)
        delivery = None if options.dry_run else courier.send(offer)
    except NeedlessError as needless:
        if options.json:
            emit_json(needless_json(workspace.states(options.agent)[0].agent))
        else:
            emit(f"{needless.message} Nothing was sent.")
        return 0
    if delivery is None:
        _show(offer, options.json)
        return 0
    if not options.json:
        emit(f"{delivery.letter.text}\n")
    delivery = report(courier, delivery, options.wait, options.json)
    if options.json:
        emit_json(sent_json(delivery))
    return _NOT_CONFIRMED if options.wait and not delivery.stage.is_success else 0


def _check(errand: Errand, options: Namespace) -> None:
    if errand is Errand.RELOAD and options.targets:
        raise UsageError("`tell reload` takes no more words.", "Name the agent with --agent.")
    if errand is not Errand.MAIL and (options.to, options.note) != (None, None):
        raise UsageError("--to and --note go with `tell mail`.", "Name the agent with --agent.")
    if errand is Errand.MAIL and (len(options.targets) != 1 or not options.to):
        raise UsageError(
            "Give one place, and the agent that gets it.", "sevenfold tell mail FILE:LINE --to NAME"
        )


def _offer(workspace: Workspace, courier: Courier, errand: Errand, options: Namespace) -> Offer:
    agent = workspace.keys(options.agent)[0]
    if errand is Errand.RELOAD:
        return courier.reload(agent)
    curators = workspace.curators(options.agent)
    if errand is Errand.MAIL:
        state, subject = locate(curators, options.targets[0], options.folder, phrases=True)
        return courier.mail(state.agent.key, subject, options.to, options.note or "")
    if len(options.targets) == 1:
        return courier.consolidate(*_proposed(curators, options.targets[0]))
    courier.check_open(agent)
    entries = list(dict.fromkeys(map(curators[0].entry_named, options.targets)))
    return courier.consolidate(agent, entries or _first_blocked(curators[0]))


def _proposed(curators: list[Curator], wanted: str) -> tuple[str, list[Entry]]:
    for curator in curators:
        for proposal in (p for p in curator.queue(Queue.MERGE) if p.id == wanted):
            entries = map(curator.state.snapshot.entry_of, proposal.idea.blocks)
            return curator.state.agent.key, list(filter(None, entries))
    raise UsageError(
        f"No waiting merge has the id {wanted}.",
        "Give one from `sevenfold review --queue merge`, or two or more entries.",
    )


def _first_blocked(curator: Curator) -> tuple[Entry, ...]:
    if not (group := next(filter(None, map(blocked_group, curator.queue(Queue.MERGE))), None)):
        raise RefusedError(
            f"No merge of {curator.state.agent.name}'s is blocked.",
            "`sevenfold review --queue merge` lists those that you can approve.",
        )
    return group


def _show(offer: Offer, as_json: bool) -> None:
    warn(*offer.letter.cautions)
    if as_json:
        emit_json(letter_json(offer.letter) | {"sent": False, "status": "dry_run"})
    else:
        emit(f"{offer.letter.text}\n\nNothing was sent to {offer.letter.to.name}.")
