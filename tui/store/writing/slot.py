"""One file of a change, taken from its old content to its new, or back, without losing a write."""

import contextlib
from dataclasses import replace

from ...model.change import Edit
from ...model.errors import StaleError
from ...model.text.diff import filled_lines
from ...model.text.three_way import Merge
from . import system
from .trail import Kind, Temporary, Trail, Way

_MERGE_ROUNDS = 16


def rebased(edit: Edit, current: bytes | None, merge: Merge) -> Edit:
    """The same edit to a file that the agent has changed elsewhere since."""
    if current == edit.before:
        return edit
    if current is not None and edit.before is not None and edit.after is not None:
        merged = merge(edit.before, edit.after, current)
        if merged.clean:
            return replace(edit, before=current, after=merged.data)
    raise _stale(edit)


class Slot:
    def __init__(self, edit: Edit, trail: Trail, merge: Merge) -> None:
        self.edit = edit
        self.trail = trail
        self.placed: bytes | None = None
        """What we last put at the target, if that is known."""
        self._merge = merge
        self._staged: Temporary | None = None
        self._way = Way.IN
        # Each file that came out, and the content of it that `placed` already accounts for.
        self._out: dict[Temporary, bytes] = {}
        # Every version that the agent can have read since we began.
        self._versions: list[bytes] = []

    @property
    def may_hide_a_writer(self) -> bool:
        return not all(system.sees_writers(file.path) for file in self._out)

    def stage(self, link: str | None = None) -> None:
        """With `link`, the new file is a symbolic link to one that has its content."""
        if self.edit.after is not None:
            self.trail.target.parent.mkdir(parents=True, exist_ok=True)
            if link is None:
                self._staged = self.trail.stage(Way.IN, self.edit.after, self.edit.mode)
            else:
                self._staged = self.trail.stage_link(link)

    def write(self) -> None:
        edit = rebased(self.edit, system.read_settled(self.trail.target), self._merge)
        new, self._staged = self._staged, None
        self._begin(Way.IN)
        if new is not None and edit.after != self.edit.after:
            system.remove(new.path)
            new = None
        try:
            if edit.after is None:
                self._out[self.trail.take_out(Way.IN)] = edit.before or b""
            elif edit.before is None:
                self.trail.create(new or self.trail.stage(Way.IN, edit.after, edit.mode))
            else:
                self._swap(edit.before, edit.after, new)
        except (FileExistsError, FileNotFoundError) as error:
            raise _stale(edit) from error
        self.catch_up()

    def catch_up(self) -> None:
        """Bring in what the agent wrote to the files that came out. Each swap can yield more."""
        for _ in range(_MERGE_ROUNDS):
            wanted = self.placed
            for position, (file, base) in enumerate(self._out.items()):
                found = self._out[file] = system.read_settled(file.path) or b""
                if found == base:
                    continue
                if wanted is None:
                    raise _stale(self.edit)
                if file.kind is Kind.GAP and self._is_fragment(found):
                    base = base if self._is_fragment(base) else b""
                else:
                    base = _nearest(found, [base, *self._versions])
                    self._versions.append(found)
                merged = self._merge(base, wanted, found)
                if not merged.clean and position == 0 and self._way is Way.IN:
                    raise _stale(self.edit)
                wanted = merged.data
            if wanted is None or self.placed is None or wanted == self.placed:
                return
            self._swap(self.placed, wanted)

    def mend(self) -> None:
        """Get to a known state after a failure or a kill."""
        self._staged = None
        self.trail.mend(self._is_fragment)
        for gap in self.trail.files(Kind.GAP):
            found = system.read_settled(gap.path) or b""
            current = system.read_settled(self.trail.target)
            if current is not None and self._is_fragment(found) and self.lacks(current, found):
                merged = self._merge(b"", current, found)
                if merged.clean:
                    self._begin(Way.IN if self.trail.in_force() else Way.BACK)
                    self._swap(current, merged.data)

    def revert(self) -> bool:
        """Take the edit back, keeping what others wrote since. False if they changed its lines."""
        if not (entered := self.trail.in_force()):
            return True
        if self.edit.after is None:
            return self._put_back(entered[0])
        if (current := system.read_settled(self.trail.target)) is None:
            return True
        if self.edit.before is None:
            return current == self.edit.after and self._take_away()
        base, original = self.edit.after, self.edit.before
        if len(entered) == 1:
            # What came out may hold a write that was never merged in.
            base = base if self.placed is None else self.placed
            if current == base:
                self._give_back(entered[0], current)
                return True
            original = system.read_settled(entered[0].path) or b""
        restored = self._merge(base, original, current)
        if restored.clean and restored.data != current:
            self._begin(Way.BACK)
            self._swap(current, restored.data)
            with contextlib.suppress(OSError):
                self.catch_up()
        return restored.clean

    def lacks(self, live: bytes | None, version: bytes) -> bool:
        """Whether `version` has a line of the agent's that `live` has not."""
        ours = filled_lines(self.edit.before) | filled_lines(self.edit.after)
        return bool(filled_lines(version) - ours - filled_lines(live))

    def _is_fragment(self, data: bytes) -> bool:
        """An append that found no file makes one with nothing else in it."""
        return not filled_lines(data) & (
            filled_lines(self.edit.before) | filled_lines(self.edit.after)
        )

    def _begin(self, way: Way) -> None:
        self._way, self._out, self._versions = way, {}, []

    def _swap(self, expected: bytes, wanted: bytes, new: Temporary | None = None) -> None:
        out = self.trail.swap(new or self.trail.stage(self._way, wanted))
        self._out |= dict.fromkeys(out, expected)
        self._versions.append(expected)
        self.placed = wanted

    def _give_back(self, old: Temporary, current: bytes) -> None:
        original = None
        with contextlib.suppress(OSError):
            original = system.read_settled(old.path, wait=4 * system.QUIET_SECONDS)
        self._begin(Way.BACK)
        self._out = dict.fromkeys(self.trail.give_back(old), current)
        self.placed = original
        # What can't be merged now is left for the history.
        with contextlib.suppress(OSError, StaleError):
            self.catch_up()

    def _put_back(self, old: Temporary) -> bool:
        try:
            system.create(old.path, self.trail.target)
        except FileExistsError:
            if not system.is_same(old.path, self.trail.target):
                return False
            system.remove(old.path)
        return True

    def _take_away(self) -> bool:
        out = self.trail.take_out(Way.BACK)
        with contextlib.suppress(OSError):
            if system.read_settled(out.path) == self.edit.after:
                return True
        return not self._put_back(out)


def _nearest(found: bytes, versions: list[bytes]) -> bytes:
    """The version that the agent started from. It may have saved one that it read a swap ago."""
    lines = filled_lines(found)
    return min(
        versions,
        key=lambda each: ((lines - filled_lines(each)) + (filled_lines(each) - lines)).total(),
    )


def _stale(edit: Edit) -> StaleError:
    return StaleError(f"{edit.path} changed just now, in the same place.", "Review the new diff.")
