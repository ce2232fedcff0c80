"""Instruction files in other folders of the project, which a session started there would cut."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ...model.quick import dataclass
from ..opening import start_of
from ..reading import Reading
from . import chain
from .home import Home

_DEPTH, _FOLDERS_PER_LEVEL = 3, 200
_INDEX_BYTES = 32 * 2**20
_MOST_FOLDERS = 500
_NOT_THE_PROJECTS = ("node_modules", "target", "vendor", "__pycache__")


@dataclass(frozen=True)
class Branch:
    """A folder with instructions of its own, off the way from the root to the start folder."""

    down: tuple[Path, ...]
    """From the root to it."""
    candidates: tuple[Path, ...]
    """Every file on the way that could load."""


def branches(home: Home) -> list[Branch]:
    """Those that git tracks, at any depth, and any other near the root. The list is not watched."""
    root, names = home.chain[0], home.names
    folders = {*islice(_tracked(root, names), _MOST_FOLDERS), *_near(root, names)}
    found = []
    for folder in sorted(folders.difference(home.chain))[:_MOST_FOLDERS]:
        down = (folder, *folder.parents)[len(folder.parts) - len(root.parts) :: -1]
        found.append(Branch(down, tuple(up / name for up in down for name in names)))
    return found


def overflows(reading: Reading, home: Home, found: Sequence[Branch]) -> Iterator[chain.Link]:
    """Sizes pick out the few that are worth reading."""
    budget, markers = home.settings.chain_bytes, home.settings.root_markers
    for down in (b.down for b in found if sum(map(reading.size, b.candidates)) > budget):
        if any(reading.exists(up / marker) for up in down[1:] for marker in markers):
            continue  # It is in a project of its own.
        paths = [path for up in down for path in chain.present(reading, up, home.names)[:1]]
        links = chain.links(reading, paths, budget)
        yield from (link for link in links if link.path.parent == down[-1] and link.lost)


def _tracked(root: Path, names: Sequence[str]) -> Iterator[Path]:
    """In git's index each path ends in a NUL, and follows two bytes that give its length."""
    index = start_of(root / ".git" / "index", _INDEX_BYTES) or b""
    endings = b"|".join(re.escape(os.fsencode(name)) for name in names)
    for found in re.finditer(b"/(?:%s)\0" % endings, index):
        end = found.end() - 1
        for length in range(len(found[0]), min(end - 2, 1000)):
            if int.from_bytes(index[end - length - 2 : end - length]) & 0xFFF == length:
                name = os.fsdecode(index[end - length : end])
                if "\0" not in name and not {"", ".."}.intersection(name.split("/")):
                    yield (root / name).parent
                break


def _near(root: Path, names: Sequence[str]) -> Iterator[Path]:
    level = [str(root)]
    for _ in range(_DEPTH):
        level = list(islice((c for f in level for c in _subfolders(f)), _FOLDERS_PER_LEVEL))
        yield from (Path(f) for f in level if any(os.path.isfile(f"{f}/{n}") for n in names))


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as children:
            names = [c.name for c in islice(children, 2000) if c.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    own = (name for name in sorted(names) if name[0] != "." and name not in _NOT_THE_PROJECTS)
    return [os.path.join(folder, name) for name in own]
