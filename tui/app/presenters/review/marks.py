"""A text with some of its words picked out."""

from collections.abc import Iterator
from itertools import groupby

from ....curate.classifying.pairs import Marked
from ....model.visible import spelled
from ...widgets.layout import wrap
from ..rows import Row, Tone

_NARROWEST = 10


def marked_rows(label: str, text: Marked, width: int, tone: Tone) -> Iterator[Row]:
    """A row has one tone, so each line is made of spans, and wrapped here."""
    runs = [(spelled(run), differs) for run, differs in text]
    marks = (differs for run, differs in runs for letter in run if letter != " ")
    for line in wrap("".join(run for run, _ in runs), max(width - len(label), _NARROWEST)):
        flags = [letter != " " and next(marks) for letter in line]
        # A space between two marked words is marked too.
        around = zip([False, *flags], flags, [*flags[1:], False], line, strict=False)
        flags = [own or (left and right and x == " ") for left, own, right, x in around]
        spans = [
            ("".join(letter for letter, _ in run), Tone.CHOSEN if differs else tone)
            for differs, run in groupby(zip(line, flags, strict=True), key=lambda pair: pair[1])
        ]
        yield Row(lead=((label, Tone.QUIET), *spans), wrap=False, is_verbatim=True)
        label = " " * len(label)
