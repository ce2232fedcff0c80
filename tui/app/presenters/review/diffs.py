"""A change as rows. Lines that only move are told from those that go, and changed words marked."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from ....curate.state import MemoryState
from ....model.change import Edit
from ....model.text.changed_words import likeness
from ....model.text.diff import diff_lines
from ..joined import joined
from ..lazy_rows import Lazy
from ..rows import Row, Tone, divider

_TONES = {"+": Tone.ADDED, "-": Tone.REMOVED, " ": Tone.QUIET}
#: How far from its own place a line's other version is sought, and how alike the two must be.
_REACH, _ALIKE, _ALIKE_IF_ALONE = 12, 0.4, 0.25
#: A shorter line, such as a rule or a fence, is found again by chance.
_SHORTEST_MOVED = 5


class Diff:
    """One file's. Making it compares the whole file; a row is made only when it is asked for."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.lines = list(diff_lines(edit))
        self.moved: dict[int, str] = {}
        """By its number, which way the other end of each moved line is."""
        signs = "".join(line[0] for line in self.lines)
        self.added, self.removed = signs.count("+"), signs.count("-")
        self._swaps = [(*run.span(1), run.end()) for run in re.finditer(r"(?<!-)(-+)\++", signs)]

    @property
    def rows(self) -> Sequence[Row]:
        first = self.first
        return Lazy((), lambda number: self.row(first + number), max(len(self.lines) - first, 0))

    @property
    def first(self) -> int:
        """The first line worth showing: one line of text is enough to say where a change is."""
        above = [n for n, line in enumerate(self.lines[:3]) if line[0] == " "]
        if above[:1] != [1]:
            return 1
        return max((n for n in above if self.lines[n].strip()), default=above[-1] + 1)

    def heading(self, state: MemoryState, prefix: str = "") -> Row:
        edit = self.edit
        note = " (new)" if edit.before is None else " (removed)" if edit.after is None else ""
        counts = f" +{self.added:,}" * bool(self.added) + f" −{self.removed:,}" * bool(self.removed)
        return divider(f"{prefix}{state.label(edit.path)}{note} {counts}".rstrip(), Tone.HEADING)

    def row(self, number: int) -> Row:
        sign, text = self.lines[number][0], self.lines[number][1:]
        if sign == "@":
            return Row(f"┄┄ line {text[3:].partition(',')[0]}", Tone.ACCENT)
        if sign != " " and self._is_moved(number):
            is_first = number in self.moved and not self._is_moved(number - 1, sign)
            tail = ((f"  (moved {self.moved[number]})", Tone.QUIET),) if is_first else ()
            lead = ((f"{sign} ", Tone.MOVED),)
            return Row(text, Tone.MOVED, lead=lead, tail=tail, is_verbatim=True)
        tone, other = _TONES[sign], self._other_version(number)
        return Row(text, tone, lead=((f"{sign} ", tone),), is_verbatim=True, against=other)

    def swap_at(self, number: int) -> tuple[int, int, int] | None:
        """Where the removed lines around it start, where those in their place do, and their end."""
        at = bisect_right(self._swaps, number, key=lambda swap: swap[0]) - 1
        return self._swaps[at] if at >= 0 and number < self._swaps[at][2] else None

    def _is_moved(self, number: int, sign: str = "") -> bool:
        """A blank line goes with the line above it."""
        line = self.lines[number]
        is_blank = not line[1:].strip() and self.lines[number - 1][0] == line[0]
        return line.startswith(sign) and number - is_blank in self.moved

    def _other_version(self, number: int) -> str:
        if (swap := self.swap_at(number)) is None:
            return ""
        old, new = range(*swap[:2]), range(*swap[1:])
        own, others = (old, new) if number in old else (new, old)
        across = (number - own.start) * len(others) // len(own)
        near = others[max(across - _REACH, 0) : across + _REACH + 1]
        text = self.lines[number][1:]
        scored = ((likeness(text, self.lines[n][1:]), -abs(n - others[across]), n) for n in near)
        score, _, best = max(scored, default=(0, 0, 0))
        least = _ALIKE_IF_ALONE if len(old) == len(new) == 1 else _ALIKE
        return self.lines[best][1:] if score >= least else ""


def diffs_of(edits: Iterable[Edit]) -> list[Diff]:
    """Those of one change, in the order in which they are shown."""
    diffs = [Diff(edit) for edit in edits]
    arrivals: dict[str, deque[tuple[int, int]]] = defaultdict(deque)
    for file, diff in enumerate(diffs):
        for number, line in enumerate(diff.lines):
            if line[0] == "+" and len(line[1:].strip()) >= _SHORTEST_MOVED:
                arrivals[line[1:]].append((file, number))
    for file, diff in enumerate(diffs if arrivals else ()):
        for number, line in enumerate(diff.lines):
            if line[0] == "-" and (places := arrivals.get(line[1:])):
                to, at = places.popleft()
                swap = diff.swap_at(number)
                # In its own place, it is the line's end or its encoding that has changed.
                if not (to == file and swap and swap == diff.swap_at(at)):
                    diff.moved[number] = "↓" if (to, at) > (file, number) else "↑"
                    diffs[to].moved[at] = "here"
    return diffs


def change_rows(edits: Iterable[Edit], state: MemoryState, prefix: str = "") -> Sequence[Row]:
    diffs = diffs_of(edits)
    return joined(*(part for diff in diffs for part in ([diff.heading(state, prefix)], diff.rows)))
