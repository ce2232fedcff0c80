"""What an edit of DREAMS.md says of the nights that made it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime

from ...model.change import Edit
from ...model.episodes import Difference

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_DREAMT_AT = re.compile(r"\*([A-Z][a-z]{2})[a-z]* (\d\d?), (\d{4})\b.*\*\s*$")
_CONSOLIDATED_AT = re.compile(r"### (\d{4}-\d\d-\d\dT[\d:.]+Z)\s*$")
_COUNT = re.compile(r"- (Added|Merged|Superseded): (\d{1,6})\s*$")
_PROMOTED = re.compile(r"- Promoted (\d{1,6}) candidate")
_DEEP = ("## Deep Sleep", "<!-- openclaw:dreaming:deep:start -->")
_OWN_FORM = ("<!-- openclaw:dreaming:", "## Memory Consolidation History")


@dataclass
class Diary:
    edit: Edit | None = None
    difference: Difference | None = None
    nights: set[str] = field(default_factory=set)
    """Those of its new entries, in the time zone that dreaming goes by."""
    dates: dict[int, str] = field(default_factory=dict)
    """By the index of a new line, the date that it stands under. "" for the latest night."""
    counts: tuple[int, int, int] | None = None
    """Added, merged and superseded, if it tells of a consolidation."""
    promoted: int = 0
    names_losses: bool = False
    """Whether it quotes entries that a consolidation took out."""
    is_written: bool = False
    """False for an edit that only takes text out, as a person's would."""
    is_foreign: bool = False
    """It is in no form that we know, so it can't say what dreaming did."""

    @classmethod
    def of(cls, edit: Edit | None) -> "Diary":
        diary = cls(edit)
        if edit is None:
            return diary
        diary.difference = difference = Difference.of(edit)
        diary.is_foreign = not any(line.startswith(_OWN_FORM) for line in difference.new)
        added, day = set(difference.added), ""
        found: re.Match[str] | None = None
        counts = dict.fromkeys(("Added", "Merged", "Superseded"), 0)
        for number, line in enumerate(difference.new):
            day = "" if line in _DEEP else _day_of(line) or day
            if number not in added or not line.strip():
                continue
            diary.dates[number] = day
            if _DREAMT_AT.match(line) and day:
                diary.nights.add(day)
            elif found := _COUNT.match(line):
                counts[found[1]] += int(found[2])
            elif found := _PROMOTED.match(line):
                diary.promoted = int(found[1])
            diary.names_losses |= line.startswith("- `- ")
            diary.is_written |= diary.is_foreign or bool(found or _day_of(line)) or line in _DEEP
        if any(counts.values()):
            diary.counts = counts["Added"], counts["Merged"], counts["Superseded"]
        diary.is_written |= any(n in diary.dates for n in _deep_block(difference))
        return diary

    def in_turns(self, turn: Callable[[str], int]) -> dict[int, Edit]:
        """The frame around the entries comes with the first night."""
        assert self.edit and self.difference
        turns = {number: turn(day) for number, day in self.dates.items()}
        first, new = min(turns.values()), self.difference.new
        frame = ("# Dream Diary", "<!-- openclaw:dreaming:diary:", _OWN_FORM[1])
        for number in reversed(turns):
            if new[number].startswith(frame):
                turns[number] = first
            elif new[number] == "---":  # It opens the entry below it.
                turns[number] = turns.get(number + 2, turns[number])
        return self.difference.in_turns(lambda _: turn(""), turns.__getitem__)


def _day_of(line: str) -> str:
    with suppress(ValueError):
        if found := _DREAMT_AT.match(line):
            month = _MONTHS.split().index(found[1]) + 1
            return date(int(found[3]), month, int(found[2])).isoformat()
        if found := _CONSOLIDATED_AT.match(line):
            return datetime.fromisoformat(found[1]).astimezone().date().isoformat()
    return ""


def _deep_block(difference: Difference) -> range:
    lines, end = list(difference.new), "<!-- openclaw:dreaming:deep:end -->"
    is_there = _DEEP[1] in lines and end in lines
    return range(lines.index(_DEEP[1]), lines.index(end)) if is_there else range(0)
