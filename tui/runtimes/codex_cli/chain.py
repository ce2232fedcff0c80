"""Which instruction files a session starts with, and how much of each its byte budget lets in."""

import errno
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...model.quick import dataclass
from ..files import File
from ..opening import start_of
from ..reading import Reading
from .home import AGENTS_NAME, OVERRIDE_NAME, Home
from .text import lossy, trim


@dataclass(frozen=True)
class Link:
    """One file of the chain."""

    path: Path
    data: bytes
    size: int
    """More than the length of `data` for a file that is too large for us to read whole."""
    kept: int
    """How many of its bytes load."""

    @property
    def sent(self) -> str:
        return lossy(self.data[: self.kept])

    @property
    def dropped(self) -> str:
        return lossy(self.data[self.kept :])

    @property
    def is_blank(self) -> bool:
        return not trim(lossy(self.data))

    @property
    def lost(self) -> int:
        """In bytes. Nothing is lost if only white space is."""
        is_unread = self.size > len(self.data)
        return self.size - self.kept if is_unread or trim(self.dropped) else 0


def global_file(reading: Reading, home: Home) -> File | None:
    """Here, unlike in a project, a blank override gives way."""
    files = (reading.file(home.folder / n) for n in (OVERRIDE_NAME, AGENTS_NAME) if home.folder)
    return next((file for file in files if file and trim(file.text)), None)


def present(reading: Reading, folder: Path, names: Sequence[str]) -> list[Path]:
    """A folder's instruction files. The first hides the rest, even if it is empty."""
    paths = (folder / name for name in names)
    paths = (path for path in paths if reading.exists(path) and not os.path.isdir(path))
    return [path for path in paths if reading.file(path) or not _is_absent(path)]


def links(reading: Reading, paths: Sequence[Path], budget: int) -> Iterator[Link]:
    """`paths` run from the root down, so the deepest file is the one that loses."""
    for path in paths:
        file = reading.file(path)
        data = file.data if file else start_of(path, budget) or b""
        kept = data[:budget] if trim(lossy(data[:budget])) else b""
        budget -= len(kept)
        yield Link(path, data, len(data) if file else reading.size(path), len(kept))


def unreadable(reading: Reading, paths: Sequence[Path]) -> Path | None:
    """One such file makes the program give up the whole chain."""
    return next((p for p in paths if not reading.file(p) and start_of(p, 1) is None), None)


def _is_absent(path: Path) -> bool:
    """So is a pipe or a link that leads nowhere, but not a link that loops."""
    try:
        os.stat(path)
    except OSError as error:
        return error.errno == errno.ENOENT
    return not os.path.isfile(path)
