"""The day that a note tells of, for a session log that is kept by day."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from ..model.blocks import Block, normalise
from ..model.patterns import lazy
from ..model.text.annotations import split_annotations
from .classifying import cues
from .classifying.recurrence import opening_date, session_of

_YEAR = lazy(r"(?<!\d)(?:19|20)\d\d(?!\d)")
#: A year that stands so near to a day and a month is theirs.
_BESIDE = 6


def day_of(note: Block, today: date) -> date | None:
    """The date that opens it, else its source's, its nearest heading's, or one that it names."""
    return next((day for text in _places(note) if (day := day_in(text, today))), None)


def day_in(text: str, today: date) -> date | None:
    """Without a year it is the latest such day. One that is still to come is only a plan."""
    if not (found := cues.DATE.search(text)) or not (session := session_of(found[0])):
        return None
    year = _YEAR.search(text, max(found.start() - _BESIDE, 0), found.end() + _BESIDE)
    for number in [int(year[0])] if year else [today.year, today.year - 1]:
        with suppress(ValueError):
            if (day := date(number, session.month, session.number)) <= today:
                return day
    return None


def _places(note: Block) -> Iterator[str]:
    said = normalise(note.text)[:200]
    if opening_date(note.text):
        yield said
    yield from split_annotations(note.text.partition("\n")[0])[1][:1]
    yield from (title[:200] for title in reversed(note.headings))
    if (found := cues.DATE.search(said)) and _YEAR.search(found[0]):
        yield said
