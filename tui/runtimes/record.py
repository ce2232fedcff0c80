"""What a reading looked at: whether any of it has changed, and where a change would show."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from ..model.progress import paced
from .disk import Disk
from .files import File, Signature, UnreadableError, is_folder
from .listed import Listed

Work = Callable[[File], object]
#: The folders that hold what was found, those that hold a fact, and the rest that may matter.
Placed = tuple[set[str], set[str], set[str]]
_LONG = 500


class Suspects(frozenset[Path]):
    """The paths of some events, made ready once to be put to many records."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(map(str, self))

    @cached_property
    def with_folders(self) -> frozenset[str]:
        return self.names.union(map(os.path.dirname, self.names))


class _Index:
    """A record's paths by name, so that an event costs the same however many there are."""

    def __init__(self, paths: Iterable[Path], links: Iterable[Path]) -> None:
        self.paths = {str(path): path for path in paths}
        self.targets = [(os.path.realpath(link), link) for link in links]
        self.above: set[str] = set()
        for name in self.paths:
            while (name := name.rpartition(os.sep)[0]) and name not in self.above:
                self.above.add(name)

    def near(self, suspects: Suspects) -> list[Path]:
        near = [self.paths[name] for name in self.paths.keys() & suspects.with_folders]
        near += (link for target, link in self.targets if target in suspects.with_folders)
        # A folder that comes or goes has one event, for all that is in it.
        if starts := tuple(name + os.sep for name in self.above & suspects.names):
            near += (path for name, path in self.paths.items() if name.startswith(starts))
        return near


class Record:
    """Another thread may add to it while it is checked, so its tables are copied to be walked."""

    def __init__(self, disk: Disk, stat: Callable[[Path], Signature]) -> None:
        self.signatures: dict[Path, Signature] = {}
        self.presence: dict[Path, bool] = {}
        self.files: dict[Path, File | None] = {}
        self.listings: dict[Path, Listed] = {}
        """Only their names matter, unless the folder is `dated`."""
        self.dated: set[Path] = set()
        self.facts: dict[Path, tuple[File | None, dict[Work, object]]] = {}
        self._disk, self._stat = disk, stat
        self._indexed: tuple[int, _Index] | None = None
        self._placed: tuple[int, set[str], set[str], set[str]] | None = None

    def is_stale(self, suspects: Suspects | None) -> bool:
        return any(map(self._has_changed, self._near(suspects)))

    def bequeath(self, heir: "Record", suspects: Suspects | None) -> bool:
        """If it is stale, give `heir` the signatures that still hold, with files and listings."""
        if changed := [*filter(self._has_changed, self._near(suspects))]:
            heir.signatures |= self.signatures
            heir.files |= self.files
            heir.listings |= self.listings
            for path in changed:
                heir.signatures.pop(path, None)
        return bool(changed)

    def is_touched(self, written: Mapping[Path, File | None]) -> bool:
        """Whether making, changing or deleting these files could change what was found."""
        known = self._index().paths
        for path, file in written.items():
            listed = self.listings.get(path.parent)
            is_rewritten = file and listed and listed.names.get(path.name) is False
            if any(str(each) in known for each in (path, *(() if is_rewritten else path.parents))):
                return True
        return False

    def folders(self) -> Placed:
        if self._placed is None or self._placed[0] != len(self):
            size, holders, others = len(self), set[str](), set[str]()
            for path, sign in self.signatures.copy().items():
                name = str(path)
                name = name if is_folder(sign) else os.path.dirname(name)
                (holders if sign else others).add(name)
            holders.update(os.path.dirname(target) for target, _ in self._index().targets)
            others.update(map(os.path.dirname, self.presence.copy()))
            facts = set(map(os.path.dirname, self.facts.copy()))
            expecting = set(map(_nearest_folder, (others | facts) - holders))
            busy = facts & (holders | expecting)
            self._placed = size, holders | busy, busy, expecting
        return self._placed[1:]

    def __len__(self) -> int:
        return len(self.signatures) + len(self.presence) + len(self.facts)

    def _near(self, suspects: Suspects | None) -> Iterable[Path]:
        return paced(self._paths()) if suspects is None else self._index().near(suspects)

    def _paths(self) -> list[Path]:
        return [*self.signatures.copy(), *self.presence.copy(), *self.facts.copy()]

    def _index(self) -> _Index:
        if self._indexed is None or self._indexed[0] != len(self):
            files = (*self.files.copy().values(), *(file for file, _ in self.facts.copy().values()))
            links = [file.path for file in files if file and file.is_link]
            self._indexed = len(self), _Index(self._paths(), links)
        return self._indexed[1]

    def _has_changed(self, path: Path) -> bool:
        try:
            return (
                (path in self.signatures and self._differs(path))
                or (path in self.presence and os.path.lexists(path) != self.presence[path])
                or (path in self.facts and self._tells_otherwise(path))
            )
        except (UnreadableError, OSError):
            return True

    def _differs(self, path: Path) -> bool:
        old, now = self.signatures[path], self._stat(path)
        listed = self.listings.get(path)
        if listed and old and now and is_folder(now) and (now != old or listed.is_young):
            # A file that is saved by a rename, or a log beside it, changes no name for long.
            if old[:2] != now[:2] or (now != old and path in self.dated):
                return True
            if not (again_listed := Listed.read(path, now)).is_like(listed):
                return True
            self.signatures[path], listed.is_young = now, again_listed.is_young
            return False
        if now != old:
            return True
        # Two writes within one tick of the file system's clock can have the same signature.
        # The disk reads a file again only while it is that young.
        if (file := self.files.get(path)) is None or file.signature == old:
            return False
        again = self._disk.read(path, old)
        return again is None or again.data != file.data

    def _tells_otherwise(self, path: Path) -> bool:
        old, facts = self.facts[path]
        now = self._disk.read(path, self._stat(path))
        if now is None or old is None:
            return now is not old
        return any(now.derive(work) != fact for work, fact in facts.copy().items())


class Reach:
    """The events that can bear on some records."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._known: set[str] = set()
        self._above: set[str] = set()
        self._long: list[_Index] = []
        for index in (record._index() for record in records):
            if len(index.paths) > _LONG or index.targets:
                self._long.append(index)
            else:
                self._known.update(index.paths)
                self._above.update(index.above)

    def includes(self, suspects: Suspects) -> bool:
        return (
            not self._known.isdisjoint(suspects.with_folders)
            or not self._above.isdisjoint(suspects.names)
            or any(index.near(suspects) for index in self._long)
        )


def as_suspects(paths: Collection[Path] | None) -> Suspects | None:
    return paths if paths is None or isinstance(paths, Suspects) else Suspects(paths)


def _nearest_folder(name: str) -> str:
    while not os.path.isdir(name) and (above := os.path.dirname(name)) != name:
        name = above
    return name
