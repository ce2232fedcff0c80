"""The parts of an outside change that a runtime can tell apart, each of which is one operation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .change import Change, Edit
from .diff import hunks, split_lines


@dataclass(frozen=True, slots=True)
class Episode:
    change: Change
    occasion: str | None = None
    """Which run of the runtime's routine made it: "" if that can't be told, None if none did."""
    summary: str = ""
    """What that run did, in words."""


@dataclass(frozen=True)
class Difference:
    """The lines that an edit removed and added, by their index in the old and the new content."""

    edit: Edit
    old: Sequence[str]
    new: Sequence[str]
    removed: Sequence[int]
    added: Sequence[int]

    @classmethod
    def of(cls, edit: Edit) -> "Difference":
        old, new = (
            [line.decode("utf-8", "replace").rstrip("\r\n") for line in split_lines(side)]
            for side in (edit.before, edit.after)
        )
        found = hunks(old, new)
        removed = [n for hunk in found for n in range(hunk.start, hunk.stop)]
        added = [n for hunk in found for n in range(hunk.new_start, hunk.new_stop)]
        return cls(edit, old, new, removed, added)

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
        for hunk in hunks(self.old, self.new):
            lines += old[position : hunk.start]
            lines += (old[n] for n in range(hunk.start, hunk.stop) if n in staying)
            lines += (new[n] for n in range(hunk.new_start, hunk.new_stop) if n in arrived)
            position = hunk.stop
        *most, last = [*lines, *old[position:]] or [b""]
        return b"".join(x if x.endswith((b"\n", b"\r")) else x + b"\n" for x in most) + last


def _turns(
    lines: Sequence[str], changed: Sequence[int], turn_of: Callable[[int], int]
) -> dict[int, int | None]:
    found: dict[int, int | None] = {n: turn_of(n) if lines[n].strip() else None for n in changed}
    for order, step in ((changed[::-1], 1), (changed, -1)):
        for number in order:
            if found[number] is None:
                found[number] = found.get(number + step)
    return found
