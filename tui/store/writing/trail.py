"""The temporary files beside one target. Their names tell a later start how far a change got.

Each swap is a numbered step, and nothing that came out is removed until the history has it.
"""

import contextlib
import itertools
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from . import system

TEMPORARY_PREFIX = ".sevenfold-"
_NAME = re.compile(r"(\d+)\.(in|back|return)\.([a-z]+)(\d+)\.tmp")


class Way(StrEnum):
    IN = "in"
    BACK = "back"
    RETURN = "return"
    """Back, by giving the file that came out its place again."""


class Kind(StrEnum):
    PART = "part"
    """Ours, and still being written."""
    NEW = "new"
    """Ready to go in. Its number is its inode's, since an exchange leaves the names as they are."""
    OLD = "old"
    """What came out."""
    NONE = "none"
    """An empty file that stands for what came out, when the target is a new file."""
    GAP = "gap"
    """Made by someone else in the instant with no file."""
    SPARE = "spare"
    """Of no further use, but it may hold an agent's text."""


@dataclass(frozen=True, order=True)
class Temporary:
    stem: Path
    step: int
    way: Way
    kind: Kind
    number: int = 0

    @property
    def path(self) -> Path:
        return Path(f"{self.stem}{self.step}.{self.way}.{self.kind}{self.number}.tmp")

    def named(self, kind: Kind, number: int = 0) -> "Temporary":
        return replace(self, kind=kind, number=number)

    def moved_to(self, other: "Temporary") -> "Temporary":
        system.move(self.path, other.path)
        return other


class Trail:
    def __init__(self, target: Path, tag: str) -> None:
        self.target = target
        self.stem = target.with_name(f"{TEMPORARY_PREFIX}{tag}.")

    def files(self, *kinds: Kind) -> list[Temporary]:
        """Oldest first. Without `kinds`, all of them."""
        try:
            names = os.listdir(self.target.parent)
        except (FileNotFoundError, NotADirectoryError):
            return []
        prefix = self.stem.name
        matches = (_NAME.fullmatch(n, len(prefix)) for n in names if n.startswith(prefix))
        found = (
            Temporary(self.stem, int(m[1]), Way(m[2]), Kind(m[3]), int(m[4])) for m in matches if m
        )
        return sorted(file for file in found if not kinds or file.kind in kinds)

    def in_force(self) -> list[Temporary]:
        """What came out as the edit went in. Empty if it is not in, or has been taken back."""
        steps = reversed(self.files(Kind.OLD, Kind.NONE))
        return list(itertools.takewhile(lambda file: file.way is Way.IN, steps))[::-1]

    def next(self, way: Way, kind: Kind) -> Temporary:
        step = max((file.step + 1 for file in self.files()), default=0)
        return Temporary(self.stem, step, way, kind)

    def stage(self, way: Way, data: bytes, mode: int | None = None) -> Temporary:
        part = self.next(way, Kind.PART)
        system.stage(part.path, data, self.target, mode)
        return _ready(part, way)

    def stage_link(self, text: str) -> Temporary:
        part = self.next(Way.IN, Kind.PART)
        part.path.symlink_to(text)
        return _ready(part, Way.IN)

    def swap(self, new: Temporary) -> list[Temporary]:
        """Returns what came out."""
        old, gaps = new.named(Kind.OLD), []
        try:
            system.swap_in(new.path, self.target, old.path)
        except FileExistsError:
            gaps = self._fill(new)
        # Claude Code silently overwrites a file whose mtime is older than its last read.
        with contextlib.suppress(OSError):
            os.utime(self.target)
        return [old, *gaps]

    def give_back(self, old: Temporary) -> list[Temporary]:
        """It needs no free space, and a writer that holds the file goes on into the target."""
        return self.swap(_ready(old, Way.RETURN))

    def create(self, new: Temporary) -> None:
        new.named(Kind.NONE).path.touch()
        system.create(new.path, self.target)

    def take_out(self, way: Way) -> Temporary:
        old = self.next(way, Kind.OLD)
        system.move(self.target, old.path)
        return old

    def mend(self, is_fragment: Callable[[bytes], bool]) -> None:
        """Leave a step that was cut short either made or not begun."""
        for part in self.files(Kind.PART):
            system.remove(part.path)
        for new in self.files(Kind.NEW):
            old, none = new.named(Kind.OLD), new.named(Kind.NONE)
            if system.is_same(new.path, self.target):
                system.remove(new.path)
            elif os.path.lexists(old.path):
                found = system.read_settled(self.target)
                if found is None or is_fragment(found):
                    self._fill(new)
                else:
                    new.moved_to(new.named(Kind.SPARE))
            elif new.path.lstat().st_ino != new.number:
                new.moved_to(old)
            elif new.way is Way.RETURN:
                new.moved_to(replace(old, way=Way.IN))
            else:
                system.remove(none.path)
                system.remove(new.path)

    def _fill(self, new: Temporary) -> list[Temporary]:
        """Put `new` in the empty place, setting aside whatever turns up there first."""
        gaps: list[Temporary] = []
        while True:
            try:
                system.create(new.path, self.target)
            except FileExistsError:
                gaps.append(new.named(Kind.GAP, len(self.files(Kind.GAP))))
                system.move(self.target, gaps[-1].path)
            else:
                return gaps


def _ready(file: Temporary, way: Way) -> Temporary:
    return file.moved_to(replace(file, way=way, kind=Kind.NEW, number=file.path.lstat().st_ino))
