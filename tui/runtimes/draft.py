"""A change in the making: edits are tried on an overlay, and nothing is written."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from ..model import splice
from ..model.blocks import Block, Kind
from ..model.change import Change, Edit
from ..model.errors import RefusedError, StaleError
from ..model.snapshot import Snapshot
from .files import signature
from .reading import Overlay, Reading


class Draft:
    def __init__(self, reading: Reading, snapshot: Snapshot, today: date) -> None:
        self._base = reading
        self.reading = Overlay(reading)
        self.snapshot = snapshot
        self.today = today
        self.vacated: list[Path] = []
        self.moved: dict[Path, Path] = {}
        """For a file that is carried over whole, where it was."""
        self.relinks: list[Callable[[str], str]] = []
        """Rewrites of links alone. A receipt must not take one for a rewording."""
        self.destination = ""
        """Where moved text went, in words."""
        # A change that makes such a file must start from what the runtime would have put in it.
        self._unwritten = dict(layer.unwritten for layer in snapshot.layers if layer.unwritten)
        for path, text in self._unwritten.items():
            self.write(path, text)

    def text(self, path: Path) -> str:
        file = self.reading.file(path)
        if file is None and self.reading.exists(path):
            raise RefusedError(f"{path} can't be read, so it is left alone.")
        if file is not None and not file.is_utf8:
            raise RefusedError(f"{path} is not UTF-8, so it is left alone.")
        return file.text if file else ""

    def blocks(self, path: Path) -> tuple[Block, ...]:
        file = self.reading.file(path)
        return file.blocks if file else ()

    def write(self, path: Path, text: str) -> None:
        self.reading.write(path, text.encode("utf-8", "replace"))

    def delete(self, path: Path) -> None:
        self.reading.write(path, None)

    def append(self, path: Path, addition: str) -> None:
        self.write(path, splice.append(self.text(path), addition))

    def insert(self, path: Path, offset: int, lines: str) -> None:
        self.write(path, splice.insert_lines(self.text(path), offset, lines))

    def replace(self, replacements: Mapping[Block, str]) -> None:
        """Replace or, with an empty text, remove blocks, wherever they have shifted to.

        A passage has no place to give up, so what replaces it goes at the end of its file.
        """
        placed = {old: new for old, new in replacements.items() if old.kind is not Kind.PASSAGE}
        for path in dict.fromkeys(block.path for block in placed):
            wanted = {old: new for old, new in placed.items() if old.path == path}
            self.write(path, splice.replace_blocks(self.text(path), self._locate(path, wanted)))
        for old, new in replacements.items():
            if new and old not in placed:
                self.append(old.path, new)

    def free_path(self, named: Callable[[str], Path], name: str) -> Path:
        """`named(name)`, numbered if it is taken. Case is ignored, as some file systems do."""
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        taken = {other.lower() for other in self.reading.listing(named(name).parent)}
        return next(path for path in map(named, names) if path.name.lower() not in taken)

    def change(self) -> Change:
        edits = []
        for path, new in self.reading.written.items():
            if new and path in self._unwritten and new.text == self._unwritten[path]:
                continue
            old = self._base.file(path)
            before, after = old.data if old else None, new.data if new else None
            edits.append(Edit(path, before, after, _mode_of(self.moved.get(path))))
        return Change(tuple(e for e in edits if e.before != e.after), tuple(self.vacated))

    def _locate(self, path: Path, wanted: Mapping[Block, str]) -> dict[Block, str]:
        alike = defaultdict(list)
        for block in self.blocks(path):
            alike[block.text, block.headings].append(block)
        found = {}
        for old, new in wanted.items():
            if not (candidates := alike[old.text, old.headings]):
                raise StaleError(f"The text at line {old.line} of {path} has changed.")
            block = next((same for same in candidates if same.id == old.id), candidates[0])
            candidates.remove(block)
            found[block] = new
        return found


def _mode_of(path: Path | None) -> int | None:
    found = signature(path) if path else None
    return found[0] & 0o777 if found else None
