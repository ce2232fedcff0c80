"""A row of memory text, once it is wrapped: its changed words picked out, and the rest as it is."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from ...model.visible import visible
from ..presenters.rows import Row, Span, Tone
from .glyphs import Verbatim

Line = tuple[Span, ...]
_MARKS = {Tone.ADDED: Tone.ADDED_WORD, Tone.REMOVED: Tone.REMOVED_WORD}


def dressed(row: Row, text: str, lines: Sequence[Line], width: int) -> list[Line]:
    """`text` is the row's, masked and made printable. `lines` are the lines that it was cut into."""
    flags = _flags(row, text) if row.against else None
    mark, is_diff = _MARKS.get(row.tone, Tone.CHOSEN), row.tone in _MARKS
    result = []
    for number, line in enumerate(lines):
        at = 1 if number else len(row.lead)
        lead, own, tail = line[:at], line[at][0], line[at + 1 :]
        if number and is_diff:
            # Without colour, only its sign says which side a line is on.
            lead = _only_sign(lines[0][: len(row.lead)], row.tone)
            own += " " * (width - cell_len(line[0][0]) - cell_len(own))
        words = own if text.endswith("…") or row.wrap else own.removesuffix("…")
        spans = _marked(words, flags, row.tone, mark) if flags else [(Verbatim(words), row.tone)]
        result.append((*lead, *spans, *[("…", row.tone)] * (words != own), *tail))
    return result


def _only_sign(lead: Line, own: Tone) -> Line:
    return tuple((text if tone is own else " " * cell_len(text), tone) for text, tone in lead)


def _flags(row: Row, text: str) -> Iterator[bool]:
    """Whether each letter has changed. Spaces are left out, since wrapping adds and drops them."""
    from ...model.text.changed_words import changed  # Not needed for the first frame.

    other = visible(row.against).expandtabs(4)
    stretches = changed(text, other)[0] if row.tone is Tone.REMOVED else changed(other, text)[1]
    done = 0
    for start, stop in (*stretches, (len(text), len(text))):
        for part, is_changed in ((text[done:start], False), (text[start:stop], True)):
            yield from [is_changed] * (len(part) - part.count(" ") - part.count("\n"))
        done = stop


def _marked(line: str, flags: Iterator[bool], tone: Tone, mark: Tone) -> list[Span]:
    own = [letter != " " and next(flags, False) for letter in line]
    # A space between two marked words is marked too.
    around = zip([False, *own], own, [*own[1:], False], line, strict=False)
    joined = [here or (left and right and x == " ") for left, here, right, x in around]
    spans: list[Span] = []
    start = 0
    for is_changed, run in groupby(joined):
        stop = start + len(list(run))
        spans.append((Verbatim(line[start:stop]), mark if is_changed else tone))
        start = stop
    return spans
