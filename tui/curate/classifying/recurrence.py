"""Notes that say the same thing in several sessions."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice

from ...language.verdicts.belonging import weigh
from ...language.words.numerals import MONTHS
from ...language.words.terms import Index, terms
from ...model.blocks import Block, Kind, normalise, parse
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.snapshot import Role
from ..proposal import Verdict
from ..state import MemoryState
from . import cues
from .older import LONGEST_NOTE

#: From this many sessions on, a note is a pattern.
ENOUGH = 3
_MOST_NOTES, _MOST_NEIGHBOURS = 600, 12
_SAME_WORDS, _SAME_MEANING = 0.65, 0.7
_NUMBERED = lazy(r"\bsessione? #?(\d{1,5})\b|第 ?(\d{1,5}) ?次会话", re.IGNORECASE)
_OPENING_MARKS = lazy(r"(?:\[[ xX]\]|[\W_]|(?i:on|il) |\d{4} ?年){0,8}")


@dataclass(frozen=True, order=True)
class Session:
    """A day, or a session that a heading numbers. Notes seldom give the year, so it has none."""

    month: int
    number: int

    def __str__(self) -> str:
        if not self.month:
            return f"session {self.number}"
        return f"{self.number} {date(2000, self.month, 1):%b}"


@dataclass(frozen=True)
class Pattern:
    sessions: tuple[Session, ...]
    notes: tuple[Block, ...]
    """The other notes that say it, in the pad, the identity or the session log."""

    def __str__(self) -> str:
        named = ", ".join(map(str, self.sessions[-6:]))
        return f"{len(self.sessions)} sessions ({'…, ' * (len(self.sessions) > 6)}{named})"


def opening_date(text: str) -> re.Match[str] | None:
    """The date that a line of a log starts with."""
    start = normalise(text[:200])
    marks = _OPENING_MARKS.match(start)
    return cues.DATE.match(start[marks.end() if marks else 0 :])


def written_session(note: Block) -> Session | None:
    """By its own date, or else its nearest heading that names a session."""
    own = _dated(note.text[:200], at_start=True)
    return own or next(filter(None, map(_headed, reversed(note.headings))), None)


def session_of(text: str) -> Session | None:
    """By the first date in a text."""
    return _dated(text, at_start=False)


class Recurrences:
    def __init__(self, state: MemoryState, decisions: Decisions, notes: Sequence[Block]) -> None:
        self._state, self._decisions, self._notes = state, decisions, notes

    def of(self, note: Block, twin: Block | None) -> Pattern | None:
        """`twin` is an older note that it repeats, which may be older than the history too."""
        if len(normalise(note.text)) > LONGEST_NOTE or not (own := self._sessions(note)):
            return None
        twins = [twin] if twin and twin.id in self._decisions.baseline else []
        if twin and twins and (day := self._decisions.first_day):
            own |= self._sessions(twin) or {Session(day.month, day.day)}
        said = undated(note.text)
        near = (self._seen[n] for _, n in self._index.nearest(terms(said), _MOST_NEIGHBOURS))
        others = [other for other in near if other.id != note.id]
        if len(own.union(*map(self._sessions, others))) < ENOUGH:
            return None
        same = [other for other in others if _say_the_same(said, undated(other.text))]
        sessions = sorted(own.union(*map(self._sessions, same)))
        notes = tuple(dict.fromkeys((*twins, *same)))
        return Pattern(tuple(sessions), notes) if len(sessions) >= ENOUGH else None

    def latest_of_each(self) -> set[str]:
        """The last note of each pattern whose words make it plain."""
        groups = _groups(tuple(undated(note.text) for note in self._seen))
        notes = ([self._seen[number] for number in group] for group in groups)
        return {g[-1].id for g in notes if len(set().union(*map(self._sessions, g))) >= ENOUGH}

    def _sessions(self, note: Block) -> set[Session]:
        if session := written_session(note):
            return {session}
        days = self._decisions.days.get(note.id, ())
        is_unsaved = note.id not in self._state.snapshot.notes and note.path not in self._logs
        return {Session(d.month, d.day) for d in ([self._state.today] if is_unsaved else days)}

    @cached_property
    def _logs(self) -> dict[object, tuple[Block, ...]]:
        entries = self._state.snapshot[Level.CODEX].entries
        return {e.path: _parsed(e.content, e.path) for e in entries if e.role is Role.SESSION_LOG}

    @cached_property
    def _seen(self) -> list[Block]:
        """The latest short notes that belong to a known session."""
        logged = [block for blocks in self._logs.values() for block in blocks]
        return [*self._latest(logged), *self._latest(self._notes)]

    def _latest(self, notes: Sequence[Block]) -> Iterator[Block]:
        prose = (n for n in paced(reversed(notes)) if n.kind in (Kind.BULLET, Kind.PARAGRAPH))
        dated = (n for n in prose if len(n.text) <= 2 * LONGEST_NOTE and self._sessions(n))
        return reversed([*islice(dated, _MOST_NOTES)])

    @cached_property
    def _index(self) -> Index:
        return _indexed(tuple(undated(note.text) for note in self._seen))


_parsed = lru_cache(maxsize=4)(parse)


@lru_cache(maxsize=4)
def _indexed(texts: tuple[str, ...]) -> Index:
    return Index([_terms(text) for text in texts])


@lru_cache(maxsize=4)
def _groups(texts: tuple[str, ...]) -> list[list[int]]:
    groups, index = [], _indexed(texts)
    taken: set[int] = set()
    for last in paced(reversed(range(len(texts)))):
        if last not in taken:
            near = (number for _, number in index.neighbours(last, _MOST_NEIGHBOURS))
            same = {n for n in near if _are_worded_alike(texts[last], texts[n])}
            if taken.isdisjoint(same):
                groups.append([*sorted(same), last])
            taken |= {*same, last}
    return groups


def _are_worded_alike(first: str, second: str) -> bool:
    ours, theirs = set(_terms(first)), set(_terms(second))
    shared = len(ours & theirs)
    if shared < 2 or 2 * shared < _SAME_WORDS * (len(ours) + len(theirs)):
        return False
    # The lines of a log often share a form, and differ in just what they report.
    if all(any(term[0].isdigit() for term in own) for own in (ours - theirs, theirs - ours)):
        return False
    return _may_agree(first, second)


def _may_agree(first: str, second: str) -> bool:
    is_denied_alike = cues.claim(first)[1] == cues.claim(second)[1]
    return is_denied_alike and not cues.name_different_things(first, second)


@lru_cache(maxsize=5_000)
def _say_the_same(first: str, second: str) -> bool:
    if _are_worded_alike(first, second):
        return True
    chances = weigh(first, [second], among=1).chances
    return chances[Verdict.DUPLICATE] >= _SAME_MEANING and _may_agree(first, second)


@lru_cache(maxsize=5_000)
def _terms(text: str) -> list[str]:
    return terms(text)


@lru_cache(maxsize=5_000)
def undated(text: str) -> str:
    plain, found = normalise(text), opening_date(text)
    return plain.partition(found[0])[2].lstrip(" *_])）:：,，—–-") if found else plain


@lru_cache(maxsize=5_000)
def _headed(title: str) -> Session | None:
    if found := _NUMBERED.search(title, 0, 200):
        return Session(0, int(found[1] or found[2]))
    return _dated(title[:200], at_start=False)


@lru_cache(maxsize=50_000)
def _dated(text: str, *, at_start: bool) -> Session | None:
    if not (found := opening_date(text) if at_start else cues.DATE.search(text)):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    named = re.search("[a-z]+", found[0].lower())
    month = int(MONTHS.get(named[0], 0)) if named else numbers[-2]
    return Session(month, numbers[-1]) if 1 <= month <= 12 and 1 <= numbers[-1] <= 31 else None
