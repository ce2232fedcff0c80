"""List the proposals that wait for a decision, with their diffs."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..curate.classifying.followable import obstacle
from ..curate.proposal import Idea, Proposal, Queue
from ..curate.rewriting.rewrites import RewriteIdea
from ..curate.rewriting.submitted import SubmittedIdea
from ..model.errors import UsageError
from ..model.history.decisions import Batch
from ..model.progress import as_one_step, reported
from ..model.receipt import Receipt, Statement
from ..model.times import clock
from ..model.visible import counted, one_line
from .listing import add_selection, by_id, listed
from .operations import report_alerts
from .options import open_workspace
from .output import emit, emit_json, tokenizer_json, warn, warn_of_shortfalls
from .progress_line import with_progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="only these, with their whole receipts"
    )
    add_selection(parser)
    parser.add_argument("--short", action="store_true", help="one line each, without the diffs")


@with_progress
def run(options: Namespace) -> int:
    if (options.put_back or options.revert) and not options.ids:
        raise UsageError("--put-back and --revert need a proposal's id.")
    workspace = open_workspace(options, deleted_too=True)
    curators = workspace.curators(options.agent)
    proposals = (
        by_id(workspace, options, options.ids, stale_too=True)
        if options.ids
        else [*listed(curators, options)]
    )
    if options.queue in (None, Queue.TRIM) and not (
        options.merge or options.verdict or options.ids
    ):
        warn_of_shortfalls(curators)
    for state in (curator.state for curator in curators):
        if why := obstacle(state.memory, options.verdict or options.queue):
            warn(f"{state.agent.name}: {why}")
    alerts = report_alerts(workspace, options)
    by_agent = {curator.state.agent.key: curator for curator in curators}
    batches = [by_agent.get(p.state.agent.key, curators[0]).batch_of(p) for p in proposals]
    for proposal in reported("Working out receipts", proposals):
        with as_one_step():
            _prepare(proposal, options)
    if options.json:
        fields = {
            "tokenizer": tokenizer_json(workspace),
            "proposals": list(map(proposal_json, proposals, batches)),
        }
        emit_json(fields | alerts)
        return 0
    is_amended = bool(options.put_back or options.revert)
    for proposal, batch, previous in zip(proposals, batches, [None, *batches], strict=False):
        if batch and batch != previous:
            emit(f"── {batch.told(batches.count(batch))}")
        idea, agent = proposal.idea, proposal.state.agent.name
        kind = f"{idea.queue} {idea.verdict}" if idea.verdict else idea.queue
        told = idea.tally if isinstance(idea, RewriteIdea) and not is_amended else proposal.receipt
        told = "outdated" if isinstance(idea, SubmittedIdea) and idea.is_outdated else told
        emit(one_line(f"{proposal.id}  {agent}  {kind}: {idea.title}  ({told})"))
        if not options.short:
            print_details(proposal, in_full=bool(options.ids), is_numbered=not is_amended)
    if is_amended:
        emit("Give `sevenfold approve` the same id and options to apply this.")
    elif proposals:
        emit(f"{counted(len(proposals), 'proposal')}. Use `sevenfold approve ID` or `reject ID`.")
    else:
        emit("Nothing is waiting for a decision.")
    return 0


def _prepare(proposal: Proposal, options: Namespace) -> None:
    """The slow parts come before the first line, so that a listing that is stopped prints none."""
    is_told_by_its_tally = options.short and isinstance(proposal.idea, RewriteIdea)
    if not is_told_by_its_tally:
        _ = proposal.id, proposal.receipt, options.short or proposal.diff


def print_details(proposal: Proposal, *, in_full: bool, is_numbered: bool) -> None:
    receipt = proposal.receipt
    lines = [*_why(proposal.idea), proposal.sharing, proposal.effect, *proposal.idea.cautions]
    lines += [f"The agent is running, so nothing is saved until {proposal.waits_for}."] * bool(
        proposal.waits_for
    )
    lines += [f"Can't be approved now: {proposal.blocked}"] if proposal.blocked else []
    # Numbers always mean the proposal as it came, so an amended one shows none.
    for number, statement in enumerate(receipt.ranked, 1):
        if statement.is_lost or in_full:
            lead = f"{number}. " * (is_numbered and statement.is_lost)
            lines += statement_lines(lead, statement)
    if is_numbered and isinstance(proposal.idea, RewriteIdea):
        lines.append(
            f"`approve {proposal.id}` accepts it, with `--put-back N` it restores those too, "
            f"and `reject {proposal.id} --revert` takes it back."
        )
    elif is_numbered and receipt.numbered:
        lines.append(f"`approve {proposal.id} --put-back N` keeps number N.")
    for line in filter(None, lines):
        emit(f"  {line}")
    emit(f"\n{diff}" if (diff := _diff(proposal)) else "")


def _why(idea: Idea) -> list[str]:
    if not isinstance(idea, SubmittedIdea):
        return [idea.reason]
    comment = " ".join(idea.submission.comment.split())
    said = f"{idea.author} proposed this ({clock(idea.submission.proposed)})"
    said += f": {idea.said}" if idea.submission.reason else ", and gave no reason."
    return [said, f"Your comment: {comment}" * bool(comment)]


def statement_lines(lead: str, statement: Statement) -> Iterator[str]:
    name = "Rule leaving the prompt" if statement.leaves else statement.fate.capitalize()
    name += " rule" * (statement.is_rule and not statement.leaves)
    yield f"{lead}{name}: {statement.text}"
    if statement.is_displaced:
        yield f"{' ' * len(lead)}→ {statement.why}"
    elif statement.becomes and not statement.is_intact:
        why = f"  ({statement.why})" * bool(statement.why)
        yield f"{' ' * len(lead)}→ {statement.becomes}{why}"


def _diff(proposal: Proposal) -> str:
    """What approving would write. Where that is nothing, what the agent wrote or proposed."""
    idea = proposal.idea
    return proposal.diff or (idea.diff if isinstance(idea, RewriteIdea | SubmittedIdea) else "")


def _statements_json(receipt: Receipt) -> list[dict[str, object]]:
    return [
        {
            "number": number if statement.is_lost else None,
            "text": statement.text,
            "fate": statement.fate,
            "becomes": statement.becomes or None,
            "why": statement.why or None,
            "rule": statement.is_rule,
            "leaves_prompt": statement.leaves,
        }
        for number, statement in enumerate(receipt.ranked, 1)
    ]


def proposal_json(proposal: Proposal, batch: Batch | None = None) -> dict[str, object]:
    idea, receipt = proposal.idea, proposal.receipt
    sharers = [agent.name for agent in proposal.shared_with]
    return {
        "id": proposal.id,
        "queue": idea.queue,
        "agent": proposal.state.agent.name,
        "title": idea.title,
        "verdict": idea.verdict,
        "batch": batch and str(batch.id),
        "reason": idea.reason,
        "effect": proposal.effect,
        "sources": proposal.sources,
        "tokens_saved": receipt.tokens_saved,
        "cut_tokens_saved": receipt.cut_tokens_saved,
        "lossless": receipt.lossless and not (proposal.blocked and not proposal.change.edits),
        "losses": [{"text": loss.text, "fate": loss.fate} for loss in receipt.losses],
        "statements": _statements_json(receipt),
        "rules_leaving": receipt.rules_leaving,
        "waits_for": proposal.waits_for or None,
        "blocked": proposal.blocked or None,
        "cautions": idea.cautions,
        **({"shared_with": sharers} if sharers else {}),
        **idea.details(),
        "diff": _diff(proposal),
    }
