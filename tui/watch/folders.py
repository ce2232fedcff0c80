"""The folders behind one set of watches, and the signs that those watches have gone deaf."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

#: A folder's device and inode, and when a name in it last came or went.
Mark = tuple[tuple[int, int], int]
_UNDECODED = re.compile("[\ud800-\udfff]")


class Folders:
    def __init__(self, wanted: Collection[Path]) -> None:
        self._marks = {folder: _mark(folder) for folder in wanted}
        self._names: dict[Path, list[Path]] = defaultdict(list)
        """What each real folder is called. The system keeps one watch for all of its names."""
        for folder, mark in self._marks.items():
            real = os.path.realpath(folder) if mark else ""
            # One folder that watchfiles can't take would cost all the others their events.
            if real and not _UNDECODED.search(real) and os.access(real, os.R_OK):
                self._names[Path(real)].append(folder)
        self.audible: set[Path] = set()
        """Those that have had an event."""
        self._first: dict[Path, Mark | None] | None = None
        self._doubted: set[Path] = set()
        self.silent: set[Path] = set()
        """Those that have changed, and never had an event."""

    @property
    def real(self) -> list[Path]:
        return list(self._names)

    def heard(self, events: Iterable[Path]) -> set[Path]:
        """The paths of some events, under each name that they are known by."""
        paths: set[Path] = set()
        for path in events:
            holders = self._names.get(path.parent, [])
            itself = self._names.get(path, [])
            paths.update(itself, (holder / path.name for holder in holders))
            self.audible.update(holders, itself)
        return paths

    def includes(self, paths: Iterable[Path]) -> bool:
        return any(path in self._marks for path in paths)

    def are_in_place(self) -> bool:
        """False once a name leads to another folder, which a watch does not notice."""
        now = {folder: _mark(folder) for folder in self._marks}
        if self._first is None:
            self._first = now
        unheard = {name for names in self._names.values() for name in names} - self.audible
        changed = {folder for folder in unheard if now[folder] != self._first[folder]}
        # An event may be on its way, so a folder has until the next look.
        self.silent, self._doubted = changed & self._doubted, changed
        return all(
            (old and old[0]) == ((new := now[f]) and new[0]) for f, old in self._marks.items()
        )


def _mark(folder: Path) -> Mark | None:
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return None
    is_folder = stat.S_ISDIR(status.st_mode)
    return ((status.st_dev, status.st_ino), status.st_mtime_ns) if is_folder else None
