"""One listing of a folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from .files import Signature, is_settled

#: Each name in a folder, sorted, and whether it is a folder.
Listing = Mapping[str, bool]
_NO_LINKS = frozenset[str]()


class Listed:
    """It keeps the paths that it gives out, which are slow to make, to hash and to compare."""

    __slots__ = ("_children", "_folder", "is_young", "links", "names")

    def __init__(self, folder: Path, names: Listing, links: frozenset[str] = _NO_LINKS) -> None:
        self.names, self.links = names, links
        self.is_young = False
        """A name could still come or go, and leave the folder's signature as it is."""
        self._folder, self._children = folder, dict[str, Path]()

    @classmethod
    def read(cls, folder: Path, found: Signature) -> "Listed":
        is_young = not is_settled(found)
        with os.scandir(folder) as scan:
            children = list(scan)
        names = dict(sorted((child.name, _is_dir(child)) for child in children))
        links = frozenset(child.name for child in children if child.is_symlink())
        listed = cls(folder, names, links or _NO_LINKS)
        listed.is_young = is_young
        return listed

    def child(self, name: str) -> Path:
        if (path := self._children.get(name)) is None:
            path = self._children[name] = self._folder / name
        return path

    def folders(self) -> list[Path]:
        return [self.child(n) for n, is_dir in self.names.items() if is_dir and n[0] != "."]

    def markdown(self) -> list[Path]:
        files = (name for name, is_dir in self.names.items() if not is_dir and name[0] != ".")
        return [self.child(name) for name in files if name.lower().endswith(".md")]

    def is_like(self, other: "Listed") -> bool:
        return self.names == other.names and self.links == other.links

    def succeed(self, older: "Listed") -> None:
        """Take over the paths of an older listing of the same folder."""
        self._children = {n: path for n, path in older._children.items() if n in self.names}


def _is_dir(child: os.DirEntry[str]) -> bool:
    try:
        return child.is_dir()
    except OSError:
        return False
