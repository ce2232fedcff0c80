"""Which lines of an edit of MEMORY.md are dreaming's, and of which night."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from ...model.blocks import normalise
from ...model.change import Edit
from ...model.history.episodes import Difference
from ...model.patterns import lazy
from ...model.quick import dataclass
from .annotations_text import LINEAGE, PROMOTION, SECTION
from .dreaming_diary import Diary

_GROUP = lazy(r"### (?:Global|Project: .+)\s*$")
_HEADING = lazy(r" {0,3}#{1,6}(?:\s|$)")
_TITLE = "# Long-Term Memory"
_SOURCED = lazy(r" Source: \S+#L\d+-L\d+| \[score=\d")
_COMMENT = lazy(r"<!--(?:(?!<!--|-->).)*-->")
_DREAMT = lazy(r"<!--\s*(?:openclaw[:-])?dream(?:ing|ed|t|s)?(?:\s*[:=]|\s+\d)", re.I)
#: In the order in which they are told: a narrow screen must still show the loss.
_DEEDS = DROPPED, SUPERSEDED, MERGED, ADDED = "dropped", "superseded", "merged", "added"


@dataclass(frozen=True)
class _Entry:
    lines: range
    """Its markers, and itself."""
    said: str
    key: str
    lineage: str
    heading: int
    """The line of the dreaming section that it is in, or -1."""


class Promotions:
    """A night is named by its date, or by "" where it must be the latest."""

    def __init__(self, edit: Edit | None) -> None:
        self.edit = edit
        self._came: dict[int, str] = {}
        self._went: dict[int, str] = {}
        self._deeds: Counter[tuple[str, str]] = Counter()
        self._difference = difference = Difference.of(edit, _keys) if edit else None
        self._old = list(_entries(difference.old)) if difference else []
        self._added = set(difference.added if difference else ())
        removed = set(difference.removed if difference else ())
        self._lost = [entry for entry in self._old if entry.lines[-1] in removed]
        known = {entry.key for entry in self._old}
        new = _entries(difference.new) if difference else ()
        self._new = [entry for entry in new if entry.key and entry.key not in known]
        for entry in self._new:
            if difference and entry.heading in self._added:
                self._promote(entry, _night_of(difference.new[entry.heading]))

    @property
    def nights(self) -> set[str]:
        return set(self._came.values())

    @property
    def names_dreaming(self) -> bool:
        """Whether it has gained a comment such as `<!-- dreamt: 2026-03-04 -->`."""
        return any(map(_DREAMT.match, self._new_comments))

    @property
    def is_rewrite(self) -> bool:
        """It annotates, or takes several entries out: more than the agent's everyday note."""
        return bool(self._new_comments) or len(self._unexplained) > 1

    @property
    def is_foreign(self) -> bool:
        """Whether it marks an entry in a way that the known sweep never does."""
        lines = self._difference.new if self._difference else []
        return self.names_dreaming or not all(
            entry.heading >= 0 and _SOURCED.search(lines[entry.lines[-1]]) for entry in self._new
        )

    def has_lost(self, line: str) -> bool:
        return _said(line) in self._lost_texts

    def settle(self, diary: Diary, *, is_with_diary: bool, is_unknown: bool, is_live: bool) -> None:
        """Decide on the lines that bear no mark. `is_unknown` is said of the night's form."""
        if self._difference is None:
            return
        if diary.is_written:
            for entry in self._new:
                if entry.lines[-1] not in self._came:
                    self._promote(entry, "")
        self._find_compacted()
        replaced = sum(diary.counts[1:]) if diary.counts else 0
        found = sum(n for (_, deed), n in self._deeds.items() if deed in (MERGED, SUPERSEDED))
        is_unmarked = bool(diary.counts or diary.promoted) and not self._came
        is_one_write = is_live and bool(self._came and self._unexplained)
        if self.names_dreaming or is_one_write or (is_with_diary and (is_unknown or is_unmarked)):
            self._claim_the_rest()
        elif is_with_diary and replaced > found and not diary.names_losses:
            self._went = dict.fromkeys(self._difference.removed, "") | self._went

    def in_turns(self, turn: Callable[[str | None], int]) -> dict[int, Edit]:
        assert self._difference and self.edit
        if not self._came and not self._went:
            return {turn(None): self.edit}
        new, came = self._difference.new, self._came
        if came and new[0] == _TITLE and not any(map(str.strip, self._difference.old)):
            came = {0: min(came.values(), key=turn)} | came
        went = self._went
        return self._difference.in_turns(lambda n: turn(went.get(n)), lambda n: turn(came.get(n)))

    def told(self, turn: Callable[[str], int], number: int, counts: Sequence[int] | None) -> str:
        """What the night of that turn did. `counts` are its diary's, which knows best."""
        deeds: Counter[str] = Counter()
        for (night, deed), count in self._deeds.items():
            deeds[deed] += count * (turn(night) == number)
        if counts:
            deeds[ADDED], deeds[MERGED], deeds[SUPERSEDED] = counts
        return ", ".join(f"{deeds[deed]:,} {deed}" for deed in _DEEDS if deeds[deed])

    @cached_property
    def _new_comments(self) -> set[str]:
        if self._difference is None:
            return set()
        old, new = ("\n".join(side) for side in (self._difference.old, self._difference.new))
        return set(_COMMENT.findall(new)) - set(_COMMENT.findall(old))

    @cached_property
    def _lost_texts(self) -> set[str]:
        return {entry.said for entry in self._lost}

    @property
    def _unexplained(self) -> list[_Entry]:
        return [entry for entry in self._lost if entry.lines[-1] not in self._went]

    def _promote(self, entry: _Entry, night: str) -> None:
        assert self._difference
        new = self._difference.new
        groups = (n for n in range(max(entry.heading, 0), entry.lines[0]) if _GROUP.match(new[n]))
        self._came |= dict.fromkeys((entry.heading, *groups, *entry.lines), night)
        repeats = [old for old in self._lost if old.said == entry.said]
        stale = [old for old in self._lost if old.lineage and old.lineage == entry.lineage]
        self._went |= {n: night for old in (*repeats, *stale) for n in old.lines}
        self._deeds[night, MERGED if repeats else SUPERSEDED if stale else ADDED] += 1

    def _find_compacted(self) -> None:
        """To make room for appended entries, it drops its oldest sections of them, whole."""
        assert self._difference
        old, new = self._difference.old, self._difference.new
        appended = [night for n, night in self._came.items() if n >= 0 and _is_appended(new[n])]
        for heading in {entry.heading for entry in self._lost} - {-1} if appended else ():
            own = [entry for entry in self._old if entry.heading == heading]
            is_whole = heading in self._difference.removed and all(e in self._lost for e in own)
            if is_whole and _is_appended(old[heading]) and all(entry.key for entry in own):
                self._deeds[max(appended), DROPPED] += sum(
                    e.lines[-1] not in self._went for e in own
                )
                section = dict.fromkeys(range(heading, own[-1].lines.stop), max(appended))
                self._went = section | self._went

    def _claim_the_rest(self) -> None:
        assert self._difference
        entries = _entries(self._difference.new)
        new = {e.said for e in entries if e.lines[-1] in self._added - self._came.keys()}
        old = {entry.said for entry in self._unexplained}
        self._deeds["", ADDED] += len(new - old)
        self._deeds["", DROPPED] += len(old - new)
        self._came = dict.fromkeys(self._added, "") | self._came
        self._went = dict.fromkeys(self._difference.removed, "") | self._went


def _entries(lines: Sequence[str]) -> Iterator[_Entry]:
    """As dreaming sees them: a line each."""
    heading, first, key, lineage = -1, 0, "", ""
    for number, line in enumerate(lines):
        if found := PROMOTION.match(line):
            key = found[1]
        elif found := LINEAGE.match(line):
            lineage = found[1]
        else:
            if _HEADING.match(line):
                heading = number if SECTION.match(line) else heading if _GROUP.match(line) else -1
            elif line.strip() and not line.startswith("<!--"):
                yield _Entry(range(first, number + 1), _said(line), key, lineage, heading)
            first, key, lineage = number + 1, "", ""


def _said(line: str) -> str:
    return normalise(line).lower()


def _keys(lines: list[str]) -> list[object]:
    """A lineage's marker is the same line only above the same entry."""
    pairs = zip_longest(lines, lines[1:])
    return [(line, below) if LINEAGE.match(line) else line for line, below in pairs]


def _night_of(heading: str) -> str:
    return found[2] if (found := SECTION.match(heading)) else ""


def _is_appended(heading: str) -> bool:
    return bool(SECTION.match(heading)) and heading.startswith("## Promoted")
