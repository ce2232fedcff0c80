"""Instruction files in other folders of the project, which a session started there would cut."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..opening import start_of
from ..reading import Reading
from . import chain
from .home import Home

_DEPTH, _FOLDERS_PER_LEVEL = 3, 200
_INDEX_BYTES = 32 * 2**20
_MOST_FOLDERS = 500
_NOT_THE_PROJECTS = ("node_modules", "target", "vendor", "__pycache__")


@dataclass(frozen=True)
class Overflow:
    path: Path
    lost: int
    size: int


def instructed_folders(root: Path, names: Sequence[str]) -> list[Path]:
    """Those that git tracks, at any depth, and any other near the root. Neither is watched."""
    found = dict.fromkeys([*islice(_tracked(root, names), _MOST_FOLDERS), *_near(root, names)])
    return sorted(found)[:_MOST_FOLDERS]


def overflows(reading: Reading, home: Home, folders: Sequence[Path]) -> Iterator[Overflow]:
    """Sizes pick out the few that are worth reading."""
    budget, root = home.settings.chain_bytes, home.chain[0]
    for folder in (folder for folder in folders if folder not in home.chain):
        down = [up for up in (folder, *folder.parents) if up.is_relative_to(root)][::-1]
        if sum(reading.size(up / name) for up in down for name in home.names) <= budget:
            continue
        if any(reading.exists(up / m) for up in down[1:] for m in home.settings.root_markers):
            continue  # It is in a project of its own.
        paths = [path for up in down for path in chain.present(reading, up, home.names)[:1]]
        for link in chain.links(reading, paths, budget):
            if link.path.parent == folder and link.lost:
                yield Overflow(link.path, link.lost, link.size)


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
