"""The P6 queue: each note with its verdict."""

from collections.abc import Sequence
from dataclasses import replace

from ....curate.classifying.pairs import Side, marked
from ....curate.classifying.verdicts import NoteIdea
from ....curate.proposal import Proposal, Verdict
from ....model.blocks import Block
from ....model.meters import signed
from ....model.visible import counted, excerpt
from ...glossary import VERDICTS
from ...keyboard.actions import key_of
from ..joined import joined
from ..rows import LABEL_WIDTH, Row, Span, Tone, bar, labelled
from . import queue
from .diffs import change_rows
from .marks import marked_rows
from .proposals import GAP, Page, page_of

_MARGIN = " " * LABEL_WIDTH


def queue_row(key: str, proposal: Proposal, is_chosen: bool) -> Row:
    row, idea = queue.queue_row(key, proposal), proposal.idea
    if proposal.blocked or not isinstance(idea, NoteIdea) or not idea.verdict:
        return row
    word = idea.verdict.label.split()[-1] + "?" * (idea.suggestion.is_unsure and not is_chosen)
    tail = (f" ✓{word}", Tone.WARNING) if is_chosen else (f" {word}", Tone.ACCENT)
    return replace(row, tail=(tail,))


def note_page(proposal: Proposal, ways: str, width: int) -> Page:
    idea, verdict = proposal.idea, proposal.idea.verdict
    if not isinstance(idea, NoteIdea) or verdict is None:
        return page_of(proposal, prefix=f"{verdict.label.capitalize()}{ways}. " if verdict else "")
    suggestion = idea.suggestion
    is_shown = idea.pair is not None and idea.pair[1].note == suggestion.other
    why = suggestion.brief if is_shown else suggestion.reason
    if verdict is not suggestion.verdict:
        why = f"Suggested: {suggestion.verdict.label}. {why}"
    name = ("Verdict  ", Tone.QUIET), (f"{verdict.label}{ways}", Tone.HEADING), (" · ", Tone.QUIET)
    heading = [
        *(pair_rows(*idea.pair, width) if idea.pair else [_note_row(suggestion.note)]),
        GAP,
        Row(VERDICTS[verdict].phrase, lead=name),
        labelled("Why", why),
        labelled("Odds", suggestion.odds, Tone.WARNING if suggestion.is_unsure else Tone.QUIET),
    ]
    return page_of(proposal, heading)


def verdict_guide(proposal: Proposal | None) -> list[Row]:
    """The six verdicts, each with its key, its meaning and how likely it is for this note."""
    idea = proposal.idea if proposal else None
    suggestion = idea.suggestion if isinstance(idea, NoteIdea) else None
    rows: list[Row] = []
    for verdict in Verdict:
        is_shown = idea is not None and idea.verdict is verdict
        star = " ★" * (suggestion is not None and suggestion.verdict is verdict)
        lead = (
            (f"{key_of(verdict)} ", Tone.CHOSEN if is_shown else Tone.ACCENT),
            (f"{verdict.label}{star} ", Tone.CHOSEN if is_shown else Tone.PLAIN),
        )
        tail: tuple[Span, ...] = ()
        if suggestion and (chance := suggestion.chances.get(verdict)) is not None:
            share = min(round(chance, 2), 0.99)
            tail = *bar(share, 10, Tone.ACCENT), (f"{share:5.0%}", Tone.QUIET)
        rows += Row(lead=lead, tail=tail), Row(f"  {VERDICTS[verdict].phrase}", Tone.QUIET)
    return rows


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
    return Row(excerpt(note.text, 400), Tone.STRONG, is_verbatim=True)


def batch_rows(chosen: list[Proposal], left: int) -> Sequence[Row]:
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
                is_verbatim=True,
            )
        )
        rows.append(labelled("", proposal.effect, Tone.QUIET, width=12))
    if left:
        said = f"{counted(left, 'other note')} will wait: blocked, or lossy and not marked by you."
        rows += [Row(), Row(said, Tone.WARNING)]
    saved = sum(proposal.receipt.tokens_saved for proposal in chosen)
    rows += [Row(), labelled("In all", f"{signed(-saved, exact=False)} tokens a turn", width=12)]
    return joined(rows, *(change_rows(p.edits, p.state) for p in chosen))
