"""One file of a change, taken from its old content to its new without losing a write."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..model.change import Edit
from ..model.errors import StaleError
from ..model.three_way import Merge
from . import system

TEMPORARY_PREFIX = ".sevenfold-"
_MERGE_ROUNDS = 8


@dataclass(frozen=True)
class Slot:
    edit: Edit
    tag: str
    merge: Merge
    rescue: Callable[[Path, bytes], None]
    """Keeps an agent's version that could not be merged into the live file."""

    @property
    def target(self) -> Path:
        """A link is written through, never over."""
        return Path(os.path.realpath(self.edit.path))

    @property
    def new(self) -> Path:
        return self.target.with_name(f"{TEMPORARY_PREFIX}{self.tag}.new.tmp")

    @property
    def displaced(self) -> Path:
        return self.target.with_name(f"{TEMPORARY_PREFIX}{self.tag}.old.tmp")

    def verify(self) -> None:
        if system.read_settled(self.target) != self.edit.before:
            raise StaleError(f"{self.edit.path} changed just now.")

    def stage(self) -> None:
        if self.edit.after is not None:
            self.target.parent.mkdir(parents=True, exist_ok=True)
            system.stage(self.new, self.edit.after, self.target, self.edit.mode)

    def write(self) -> None:
        before, after = self.edit.before, self.edit.after
        self.verify()
        if after is None:
            os.replace(self.target, self.displaced)
            if self._read_displaced() != before:
                raise StaleError(f"{self.edit.path} was written to as it was being removed.")
        elif before is None:
            system.create(self.new, self.target)
        else:
            self._replace(before, after)

    def roll_back(self) -> bool:
        """Undo `write`, keeping what others wrote since. False if that can't be done."""
        before, after = self.edit.before, self.edit.after
        if after is None:
            if self.displaced.exists() and not self.target.exists():
                system.create(self.displaced, self.target)
            return True
        leftovers = [path.read_bytes() for path in (self.new, self.displaced) if path.exists()]
        was_swapped = before in leftovers or (self.displaced.exists() and not self.new.exists())
        current = system.read_settled(self.target) if was_swapped or before is None else before
        if before is None:
            if current == after:
                self.target.unlink()
            return True
        if current is None or current == before:
            return True
        restored = self.merge(after, before, current)
        if restored.clean:
            self.clear()
            system.stage(self.new, restored.data, self.target, None)
            self._replace(current, restored.data)
            self.clear(checked=True)
        return restored.clean

    def clear(self, *, checked: bool = False) -> None:
        """Remove the temporary files. Unless `checked`, unknown content in them is rescued."""
        for path in (self.new, self.displaced):
            if path.exists():
                data = path.read_bytes()
                is_ours = data == self.edit.before or (self.edit.after or b"").startswith(data)
                if not checked and not is_ours:
                    self.rescue(self.edit.path, data)
                path.unlink()

    def _replace(self, expected: bytes, wanted: bytes) -> None:
        """Swap, then look at what came out. If the agent got in first, merge and go again."""
        for rounds_left in reversed(range(_MERGE_ROUNDS)):
            system.swap_in(self.new, self.target, self.displaced)
            found = self._read_displaced()
            if found == expected:
                return
            merged = self.merge(expected, wanted, found)
            if not merged.clean or not rounds_left:
                self.rescue(self.edit.path, found)
            if rounds_left:
                expected, wanted = wanted, merged.data
                system.stage(self.new, wanted, self.target, None)

    def _read_displaced(self) -> bytes:
        try:
            return system.read_settled(self.displaced) or b""
        except system.BusyError as error:
            # Its writer is still at work. Give it its file back.
            if self.target.exists():
                system.swap_in(self.displaced, self.target, self.new)
            raise system.BusyError(self.edit.path) from error
