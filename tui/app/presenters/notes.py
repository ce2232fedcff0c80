"""The P6 queue: each note with its verdict."""

from dataclasses import replace

from ...curate.proposal import Proposal, Verdict
from ...curate.redo import is_redo
from ...model.meters import signed
from ...model.visible import counted, excerpt
from . import proposals
from .proposals import change_rows
from .rows import Row, Tone, labelled


def queue_row(key: str, proposal: Proposal, is_chosen: bool) -> Row:
    row, idea = proposals.queue_row(key, proposal), proposal.idea
    if proposal.blocked or is_redo(idea) or not idea.verdict:
        return row
    word = idea.verdict.label.split()[-1]
    tail = (f" ✓{word}", Tone.WARNING) if is_chosen else (f" {word}", Tone.ACCENT)
    return replace(row, tail=(tail,))


def preview(proposal: Proposal, suggested: Verdict | None, ways: str) -> list[Row]:
    idea, rows = proposal.idea, proposals.heading_rows(proposal)
    if suggested and not is_redo(idea):
        rows = [
            Row(excerpt(idea.blocks[0].text, 200), Tone.STRONG),
            labelled("Why", f"Suggested: {suggested.label}. {idea.reason}"),
        ]
    verdict = f"{idea.verdict.label.capitalize()}{ways}. " if idea.verdict else ""
    return [*rows, *proposals.outcome_rows(proposal, verdict)]


def batch_rows(chosen: list[Proposal], left: int) -> list[Row]:
    """Each note in full, with what becomes of it, and then the diffs."""
    rows = []
    for proposal in chosen:
        is_lossy, verdict = not proposal.receipt.lossless, proposal.idea.verdict
        label = f"{verdict.label if verdict else '':12}"
        tone = Tone.BAD if is_lossy else Tone.ACCENT
        rows.append(
            Row(
                proposal.idea.blocks[0].text,
                Tone.BAD if is_lossy else Tone.PLAIN,
                lead=((label, tone),),
            )
        )
        rows.append(labelled("", proposal.effect, Tone.QUIET, width=12))
    if left:
        said = f"{counted(left, 'other note')} will wait: blocked, or lossy and not marked by you."
        rows += [Row(), Row(said, Tone.WARNING)]
    saved = sum(proposal.receipt.tokens_saved for proposal in chosen)
    rows += [Row(), labelled("In all", f"{signed(-saved, exact=False)} tokens a turn", width=12)]
    return [*rows, *(row for p in chosen for row in change_rows(p.edits, p.state))]
