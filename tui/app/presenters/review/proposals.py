"""A proposal as it is read before a decision: its reason, its effect, its receipt and its diff."""

from collections.abc import Sequence
from typing import NamedTuple

from ....curate.proposal import Proposal
from ....curate.rewriting.rewrites import REVERTED, RewriteIdea
from ....curate.rewriting.submitted import SubmittedIdea
from ...keyboard.actions import key_of
from ..joined import joined
from ..rows import LABEL_WIDTH, Row, Tone, labelled
from .diffs import change_rows
from .receipts import brief_rows, intact_rows
from .submissions import reason_rows

#: Left out where the terminal is short.
GAP = Row()


class Page(NamedTuple):
    """Making one works out a receipt and compares files, which takes long in a large memory."""

    summary: Sequence[Row]
    diff: Sequence[Row] = ()
    is_lossy: bool = False
    remarks: Sequence[Row] = ()
    """They follow the summary, which ends with its meters."""
    annex: Sequence[Row] = ()
    """Shown only where the diff has a column of its own, and leaves the room."""


def page_of(proposal: Proposal, heading: Sequence[Row] = (), prefix: str = "") -> Page:
    """`prefix` goes before the words for what approving does."""
    idea, state = proposal.idea, proposal.state
    diff = change_rows(proposal.edits, state)
    if isinstance(idea, RewriteIdea):
        # What approving would write, if anything, comes before what the agent wrote.
        diff = joined(diff, change_rows(idea.edits, state, "the agent's edit: "))
    elif isinstance(idea, SubmittedIdea) and not proposal.change.edits:
        diff = change_rows([idea.as_proposed], state, "as it was proposed: ")
    effect = _effect_rows(proposal, prefix, key_of("approve"))
    summary = [*(heading or heading_rows(proposal)), GAP, *effect]
    receipt = proposal.receipt
    return Page(summary, diff, not receipt.lossless, _timing_rows(proposal), intact_rows(receipt))


def heading_rows(proposal: Proposal) -> list[Row]:
    idea = proposal.idea
    why = reason_rows(idea) if isinstance(idea, SubmittedIdea) else [labelled("Why", idea.reason)]
    return [Row(idea.title, Tone.STRONG), GAP, *why]


def outcome_rows(proposal: Proposal, prefix: str = "") -> Sequence[Row]:
    """For a question: what a yes does, its receipt and its diff."""
    effect = _effect_rows(proposal, prefix, key_of("yes"))
    return joined(effect, _timing_rows(proposal), change_rows(proposal.edits, proposal.state))


def doing_row(key: str, effect: str) -> Row:
    chip = f" {key} "
    lead = (chip, Tone.KEY), (" " * (LABEL_WIDTH - len(chip)), Tone.PLAIN)
    return Row(effect, lead=lead) if len(chip) < LABEL_WIDTH else labelled("Does", effect)


def _effect_rows(proposal: Proposal, prefix: str, key: str) -> list[Row]:
    rows = [labelled("Caution", caution, Tone.WARNING) for caution in proposal.idea.cautions]
    if sharing := proposal.sharing:
        rows.append(labelled("Shared", f"The figures are {proposal.state.agent.name}'s. {sharing}"))
    if proposal.blocked:
        rows.append(labelled("Blocked", proposal.blocked, Tone.WARNING))
    if proposal.effect:
        effect = prefix + proposal.effect
        rows.append(labelled("Does", effect) if proposal.blocked else doing_row(key, effect))
        is_done = isinstance(proposal.idea, RewriteIdea) and proposal.idea.outcome != REVERTED
        rows += brief_rows(proposal.receipt, is_done=is_done)
    return rows


def _timing_rows(proposal: Proposal) -> list[Row]:
    when = proposal.waits_for
    return [labelled("Loaded", f"Not until {when}.", Tone.QUIET)] if when else []
