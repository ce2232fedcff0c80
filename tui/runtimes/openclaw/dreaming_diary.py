"""What an edit of DREAMS.md says of the nights that made it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime

from ...model.change import Edit
from ...model.history.episodes import Difference
from ...model.patterns import lazy

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_DREAMT_AT = lazy(r"\*([A-Z][a-z]{2})[a-z]* (\d\d?), (\d{4})\b.*\*\s*$")
_CONSOLIDATED_AT = lazy(r"### (\d{4}-\d\d-\d\dT[\d:.]+Z)\s*$")
_COUNT = lazy(r"- (Added|Merged|Superseded): (\d{1,6})\s*$")
_PROMOTED = lazy(r"- Promoted (\d{1,6}) candidate")
_DEEP = ("## Deep Sleep", "<!-- openclaw:dreaming:deep:start -->")
_FRAME = ("# Dream Diary", "<!-- openclaw:dreaming:diary:", "## Memory Consolidation History")
_BACKFILL = "<!-- openclaw:dreaming:backfill-entry"
_HEADED = lazy(r"(?:#|\*\S|<!--|[-*]? ?\[?(?=\d)).{0,60}?(\d{4}-\d\d-\d\d)")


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
    is_foreign: bool = False
    """It has gained an entry in no form that we know, which can't say what dreaming did."""
    named_day: str = ""
    """The last date that heads such an entry."""
    is_written: bool = False
    """False for a correction or a cut, as a person's would be, and for a backfill."""

    @classmethod
    def of(cls, edit: Edit | None) -> "Diary":
        diary = cls(edit)
        if edit is not None:
            diary.difference = difference = Difference.of(edit)
            added = [n for n in difference.added if difference.new[n].strip()]
            if added and not any(difference.new[n].startswith(_BACKFILL) for n in added):
                diary._read_known(difference, set(added))
                if not diary.is_written:
                    diary._read_foreign(difference, added)
        return diary

    @property
    def days(self) -> set[str]:
        return set(filter(None, self.dates.values()))

    def in_turns(self, turn: Callable[[str], int]) -> dict[int, Edit]:
        """The frame around the entries comes with the first night."""
        assert self.edit and self.difference
        turns = {number: turn(day) for number, day in self.dates.items()}
        first, new = min(turns.values()), self.difference.new
        for number in reversed(turns):
            if new[number].startswith(_FRAME):
                turns[number] = first
            elif new[number] == "---":  # It opens the entry below it.
                turns[number] = turns.get(number + 2, turns[number])
        return self.difference.in_turns(lambda _: turn(""), turns.__getitem__)

    def _read_known(self, difference: Difference, added: set[int]) -> None:
        day, counts = "", dict.fromkeys(("Added", "Merged", "Superseded"), 0)
        for number, line in enumerate(difference.new):
            day = "" if line in _DEEP else _day_of(line) or day
            if number not in added:
                continue
            self.dates[number] = day
            if _DREAMT_AT.match(line) and day:
                self.nights.add(day)
            elif found := _COUNT.match(line):
                counts[found[1]] += int(found[2])
            elif found := _PROMOTED.match(line):
                self.promoted = int(found[1])
            self.names_losses |= line.startswith("- `- ")
            self.is_written |= bool(_day_of(line))
        if any(counts.values()):
            self.counts = counts["Added"], counts["Merged"], counts["Superseded"]
        self.is_written |= not added.isdisjoint(_deep_block(difference))

    def _read_foreign(self, difference: Difference, added: list[int]) -> None:
        """An entry is added at the end, or under a date of its own."""
        removed = [difference.old[n] for n in difference.removed if difference.old[n].strip()]
        days = set(_days_in(difference.new[n] for n in added)) - set(_days_in(removed))
        rest = (line for line in difference.new[added[-1] + 1 :] if line.strip())
        is_appended = next(rest, "<!--").startswith("<!--") and len(added) > len(removed)
        self.is_written = self.is_foreign = bool(days) or is_appended
        self.named_day, self.dates = max(days, default=""), dict.fromkeys(added, "")


def _days_in(lines: Iterable[str]) -> Iterator[str]:
    return (found[1] for found in map(_HEADED.match, lines) if found)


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
