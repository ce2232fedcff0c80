"""List the proposals that wait for a decision, each with its diff."""

from argparse import ArgumentParser, Namespace

from ..curate.proposal import Proposal, Queue
from ..model.decisions import Batch
from ..model.visible import counted, one_line
from .listing import add_selection, listed
from .operations import report_alerts
from .options import open_workspace
from .output import emit, emit_json, tokenizer_json, warn_of_shortfalls


def configure(parser: ArgumentParser) -> None:
    add_selection(parser)
    parser.add_argument("--short", action="store_true", help="one line each, without the diffs")


def run(options: Namespace) -> int:
    workspace = open_workspace(options, deleted_too=True)
    curators = workspace.curators(options.agent)
    proposals = list(listed(curators, options))
    if options.queue in (None, Queue.TRIM) and not (options.merge or options.verdict):
        warn_of_shortfalls(curators)
    alerts = report_alerts(workspace, options)
    by_agent = {curator.state.agent.key: curator for curator in curators}
    batches = [by_agent[p.state.agent.key].batch_of(p) for p in proposals]
    if options.json:
        fields = {
            "tokenizer": tokenizer_json(workspace),
            "proposals": list(map(_json, proposals, batches)),
        }
        emit_json(fields | alerts)
        return 0
    for proposal, batch, previous in zip(proposals, batches, [None, *batches], strict=False):
        if batch and batch != previous:
            emit(f"── {batch.told(batches.count(batch))}")
        idea, agent = proposal.idea, proposal.state.agent.name
        kind = f"{idea.queue} {idea.verdict}" if idea.verdict else idea.queue
        emit(one_line(f"{proposal.id}  {agent}  {kind}: {idea.title}  ({proposal.receipt})"))
        if not options.short:
            _print_details(proposal)
    if proposals:
        emit(f"{counted(len(proposals), 'proposal')}. Use `sevenfold approve ID` or `reject ID`.")
    else:
        emit("Nothing is waiting for a decision.")
    return 0


def _print_details(proposal: Proposal) -> None:
    receipt = proposal.receipt
    lines = [proposal.idea.reason, proposal.effect, *proposal.idea.cautions]
    lines += [f"The agent is running, so nothing is saved until {proposal.waits_for}."] * bool(
        proposal.waits_for
    )
    lines += [f"Can't be approved now: {proposal.blocked}"] if proposal.blocked else []
    lines += (f"Rule leaving the prompt: {rule}" for rule in receipt.rules_leaving)
    lines += (f"{loss.fate.capitalize()}: {loss.text}" for loss in receipt.losses)
    for line in filter(None, lines):
        emit(f"  {line}")
    emit(f"\n{proposal.diff}" if proposal.change.edits else "")


def _json(proposal: Proposal, batch: Batch | None) -> dict[str, object]:
    idea, receipt = proposal.idea, proposal.receipt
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
        "rules_leaving": receipt.rules_leaving,
        "waits_for": proposal.waits_for or None,
        "blocked": proposal.blocked or None,
        "cautions": idea.cautions,
        **idea.details(),
        "diff": proposal.diff,
    }
