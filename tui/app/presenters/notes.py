"""The P6 queue: each note with its verdict."""

from dataclasses import replace

from ...curate.classifying.pairs import Side, marked
from ...curate.classifying.verdicts import NoteIdea
from ...curate.proposal import Proposal
from ...model.blocks import Block
from ...model.meters import signed
from ...model.visible import counted, excerpt
from . import proposals
from .marks import marked_rows
from .proposals import change_rows
from .rows import Row, Tone, labelled

_MARGIN = " " * 9


def queue_row(key: str, proposal: Proposal, is_chosen: bool) -> Row:
    row, idea = proposals.queue_row(key, proposal), proposal.idea
    if proposal.blocked or not isinstance(idea, NoteIdea) or not idea.verdict:
        return row
    word = idea.verdict.label.split()[-1] + "?" * (idea.suggestion.is_unsure and not is_chosen)
    tail = (f" ✓{word}", Tone.WARNING) if is_chosen else (f" {word}", Tone.ACCENT)
    return replace(row, tail=(tail,))


def preview(proposal: Proposal, ways: str, width: int) -> list[Row]:
    idea, rows = proposal.idea, proposals.heading_rows(proposal)
    if isinstance(idea, NoteIdea):
        suggestion = idea.suggestion
        is_shown = idea.pair is not None and idea.pair[1].note == suggestion.other
        why = suggestion.brief if is_shown else suggestion.reason
        tone = Tone.WARNING if suggestion.is_unsure else Tone.PLAIN
        rows = [
            *(pair_rows(*idea.pair, width) if idea.pair else [_note_row(suggestion.note)]),
            labelled("Why", f"Suggested: {suggestion.verdict.label}. {why}"),
            labelled("Odds", suggestion.odds, tone),
        ]
    verdict = f"{idea.verdict.label.capitalize()}{ways}. " if idea.verdict else ""
    return [*rows, *proposals.outcome_rows(proposal, verdict)]


def pair_rows(new: Side, old: Side, width: int) -> list[Row]:
    """Each under its place, with the words that the other lacks picked out."""
    rows = []
    texts = marked(new.note.text, old.note.text)
    for label, side, text in zip(("This", "Other"), (new, old), texts, strict=True):
        loading = "loaded" if side.is_loaded else f"not loaded: {side.unloaded}"
        tone = Tone.QUIET if side.is_loaded else Tone.WARNING
        rows.append(labelled(label, f"{side.where} · {loading}", tone))
        rows += marked_rows(_MARGIN, text, width, Tone.STRONG)
    return rows


def _note_row(note: Block) -> Row:
    return Row(excerpt(note.text, 200), Tone.STRONG)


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
