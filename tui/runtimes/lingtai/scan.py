"""The kernel's walk through a folder of skills or knowledge, and what that walk passes over."""

import os
from collections.abc import Iterator
from dataclasses import field
from pathlib import Path
from typing import NamedTuple

from ...model.quick import dataclass
from ..ceilings import FOLDER_DEPTH
from ..reading import Reading

#: The kernel follows links with no guard, so a few of them can make a walk of any length.
_MOST_LINKED_FOLDERS = 2_000
_NESTED_DEPTH = 3


class Found(NamedTuple):
    path: Path
    folder: Path
    is_linked: bool = False
    """Reached through a link, so it may be the same file as another."""
    is_echo: bool = False
    """Reached through a link that loops."""


@dataclass
class Scan:
    found: list[Found] = field(default_factory=list)
    strays: list[tuple[Path, str]] = field(default_factory=list)
    """What can't be an entry, with the cause."""


class _Step(NamedTuple):
    folder: Path
    is_link: bool
    real_parents: tuple[str, ...]
    is_linked: bool = False
    is_echo: bool = False


def scan(reading: Reading, root: Path, marker: str, has_groups: bool = True) -> Scan:
    """The marker file of each entry, in the kernel's order."""
    result, linked = Scan(strays=list(_loose_notes(reading, root, marker))), 0
    top = (os.path.realpath(root),)
    waiting = [_Step(*child, top) for child in reversed(_children(reading, root))]
    while waiting:
        step = waiting.pop()
        folder, is_link = step.folder, step.is_link
        is_linked = step.is_linked or is_link
        if is_linked and (linked := linked + 1) > _MOST_LINKED_FOLDERS:
            reading.skip(root, f"links lead to over {_MOST_LINKED_FOLDERS:,} folders")
            continue
        listed = reading.listed(folder)
        names = listed.names
        if names.get(marker) is False:
            result.found.append(Found(listed.child(marker), folder, is_linked, step.is_echo))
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
                _Step(*child, (*step.real_parents, real), is_linked, step.is_echo or loops)
                for child in reversed(_children(reading, folder))
            )
    return result


def nested(reading: Reading, folder: Path, marker: str, depth: int = 1) -> Iterator[Path]:
    """The entries below an entry. The kernel stops at the upper one, by design."""
    for child, is_link in _children(reading, folder):
        if not is_link:
            if reading.listing(child).get(marker) is False:
                yield child / marker
            if depth < _NESTED_DEPTH:
                yield from nested(reading, child, marker, depth + 1)


def _children(reading: Reading, folder: Path) -> list[tuple[Path, bool]]:
    """Its folders, and whether each is a link."""
    listed = reading.listed(folder)
    if not (links := listed.links) and not any(listed.names.values()):
        return []
    return [(child, bool(links) and child.name in links) for child in listed.folders()]


def _loose_notes(reading: Reading, root: Path, marker: str) -> Iterator[tuple[Path, str]]:
    for path in reading.markdown(root):
        if not path.name.upper().startswith("README"):
            yield path, f"hidden from the agent: an entry must be a folder that holds a {marker}"


def _corruption(files: list[str], marker: str, folders: list[Path]) -> str:
    if misspelt := next((name for name in files if name.lower() == marker.lower()), None):
        return f"hidden from the agent: {misspelt} must be named {marker}"
    below = ", so all below it is skipped too" if folders else ""
    return f"hidden from the agent: it has files but no {marker}{below}"
