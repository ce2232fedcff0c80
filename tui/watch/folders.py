"""The folders behind one set of watches, and the signs that those watches have gone deaf."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache

#: A folder's device and inode, and when a name in it last came or went.
Mark = tuple[tuple[int, int], int]
_UNDECODED = re.compile("[\ud800-\udfff]")


class Folders:
    """There may be thousands, so each is a plain string."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._marks = {folder: _mark(folder) for folder in wanted}
        self._names: dict[str, list[str]] = defaultdict(list)
        """What each real folder is called. The system keeps one watch for all of its names."""
        self.are_all_watched = True
        real_parent = cache(os.path.realpath)
        for folder, mark in self._marks.items():
            real = _real(folder, real_parent) if mark else ""
            # One folder that can't be watched would cost all the others their events.
            if real and not _UNDECODED.search(real) and os.access(real, os.R_OK):
                self._names[real].append(folder)
            else:
                self.are_all_watched = False
        self.audible: set[str] = set()
        """Those that have had an event."""
        self._first: dict[str, Mark | None] | None = None
        self._doubted: set[str] = set()
        self.silent: set[str] = set()
        """Those that have changed, and never had an event."""

    def real(self, busy: Collection[str]) -> tuple[list[str], list[str]]:
        """Those to watch: the ones with a name that is not among the `busy`, and the rest."""
        found: tuple[list[str], list[str]] = [], []
        for real, names in self._names.items():
            found[all(name in busy for name in names)].append(real)
        return found

    def one_on_each_device(self) -> list[str]:
        return [*{mark[0][0]: folder for folder, mark in self._marks.items() if mark}.values()]

    def heard(self, events: Iterable[str]) -> set[str]:
        """The paths of some events, under each name that they are known by."""
        paths: set[str] = set()
        for path in events:
            parent, name = os.path.split(path)
            holders, itself = self._names.get(parent, []), self._names.get(path, [])
            paths.update(itself, [os.path.join(holder, name) for holder in holders])
            self.audible.update(holders, itself)
        return paths

    def includes(self, paths: Iterable[str]) -> bool:
        return not self._marks.keys().isdisjoint(paths)

    def are_in_place(self, busy: frozenset[str]) -> bool:
        """False once a name leads to another folder, which a watch does not notice."""
        now = {folder: _mark(folder) for folder in self._marks}
        if self._first is None:
            self._first = now
        unheard = {name for names in self._names.values() for name in names} - self.audible
        # A busy folder's events are kept waiting, so its silence says nothing.
        changed = {folder for folder in unheard - busy if now[folder] != self._first[folder]}
        # An event may be on its way, so a folder has until the next look.
        self.silent, self._doubted = changed & self._doubted, changed
        return all(
            (old and old[0]) == ((new := now[f]) and new[0]) for f, old in self._marks.items()
        )


def _real(folder: str, real_parent: Callable[[str], str]) -> str:
    parent, name = os.path.split(folder)
    if name in ("", os.pardir) or os.name == "nt" or os.path.islink(folder):
        return os.path.realpath(folder)
    return os.path.join(real_parent(parent), name)


def _mark(folder: str) -> Mark | None:
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return None
    is_folder = stat.S_ISDIR(status.st_mode)
    return ((status.st_dev, status.st_ino), status.st_mtime_ns) if is_folder else None
