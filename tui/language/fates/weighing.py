"""Lays reworded statements beside the new text, and gathers the signs of loss for each."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.blocks import Kind
from ...model.patterns import lazy
from ...model.progress import pulse, reported
from ...model.quick import dataclass
from ...model.text.statements import Sentence
from .alignment import align
from .copies import unfenced
from .cues import Cue
from .frames import prohibition, setting
from .index import candidates
from .match import Match, Sign, carriers_of
from .phrases import NEGATION, Role
from .polarity import negation_flipped, softened
from .presence import condition_dropped, dropped
from .swaps import swapped
from .tokens import Tokens, tokenise
from .values import identifier_changed, number_changed

#: In characters. A longer statement is no sentence, and is compared letter for letter.
LONGEST = 1000
_LONGEST_TITLE = 30
_BARE_VALUE = lazy(r"`[^`]+`|\W?\d[\d.,:]* ?\S{0,4}")
_DETECTORS = (
    dropped,
    number_changed,
    identifier_changed,
    negation_flipped,
    condition_dropped,
    softened,
)


@dataclass(frozen=True, slots=True)
class Weighed:
    match: Match
    new: Sentence
    signs: dict[str, Sign]
    """By kind of loss."""


def weigh(olds: Sequence[Sentence], news: Sequence[Sentence]) -> Iterator[Weighed | None]:
    """None for a statement of which no new sentence carries anything."""
    if not olds:
        return
    parts = [(new, part) for new in news if not new.is_header for part in _parts(new)]
    found = candidates([old.text for old in olds], [part for _, part in parts])
    sources = [
        {at: olds[at].headings[-1:] == new.headings[-1:] for at in numbers}
        for (new, _), numbers in zip(reported("Matching statements", parts), found, strict=True)
    ]
    wanted, unread = set().union(*sources), tokenise("")
    traces = align(
        [_read(old, _labelled(old)) if at in wanted else unread for at, old in enumerate(olds)],
        [_read(new, part) for new, part in parts],
        sources,
    )
    for old, trace, swap in zip(
        reported("Comparing statements", olds), traces, swapped(traces), strict=True
    ):
        if carriers := carriers_of(trace):
            new = parts[max(carriers, key=lambda link: link.strength).sentence][0]
            match = Match(trace.old, carriers, setting(old), setting(new))
            signs = {detect.__name__: detect(match) for detect in _DETECTORS}
            yield Weighed(match, new, signs | {swapped.__name__: swap})
        else:
            yield None


def _parts(new: Sentence) -> list[str]:
    text = _labelled(new)
    return [text] if len(text) <= LONGEST else textwrap.wrap(text, LONGEST)


def _labelled(sentence: Sentence) -> str:
    """Where a row has several bare values, only their columns' titles tell them apart."""
    cells, titles = sentence.text.split("|"), sentence.lead.split("|")
    values = [at for at, cell in enumerate(cells) if _BARE_VALUE.fullmatch(cell.strip())]
    if sentence.kind is not Kind.TABLE or len(cells) != len(titles) or len(values) < 2:
        return unfenced(sentence)
    for at in values:
        cells[at] = titles[at][:_LONGEST_TITLE].rstrip() + cells[at]
    return "|".join(cells)


def _read(sentence: Sentence, text: str) -> Tokens:
    """Under a heading such as "Never", a statement is read as if it began with that word."""
    pulse()
    tokens = tokenise(text)
    if (title := prohibition(sentence)) and not tokens.marked(NEGATION):
        never = Cue(Role.NOT | Role.MUST, title, -len(title))
        return replace(tokens, cues=[never, *tokens.cues])
    return tokens
