"""The client's folder for each project: its name, and the way back from it to the project."""

import os
import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ...model.paths import is_path
from ...model.patterns import lazy
from ...places import Places
from ..files import json_or_none, signature
from ..opening import start_of
from ..reading import Reading
from ..worktrees import common_git_folder, linked_git_folder
from .limits import SLUG_CHARACTERS

_CWD = lazy(rb'"cwd": ?("(?:[^"\\\n]|\\.)*+")')
_PEEKS = (2**13, 2**20)
_TRANSCRIPTS_ASKED = 5


def slug(folder: Path) -> str:
    """The client's name for a project: a dash for each UTF-16 unit that is no letter or digit."""
    name = dashed(str(folder))
    if len(name) <= SLUG_CHARACTERS:
        return name
    checksum = 0
    for (unit,) in struct.iter_unpack("<H", str(folder).encode("utf-16-le", "surrogatepass")):
        checksum = (checksum * 31 + unit) & 0xFFFFFFFF
    return f"{name[:SLUG_CHARACTERS]}-{_base36(min(checksum, 2**32 - checksum))}"


def dashed(text: str) -> str:
    return re.sub("[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", text)


def repository(places: Places, reading: Reading) -> Path:
    """The folder that names the memory. Linked worktrees share that of their repository."""
    root = places.project
    linked = linked_git_folder(root, reading)
    if not (common := linked and common_git_folder(linked, reading)):
        return root
    shared = Path(os.path.realpath(common))
    return shared.parent if shared.name == ".git" else shared


def checkouts(repository: Path, reading: Reading) -> Iterator[Path]:
    """A repository's own folder, and those of its linked worktrees."""
    yield repository
    for records in (repository / ".git/worktrees", repository / "worktrees"):
        for record in reading.folders(records) if reading.exists(records) else ():
            if (link := reading.file(record / "gitdir")) and link.is_utf8:
                yield Path(os.path.normpath(record / link.text.strip())).parent


def transcripts_in(reading: Reading, folder: Path) -> list[Path]:
    names = reading.listing(folder).items()
    return [folder / name for name, is_dir in names if name.endswith(".jsonl") and not is_dir]


def started_in(transcript: Path) -> Path | None:
    """The first working folder that a transcript names. Only its start is read."""
    found = signature(transcript)
    if found is None or not os.path.isfile(transcript):
        return None
    return _started_in(transcript, found[1], min(found[2], _PEEKS[-1]))


def start_folders(reading: Reading, folder: Path) -> Iterator[Path]:
    """Existing folders that may have given one of `projects/` its name, the surest first."""
    transcripts = transcripts_in(reading, folder)
    newest = sorted(transcripts, key=lambda path: (signature(path) or (0,) * 4)[3], reverse=True)
    for start in map(started_in, newest[:_TRANSCRIPTS_ASKED]):
        if start and os.path.isdir(start):
            yield start
    root = Path(folder.anchor)
    yield from (match for match in _matches(root, folder.name) if slug(match) == folder.name)


def _matches(folder: Path, name: str) -> Iterator[Path]:
    """Follow a slug down from the root, listing only the folders on its way."""
    try:
        with os.scandir(folder) as children:
            inside = sorted(c.path for c in children if c.is_dir(follow_symlinks=False))
    except OSError:
        return
    for child in inside:
        start = dashed(child)[:SLUG_CHARACTERS]
        if f"{name}-".startswith(f"{start}-"):
            yield Path(child)
            yield from _matches(Path(child), name) if len(start) < SLUG_CHARACTERS else ()


@lru_cache(maxsize=4096)
def _started_in(transcript: Path, inode: int, size: int) -> Path | None:
    """The inode and the size only tell the cache when to look again."""
    for length in _PEEKS:
        if found := _CWD.search(start_of(transcript, length) or b""):
            return as_folder(json_or_none(found[1].decode("utf-8", "replace")))
    return None


def as_folder(value: object) -> Path | None:
    """A path from one of the client's records, if the system could hold such a path."""
    return (
        Path(value) if isinstance(value, str) and is_path(value) and os.path.isabs(value) else None
    )


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]
