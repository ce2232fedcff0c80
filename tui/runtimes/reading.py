"""One look at the disk. It remembers what it looked at, which is what needs watching."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.progress import paced, reported
from .disk import Disk
from .files import File, Signature, UnreadableError, is_folder, signature
from .key_files import is_key_file, note_keys
from .listed import Listed
from .listed import Listing as Listing
from .logs import Bookmark, Digest
from .opening import check_missing
from .problem_list import ProblemList
from .record import Reach, Record, as_suspects

T = TypeVar("T")


class Reading(ProblemList):
    def __init__(self, disk: Disk) -> None:
        super().__init__()
        self._disk = disk
        self._record = Record(disk, signature)
        self._tails: dict[Path, File | None] = {}
        self._logs: dict[tuple[Path, type[Digest[Any]]], Bookmark] = {}
        self._parts: dict[Hashable, _Part] = {}
        self._heirlooms: dict[Hashable, _Part] = {}
        self._trusted: Record | None = None
        self._reach: tuple[object, Reach] = None, Reach(())

    def next(self, suspects: Collection[Path] | None) -> "Reading":
        """A new look, which takes over from this one's parts all that has not changed."""
        reading, doubts = Reading(self._disk), as_suspects(suspects)
        reading._trusted = trusted = Record(self._disk, signature)
        parts = [*self._parts.items()]
        reading._heirlooms = {k: p for k, p in parts if not p._record.bequeath(trusted, doubts)}
        return reading

    def stand_alone(self) -> None:
        """Let go of what it has not taken over."""
        self._heirlooms, self._trusted = {}, None

    def file(self, path: Path, *, tail: bool = False) -> File | None:
        """None if it is missing, or can't be read; the latter is reported as a problem."""
        files = self._tails if tail else self._record.files
        if path in files:
            return files[path]
        for part in () if tail else [*self._parts.values()]:
            if file := part._record.files.get(path):
                return file
        file = None if tail or self._trusted is None else self._trusted.files.get(path)
        if file and self._inherits(path):
            files[path] = file
            return file
        try:
            file = self._disk.read(path, self._signature(path), tail)
        except UnreadableError as error:
            self.skip(path, error)
            file = None
        if file:
            file.derive(note_keys)
        files[path] = file
        return file

    def fact(self, path: Path, work: Callable[[File], T]) -> T | None:
        """What `work` makes of a file that is rewritten all the time. No other change counts."""
        if path not in self._record.facts:
            try:
                self._record.facts[path] = self._disk.read(path, signature(path)), {}
            except UnreadableError:
                return file.derive(work) if (file := self.file(path)) else None
        file, facts = self._record.facts[path]
        return cast(T, facts.setdefault(work, file.derive(work))) if file else None

    def part(self, key: Hashable, make: Callable[["Reading"], T], *, shared: bool = False) -> T:
        """What `make` finds by a reading of its own. It is made again only once that is stale.

        `key` holds all else that it depends on. A `shared` one serves other agents' readings too.
        """
        if (part := self._parts.get(key) or self._heirlooms.get(key)) is None:
            known = self._disk.shared.get(key) if shared else None
            if isinstance(known, _Part) and not known.is_stale():
                part = known
            else:
                part = _Part(self._disk, make, self._trusted)
                if shared:
                    self._disk.shared[key] = part
        self._parts[key] = part
        self._problems |= part._problems
        return cast(T, part.value)

    def holds_keys(self, path: Path) -> bool:
        """Whether it is a runtime's settings file, or a link to one."""
        return (file := self.file(path)) is not None and file.derive(is_key_file)

    def follow(self, path: Path, digest: type[Digest[T]]) -> T:
        """The digest of a log that only grows. A missing or unreadable one counts as empty."""
        if (path, digest) not in self._logs:
            spent = sum(mark.first_read for mark in [*self._logs.values()])
            try:
                mark = self._disk.logs.follow(path, self._signature(path), digest, spent)
            except UnreadableError as error:
                self.skip(path, error)
                mark = Bookmark.empty(digest)
            self._logs[path, digest] = mark
        return cast(T, self._logs[path, digest].result)

    @property
    def unread_bytes(self) -> int:
        """How much of its logs it only glanced at."""
        tails = (file.unread for file in [*self._tails.values()] if file)
        return sum(tails) + sum(mark.unread for mark in [*self._logs.values()])

    def study(self) -> list[Bookmark]:
        """Read those logs in full, for any reading that starts while the result is held."""
        self._disk.studied.update(path for path, f in [*self._tails.items()] if f and f.unread)
        marks = []
        for (path, digest), mark in [*self._logs.items()]:
            with suppress(UnreadableError, FileNotFoundError):
                marks.append(self._disk.logs.study(path, digest) if mark.unread else mark)
        return marks

    def listing(self, folder: Path) -> Listing:
        return self.listed(folder).names

    def listed(self, folder: Path) -> Listed:
        if listed := self._record.listings.get(folder):
            return listed
        for part in [*self._parts.values()]:
            if listed := part._record.listings.get(folder):
                return listed
        older = None if self._trusted is None else self._trusted.listings.get(folder)
        listed = older if older and older.names and self._inherits(folder) else self._list(folder)
        if older and older is not listed:
            listed.succeed(older)
        self._record.listings[folder] = listed
        return listed

    def exists(self, path: Path) -> bool:
        """Unlike `file`, this does not make the reading depend on what is inside."""
        if path not in self._record.presence:
            self._record.presence[path] = os.path.lexists(path)
        return self._record.presence[path]

    def modified(self, path: Path) -> int:
        found = self._signature(path)
        if is_folder(found):
            self._record.dated.add(path)
        return found[3] if found else 0

    def size(self, path: Path) -> int:
        found = self._signature(path)
        return found[2] if found else 0

    def folders(self, folder: Path) -> list[Path]:
        return self.listed(folder).folders()

    def markdown(self, folder: Path, *, deep: bool = False) -> list[Path]:
        """The visible Markdown files of a folder, and with `deep` of those below it."""
        parents = self._walk(folder, set(), 0) if deep else [folder]
        return [path for parent in parents for path in self.listed(parent).markdown()]

    def each(self, what: str, items: Collection[T]) -> Iterable[T]:
        """The items, reported as progress."""
        return reported(what, items)

    def is_stale(self, suspects: Collection[Path] | None = None) -> bool:
        """Whether anything looked at has changed since. `suspects` narrows the check."""
        if suspects is not None and not suspects:
            return False
        if (doubts := as_suspects(suspects)) is not None:
            # Of 200 agents, 199 are done with here.
            if self._reach[0] != (size := (len(self._record), len(self._parts))):
                self._reach = size, Reach(self.records)
            if not self._reach[1].includes(doubts):
                return False
        return any(record.is_stale(doubts) for record in self.records)

    @property
    def records(self) -> list[Record]:
        return [self._record, *(part._record for part in [*self._parts.values()])]

    def watched_folders(self) -> set[Path]:
        """The folders in which what was found can change."""
        return {Path(name) for record in self.records for name in record.folders()[0]}

    def _list(self, folder: Path) -> Listed:
        try:
            if is_folder(found := self._signature(folder)):
                return Listed.read(folder, found)
            if found is None:
                check_missing(folder)
        except UnreadableError as error:
            self.skip(folder, error)
        except OSError as error:
            self.skip(folder, error.strerror)
        return Listed(folder, {})

    def _inherits(self, path: Path) -> bool:
        """Whether the last reading's signature still holds, which this one then has too."""
        if found := self._trusted is not None and self._trusted.signatures.get(path):
            return self._record.signatures.setdefault(path, found) == found
        return False

    def _signature(self, path: Path) -> Signature:
        signatures = self._record.signatures
        if path not in signatures:
            for part in [*self._parts.values()]:
                if (found := part._record.signatures.get(path)) and not is_folder(found):
                    return found
            signatures[path] = signature(path)
        return signatures[path]

    def _walk(self, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
        if self.may_enter(folder, entered, depth):
            yield folder
            for child in self.folders(folder):
                yield from self._walk(child, entered, depth + 1)


class _Part(Reading):
    def __init__(
        self, disk: Disk, make: Callable[[Reading], object], trusted: Record | None
    ) -> None:
        super().__init__(disk)
        self._trusted = trusted
        self.value = make(self)
        self.stand_alone()


class Overlay(Reading):
    """The disk as it would be after some writes. None stands for a deleted file."""

    def __init__(self, base: Reading) -> None:
        super().__init__(base._disk)
        self._base = base
        self.written: dict[Path, File | None] = {}
        self._below: dict[Path, tuple[Path, ...]] = {}  # What was written in each folder's tree.

    def continued(self) -> "Overlay":
        """A copy to write more in. One laid over this would be slower to read with each step."""
        overlay = Overlay(self._base)
        overlay.written, overlay._below = self.written.copy(), self._below.copy()
        return overlay

    def write(self, path: Path, data: bytes | None) -> None:
        for folder in () if path in self.written else path.parents:
            self._below[folder] = (*self._below.get(folder, ()), path)
        self.written[path] = None if data is None else File(path, data)

    def file(self, path: Path, *, tail: bool = False) -> File | None:
        return self.written[path] if path in self.written else self._base.file(path, tail=tail)

    def fact(self, path: Path, work: Callable[[File], T]) -> T | None:
        if path not in self.written:
            return self._base.fact(path, work)
        return file.derive(work) if (file := self.written[path]) else None

    def part(self, key: Hashable, make: Callable[[Reading], T], *, shared: bool = False) -> T:
        part = self._base._parts.get(key)
        if part is None or part._record.is_touched(self.written):
            return make(self)
        self._parts[key] = part
        return super().part(key, make)

    def listed(self, folder: Path) -> Listed:
        base = self._base.listed(folder)
        if not (below := self._below.get(folder)):
            return base
        names, depth = dict(base.names), len(folder.parts)
        for path in below:
            name, is_dir = path.parts[depth], len(path.parts) > depth + 1
            if self.written[path] is not None:
                names[name] = is_dir
            elif not is_dir:
                names.pop(name, None)
        listed = Listed(folder, dict(sorted(names.items())), base.links)
        listed.succeed(base)
        return listed

    def exists(self, path: Path) -> bool:
        if path in self.written:
            return self.written[path] is not None
        return self._base.exists(path) or any(map(self.written.get, self._below.get(path, ())))

    def each(self, what: str, items: Collection[T]) -> Iterable[T]:
        return paced(items)  # A trial is a small step of other work.

    def modified(self, path: Path) -> int:
        return self._base.modified(path)

    def size(self, path: Path) -> int:
        return self._base.size(path)

    def follow(self, path: Path, digest: type[Digest[T]]) -> T:
        return self._base.follow(path, digest)
