"""The kernel's walk through a folder of skills or knowledge, and what that walk passes over."""

import os
from collections.abc import Iterator
from dataclasses import field
from pathlib import Path

from ...model.quick import dataclass
from ..ceilings import FOLDER_DEPTH
from ..reading import Reading

#: The kernel follows links with no guard, so a few of them can make a walk of any length.
_MOST_LINKED_FOLDERS = 2_000
_NESTED_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    is_linked: bool = False
    """Reached through a link, so it may be the same file as another."""
    is_echo: bool = False
    """Reached through a link that loops."""


@dataclass
class Scan:
    found: list[Found] = field(default_factory=list)
    strays: list[tuple[Path, str]] = field(default_factory=list)
    """What can't be an entry, with the cause."""


@dataclass(frozen=True, slots=True)
class _Step:
    folder: Path
    real_parents: tuple[str, ...]
    is_linked: bool = False
    is_echo: bool = False


def scan(reading: Reading, root: Path, marker: str, has_groups: bool = True) -> Scan:
    """The marker file of each entry, in the kernel's order."""
    result, linked = Scan(strays=list(_loose_notes(reading, root, marker))), 0
    top = (os.path.realpath(root),)
    waiting = [_Step(child, top) for child in reversed(reading.folders(root))]
    while waiting:
        step = waiting.pop()
        folder, is_link = step.folder, os.path.islink(step.folder)
        is_linked = step.is_linked or is_link
        if is_linked and (linked := linked + 1) > _MOST_LINKED_FOLDERS:
            reading.skip(root, f"links lead to over {_MOST_LINKED_FOLDERS:,} folders")
            continue
        names = reading.listing(folder)
        if names.get(marker) is False:
            result.found.append(Found(folder / marker, is_linked, step.is_echo))
        elif files := [name for name, is_dir in names.items() if not is_dir and name[0] != "."]:
            if not step.is_echo:
                result.strays.append((folder, _corruption(files, marker, reading.folders(folder))))
        elif not has_groups:
            result.strays.append((folder, f"hidden from the agent: it has no {marker}"))
        elif len(set(step.real_parents)) > FOLDER_DEPTH:
            reading.skip(folder, f"more than {FOLDER_DEPTH} folders deep")
        else:
            inside = os.path.join(step.real_parents[-1], folder.name)
            real = os.path.realpath(folder) if is_link else inside
            loops = real in step.real_parents
            if loops and not step.is_echo:
                reading.report(folder, "a link that loops, so the kernel lists entries many times")
            waiting += (
                _Step(child, (*step.real_parents, real), is_linked, step.is_echo or loops)
                for child in reversed(reading.folders(folder))
            )
    return result


def nested(reading: Reading, marker_file: Path) -> Iterator[Path]:
    """The entries below an entry. The kernel stops at the upper one, by design."""

    def descend(folder: Path, depth: int) -> Iterator[Path]:
        for child in reading.folders(folder):
            if not os.path.islink(child):
                if reading.listing(child).get(marker_file.name) is False:
                    yield child / marker_file.name
                if depth < _NESTED_DEPTH:
                    yield from descend(child, depth + 1)

    return descend(marker_file.parent, 1)


def _loose_notes(reading: Reading, root: Path, marker: str) -> Iterator[tuple[Path, str]]:
    for path in reading.markdown(root):
        if not path.name.upper().startswith("README"):
            yield path, f"hidden from the agent: an entry must be a folder that holds a {marker}"


def _corruption(files: list[str], marker: str, folders: list[Path]) -> str:
    if misspelt := next((name for name in files if name.lower() == marker.lower()), None):
        return f"hidden from the agent: {misspelt} must be named {marker}"
    below = ", so all below it is skipped too" if folders else ""
    return f"hidden from the agent: it has files but no {marker}{below}"
