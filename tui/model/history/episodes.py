"""The parts of an outside change that a runtime can tell apart, each of which is one operation."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from ..change import Change, Edit
from ..quick import dataclass
from ..text.diff import Hunk, hunks, split_lines

Keys = Callable[[list[str]], Sequence[Hashable]]


@dataclass(frozen=True, slots=True)
class Episode:
    change: Change
    summary: str = ""
    """What a run of the runtime's routine did, in words. "" for any other edits."""
    run: str = ""
    """Which run, such as a night's date, if it says. Two that differ are never joined."""
    is_suspect: bool = False
    """Nothing shows it to be the routine's, but it looks so. A run close in time may claim it."""


@dataclass(frozen=True, slots=True)
class Sight:
    """What was known when an outside change was found."""

    files: Mapping[Path, bytes]
    written: Mapping[Path, float]
    """When each file was last written."""
    is_live: bool = False
    """It was seen as it happened, so each of its edits is a single write."""


@dataclass(frozen=True)
class Difference:
    """The lines that an edit removed and added, by their index in the old and the new content."""

    edit: Edit
    old: Sequence[str]
    new: Sequence[str]
    hunks: Sequence[Hunk]

    @classmethod
    def of(cls, edit: Edit, keys: Keys = list) -> "Difference":
        """`keys` says, of each line, what must be equal for it to be the same line."""
        old, new = (
            [line.decode("utf-8", "replace").rstrip("\r\n") for line in split_lines(side)]
            for side in (edit.before, edit.after)
        )
        return cls(edit, old, new, list(_hunks_by_text(old, new, keys)))

    @cached_property
    def removed(self) -> list[int]:
        return [n for hunk in self.hunks for n in range(hunk.start, hunk.stop)]

    @cached_property
    def added(self) -> list[int]:
        return [n for hunk in self.hunks for n in range(hunk.new_start, hunk.new_stop)]

    def in_turns(self, went: Callable[[int], int], came: Callable[[int], int]) -> dict[int, Edit]:
        """As edits that follow on. The functions say in which turn a line went, or came.

        Blank lines go with the text beside them, so that they alone make no turn.
        """
        gone = _turns(self.old, self.removed, went)
        new = _turns(self.new, self.added, came)
        turns = sorted({t for t in (*gone.values(), *new.values()) if t is not None}) or [0]
        first = turns[0]
        edits, before = {}, self.edit.before
        for turn in turns[:-1]:
            lines = self._mixed(
                {n for n, own in gone.items() if (first if own is None else own) > turn},
                {n for n, own in new.items() if (turns[-1] if own is None else own) <= turn},
            )
            edits[turn] = replace(self.edit, before=before, after=lines)
            before = lines
        return edits | {turns[-1]: replace(self.edit, before=before)}

    def _mixed(self, staying: set[int], arrived: set[int]) -> bytes:
        old, new = split_lines(self.edit.before), split_lines(self.edit.after)
        lines, position = [], 0
        for hunk in self.hunks:
            lines += old[position : hunk.start]
            lines += (old[n] for n in range(hunk.start, hunk.stop) if n in staying)
            lines += (new[n] for n in range(hunk.new_start, hunk.new_stop) if n in arrived)
            position = hunk.stop
        *most, last = [*lines, *old[position:]] or [b""]
        return b"".join(x if x.endswith((b"\n", b"\r")) else x + b"\n" for x in most) + last


def _hunks_by_text(old: list[str], new: list[str], keys: Keys) -> Iterator[Hunk]:
    """Blank lines are matched last, or a few of them would outweigh a line that has stayed."""
    old_keys, new_keys = keys(old), keys(new)
    left, right = ([n for n, line in enumerate(side) if line.strip()] for side in (old, new))
    found = hunks([old_keys[n] for n in left], [new_keys[n] for n in right])
    went = {n for hunk in found for n in left[hunk.start : hunk.stop]}
    came = {n for hunk in found for n in right[hunk.new_start : hunk.new_stop]}
    staying = zip(sorted({*left} - went), sorted({*right} - came), strict=True)
    for (a, b), (stop, new_stop) in pairwise([(-1, -1), *staying, (len(old), len(new))]):
        start, new_start = a + 1, b + 1
        while start < stop and new_start < new_stop and not old[start] + new[new_start]:
            start, new_start = start + 1, new_start + 1
        while start < stop and new_start < new_stop and not old[stop - 1] + new[new_stop - 1]:
            stop, new_stop = stop - 1, new_stop - 1
        if start < stop or new_start < new_stop:
            yield Hunk(start, stop, new_start, new_stop)


def _turns(
    lines: Sequence[str], changed: Sequence[int], turn_of: Callable[[int], int]
) -> dict[int, int | None]:
    found: dict[int, int | None] = {n: turn_of(n) if lines[n].strip() else None for n in changed}
    for order, step in ((changed[::-1], 1), (changed, -1)):
        for number in order:
            if found[number] is None:
                found[number] = found.get(number + step)
    return found
