"""The parts of a snapshot that every runtime builds in the same way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.layers import Level
from ..model.links import is_pointer
from ..model.snapshot import Agent, Document, Item, ItemKind, Layer, Snapshot
from ..model.telemetry import Telemetry, Visit
from .files import File
from .reading import Reading
from .secret_problems import secret_problems
from .world import world_layer


class Assembly:
    """Collects the memory files that a runtime reads on its way to a snapshot."""

    def __init__(self, agent: Agent, reading: Reading) -> None:
        self.agent = agent
        self.reading = reading
        self.dead_links: list[Item] = []
        """Index lines with no entry. They join the codex's items."""
        self._files: dict[Path, File] = {}
        self._borrowed: set[Path] = set()

    def take(self, path: Path, *, borrowed: bool = False) -> File | None:
        """Read a file as memory, which puts it in the history."""
        file = self.reading.file(path)
        if file is not None:
            self._files[path] = file
            if borrowed:
                self._borrowed.add(path)
            if not file.is_utf8:
                self.reading.report(path, "not UTF-8 text, so it is never edited here")
            for message in file.derive(secret_problems):
                self.reading.report(path, message)
        return file

    def snapshot(
        self,
        layers: Iterable[Layer],
        visits: Sequence[Visit] = (),
        alive: bool | None = None,
        telemetry: Telemetry | None = None,
    ) -> Snapshot:
        given = {level: Layer(level) for level in Level} | {layer.level: layer for layer in layers}
        codex = given[Level.CODEX]
        given[Level.CODEX] = replace(codex, items=(*codex.items, *self.dead_links))
        skills = {entry.path for entry in given[Level.LIBRARY].entries}
        citers = (file for path, file in self._files.items() if path not in skills)
        given[Level.WORLD] = world_layer(visits, citers)
        return Snapshot(
            self.agent,
            tuple(given.values()),
            {path: file.data for path, file in self._files.items()},
            frozenset(self._borrowed),
            self.reading.problems,
            alive,
            telemetry or Telemetry(),
            {path: self.reading.modified(path) / 1e9 for path in self._files},
        )

    def broken(self, path: Path, cause: str) -> Item:
        """Something meant as an entry that can't be one, for its pane and for the problems."""
        self.reading.report(path, cause)
        text = f"{self.agent.label(path)}\n\n{cause[0].upper()}{cause[1:]}."
        return Item(str(path), path.name, text, kind=ItemKind.BROKEN)


def document(file: File) -> Document:
    """A file that is loaded whole. Its pointers stay put."""
    return Document(
        file.path, file.text, file.blocks, curated=file.is_utf8, anchored=file.derive(_pointers)
    )


def anchor(document: Document, block_ids: Iterable[str]) -> Document:
    return replace(document, anchored=document.anchored.union(block_ids))


def _pointers(file: File) -> frozenset[str]:
    return frozenset(block.id for block in file.blocks if is_pointer(block))
