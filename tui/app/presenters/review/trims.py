"""A step of a trim: the rules that stay, its sentences, and where it could go."""

from collections.abc import Sequence
from dataclasses import replace

from ....curate.trimming.filing import Destination, Move
from ....curate.trimming.sentences import Line
from ....model.meters import Meter
from ....model.snapshot import Role
from ...keyboard.actions import key_of
from ..lazy_rows import Lazy
from ..rows import Row, Tone, divider, labelled
from .before_after import transition

_LISTED_RULES = 3
_LONGEST_ROW = 2000


def staying_rows(move: Move) -> list[Row]:
    """A line each, so that they leave the diff in view."""
    kept = move.kept
    rows = [
        replace(
            labelled("Stays" * (not number), " ".join(text[:_LONGEST_ROW].split()), Tone.ACCENT),
            wrap=False,
            is_verbatim=True,
        )
        for number, text in enumerate(kept[:_LISTED_RULES])
    ]
    if len(kept) > _LISTED_RULES:
        more = f"and {len(kept) - _LISTED_RULES:,} more: {key_of('sentences')} lists them"
        rows.append(labelled("", more, Tone.ACCENT))
    return rows


def meter_row(label: str, before: Meter, after: Meter | None) -> Row:
    """`after` is None while it is being measured."""
    return transition(before, after, label) if after else labelled(label, "measuring…", Tone.QUIET)


def plan_rows(meters: Sequence[tuple[Meter, Meter | None]]) -> list[Row]:
    """Each layer before and after the whole plan. Where there are several, they are named."""
    if len(meters) < 2:
        return [meter_row("The plan", *pair) for pair in meters]
    named = (meter_row(before.level.title, before, after) for before, after in meters)
    return [Row("The plan as a whole:", Tone.QUIET), *named]


def sentence_rows(move: Move) -> Sequence[Row]:
    places: list[Row | tuple[Line, int]] = []
    for part in move.parts:
        if above := part.section.above:
            places.append(divider(" › ".join(each.headings[-1] for each in above), Tone.HEADING))
        places += ((line, n) for line in part.lines for n in range(len(line.sentences)))

    def make(number: int) -> Row:
        place = places[number]
        return place if isinstance(place, Row) else _sentence_row(move, *place)

    return Lazy(["" if isinstance(x, Row) else x[0].sentences[x[1]].key for x in places], make)


def _sentence_row(move: Move, line: Line, number: int) -> Row:
    sentence = line.sentences[number]
    if sentence.key in move.leaving:
        mark, tone = ("○ goes  ", Tone.QUIET), Tone.BAD if sentence.is_rule else Tone.QUIET
    else:
        mark, tone = ("● stays ", Tone.GOOD), Tone.ACCENT if sentence.is_rule else Tone.PLAIN
    marker = line.marker.strip() + " " if line.marker else ""
    margin = "  " * min(_depth(line), 4) + (" " * len(marker) if number else marker)
    tail = ((" rule", tone),) if sentence.is_rule else ()
    text = sentence.text.strip()[:_LONGEST_ROW]
    return Row(text, tone, sentence.key, (mark, (margin, Tone.QUIET)), tail, is_verbatim=True)


def destination_rows(destinations: Sequence[Destination], present: Destination) -> list[Row]:
    rows = []
    for number, to in enumerate(destinations):
        if to.role is not Role.TOPIC:
            kind, text = "", to.role.capitalize()
        else:
            kind, text = ("new entry" if to.is_new else "entry"), to.title
        is_present = (to.role, to.key) == (present.role, present.key)
        lead = (("● " if is_present else "  ", Tone.ACCENT),)
        tail = ((f" {kind}", Tone.QUIET),)
        rows.append(Row(text, key=str(number), lead=lead, tail=tail, wrap=False))
    return rows


def _depth(line: Line) -> int:
    depth, above = 0, line.parent
    while above:
        depth, above = depth + 1, above.parent
    return depth
