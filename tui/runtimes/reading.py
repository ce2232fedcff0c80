"""One look at the disk. It remembers what it looked at, which is what needs watching."""

import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.problem import Problem, ProblemKind
from .ceilings import FOLDER_DEPTH, FOLDERS
from .disk import Disk
from .files import File, Signature, UnreadableError, is_folder, signature
from .key_files import is_key_file, note_keys
from .logs import Bookmark, Digest
from .opening import check_missing
from .record import Listing as Listing
from .record import Record, as_suspects, list_folder

T = TypeVar("T")


class Reading:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._record = Record(disk, signature)
        self._tails: dict[Path, File | None] = {}
        self._logs: dict[tuple[Path, type[Digest[Any]]], Bookmark] = {}
        self._parts: dict[Hashable, tuple[Reading, object]] = {}
        self._heirlooms: dict[Hashable, tuple[Reading, object]] = {}
        self._problems: dict[Problem, None] = {}

    def next(self, suspects: Collection[Path] | None) -> "Reading":
        """A new look, which takes over those parts of this one that have not changed."""
        reading = Reading(self._disk)
        parts = self._parts.items()
        reading._heirlooms = {key: part for key, part in parts if not part[0].is_stale(suspects)}
        return reading

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(self._problems)

    def note(self, problem: Problem) -> None:
        self._problems[problem] = None

    def report(self, path: Path, message: str) -> None:
        """A problem that `check` lets pass."""
        self.note(Problem(path, message))

    def unloadable(self, path: Path, message: str, remedy: str = "", line: int = 1) -> None:
        self.note(Problem(path, message, kind=ProblemKind.UNLOADABLE, line=line, remedy=remedy))

    def skip(self, path: Path, cause: object) -> None:
        self.note(Problem(path, f"skipped: {cause}", kind=ProblemKind.SKIPPED))

    def file(self, path: Path, *, tail: bool = False) -> File | None:
        """None if it is missing, or can't be read; the latter is reported as a problem."""
        files = self._tails if tail else self._record.files
        if path in files:
            return files[path]
        for part, _ in () if tail else [*self._parts.values()]:
            if file := part._record.files.get(path):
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

    def part(self, key: Hashable, make: Callable[["Reading"], T]) -> T:
        """What `make` finds by a reading of its own. It is made again only once that is stale.

        `key` holds all else that it depends on.
        """
        if key not in self._parts:
            known = self._heirlooms.get(key)
            self._parts[key] = known or (own := Reading(self._disk), make(own))
        part, value = self._parts[key]
        self._problems |= part._problems
        return cast(T, value)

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
        listings = self._record.listings
        if folder not in listings:
            for part, _ in [*self._parts.values()]:
                if folder in part._record.listings:
                    return part.listing(folder)
            listed: tuple[Listing, frozenset[str]] = {}, frozenset()
            try:
                if is_folder(found := self._signature(folder)):
                    listed = list_folder(folder)
                elif found is None:
                    check_missing(folder)
            except UnreadableError as error:
                self.skip(folder, error)
            except OSError as error:
                self.skip(folder, error.strerror)
            listings[folder] = listed
        return listings[folder][0]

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
        names = self.listing(folder).items()
        return [folder / name for name, is_dir in names if is_dir and not name.startswith(".")]

    def markdown(self, folder: Path, *, deep: bool = False) -> list[Path]:
        """The visible Markdown files of a folder, and with `deep` of those below it."""
        return [
            parent / name
            for parent in (self._walk(folder, set(), 0) if deep else [folder])
            for name, is_dir in self.listing(parent).items()
            if not is_dir and name.lower().endswith(".md") and not name.startswith(".")
        ]

    def may_enter(self, folder: Path, entered: set[str], depth: int) -> bool:
        """Guards a walk that follows links against loops, and endless depth or breadth."""
        real = os.path.realpath(folder)
        if real in entered:
            self.report(folder, "skipped: a link to a folder that was already read")
        elif depth > FOLDER_DEPTH:
            self.skip(folder, f"more than {FOLDER_DEPTH} folders deep")
        else:
            entered.add(real)
            if len(entered) == FOLDERS + 1:
                message = f"skipped, with the rest: more than {FOLDERS:,} folders"
                self.note(Problem(folder, message, kind=ProblemKind.SKIPPED))
            return len(entered) <= FOLDERS
        return False

    def is_stale(self, suspects: Collection[Path] | None = None) -> bool:
        """Whether anything looked at has changed since. `suspects` narrows the check."""
        suspects = as_suspects(suspects)
        return any(record.is_stale(suspects) for record in self.records)

    @property
    def records(self) -> list[Record]:
        return [self._record, *(part._record for part, _ in [*self._parts.values()])]

    def watched_folders(self) -> set[Path]:
        """The folders in which what was found can change."""
        return {Path(name) for record in self.records for name in record.folders()[0]}

    def _signature(self, path: Path) -> Signature:
        signatures = self._record.signatures
        if path not in signatures:
            for part, _ in [*self._parts.values()]:
                if (found := part._record.signatures.get(path)) and not is_folder(found):
                    return found
            signatures[path] = signature(path)
        return signatures[path]

    def _walk(self, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
        if self.may_enter(folder, entered, depth):
            yield folder
            for child in self.folders(folder):
                yield from self._walk(child, entered, depth + 1)


class Overlay(Reading):
    """The disk as it would be after some writes. None stands for a deleted file."""

    def __init__(self, base: Reading) -> None:
        super().__init__(base._disk)
        self._base = base
        self.written: dict[Path, File | None] = {}

    def write(self, path: Path, data: bytes | None) -> None:
        self.written[path] = None if data is None else File(path, data)

    def file(self, path: Path, *, tail: bool = False) -> File | None:
        return self.written[path] if path in self.written else self._base.file(path, tail=tail)

    def fact(self, path: Path, work: Callable[[File], T]) -> T | None:
        if path not in self.written:
            return self._base.fact(path, work)
        return file.derive(work) if (file := self.written[path]) else None

    def part(self, key: Hashable, make: Callable[[Reading], T]) -> T:
        part = self._base._parts.get(key)
        if part is None or part[0]._record.is_touched(self.written):
            return make(self)
        self._parts[key] = part
        return super().part(key, make)

    def listing(self, folder: Path) -> Listing:
        names = dict(self._base.listing(folder))
        depth = len(folder.parts)
        for path, file in self.written.items():
            if len(path.parts) > depth and path.parts[:depth] == folder.parts:
                name, is_dir = path.parts[depth], len(path.parts) > depth + 1
                if file is not None:
                    names[name] = is_dir
                elif not is_dir:
                    names.pop(name, None)
        return dict(sorted(names.items()))

    def exists(self, path: Path) -> bool:
        if path in self.written:
            return self.written[path] is not None
        below = (new for new, file in self.written.items() if file and new.is_relative_to(path))
        return self._base.exists(path) or any(below)

    def modified(self, path: Path) -> int:
        return self._base.modified(path)

    def size(self, path: Path) -> int:
        return self._base.size(path)

    def follow(self, path: Path, digest: type[Digest[T]]) -> T:
        return self._base.follow(path, digest)
