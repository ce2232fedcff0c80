"""One look at the disk. It remembers what it looked at, which is what needs watching."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TypeVar, cast

from ..model.problem import Problem, ProblemKind
from .ceilings import FOLDER_DEPTH, FOLDERS
from .disk import Disk
from .files import File, Signature, UnreadableError, is_folder, signature
from .key_files import is_key_file, note_keys
from .logs import Digest
from .opening import check_missing

T = TypeVar("T")

#: Each name in a folder, sorted, and whether it is a folder.
Listing = Mapping[str, bool]


class Reading:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._signatures: dict[Path, Signature] = {}
        self._presence: dict[Path, bool] = {}
        self._files: dict[tuple[Path, bool], File | None] = {}
        self._digests: dict[tuple[Path, object], object] = {}
        self._listings: dict[Path, Listing] = {}
        self._problems: dict[Problem, None] = {}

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
        if (path, tail) not in self._files:
            try:
                self._files[path, tail] = self._disk.read(path, self._signature(path), tail)
            except UnreadableError as error:
                self.skip(path, error)
                self._files[path, tail] = None
            if file := self._files[path, tail]:
                file.derive(note_keys)
        return self._files[path, tail]

    def holds_keys(self, path: Path) -> bool:
        """Whether it is a runtime's settings file, or a link to one."""
        return (file := self.file(path)) is not None and file.derive(is_key_file)

    def follow(self, path: Path, digest: type[Digest[T]]) -> T:
        """The digest of a log that only grows. A missing or unreadable one counts as empty."""
        if (path, digest) not in self._digests:
            try:
                result = self._disk.logs.follow(path, self._signature(path), digest)
            except UnreadableError as error:
                self.skip(path, error)
                result = digest().result()
            self._digests[path, digest] = result
        return cast(T, self._digests[path, digest])

    def listing(self, folder: Path) -> Listing:
        if folder not in self._listings:
            names: dict[str, bool] = {}
            try:
                if is_folder(found := self._signature(folder)):
                    with os.scandir(folder) as children:
                        names = dict(sorted((child.name, _is_dir(child)) for child in children))
                elif found is None:
                    check_missing(folder)
            except UnreadableError as error:
                self.skip(folder, error)
            except OSError as error:
                self.skip(folder, error.strerror)
            self._listings[folder] = names
        return self._listings[folder]

    def exists(self, path: Path) -> bool:
        """Unlike `file`, this does not make the reading depend on what is inside."""
        if path not in self._presence:
            self._presence[path] = os.path.lexists(path)
        return self._presence[path]

    def modified(self, path: Path) -> int:
        found = self._signature(path)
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
        signatures, presence = self._signatures.copy(), self._presence.copy()
        if suspects is not None:
            near = self._near(suspects, [*signatures, *presence])
            signatures = {path: signatures[path] for path in near if path in signatures}
            presence = {path: presence[path] for path in near if path in presence}
        return any(self._has_changed(path, old) for path, old in signatures.items()) or any(
            os.path.lexists(path) != old for path, old in presence.items()
        )

    def watched_folders(self) -> set[Path]:
        """The folders in which what was found can change. A rescan covers what was missing."""
        found = {path: sign for path, sign in self._signatures.copy().items() if sign}
        holders = {path if is_folder(sign) else path.parent for path, sign in found.items()}
        return holders | {target.parent for target in self._links().values()}

    def _near(self, suspects: Collection[Path], known: list[Path]) -> set[Path]:
        near = {*suspects, *(path.parent for path in suspects)}
        near.update(link for link, target in self._links().items() if target in near)
        # A folder that comes or goes has one event, for all that is in it.
        others = (path for path in suspects if not self._files.get((path, False)))
        if starts := tuple(f"{path}{os.sep}" for path in others):
            near.update(path for path in known if str(path).startswith(starts))
        return near

    def _has_changed(self, path: Path, old: Signature) -> bool:
        if signature(path) != old:
            return True
        # Two writes within one tick of the file system's clock can have the same signature.
        # The disk reads a file again only while it is that young.
        if (file := self._files.get((path, False))) is None:
            return False
        try:
            now = self._disk.read(path, old, False)
        except UnreadableError:
            return True
        return now is None or now.data != file.data

    def _links(self) -> dict[Path, Path]:
        files = self._files.copy().values()
        return {f.path: Path(os.path.realpath(f.path)) for f in files if f and f.is_link}

    def _signature(self, path: Path) -> Signature:
        if path not in self._signatures:
            self._signatures[path] = signature(path)
        return self._signatures[path]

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


def _is_dir(child: os.DirEntry[str]) -> bool:
    try:
        return child.is_dir()
    except OSError:
        return False
