"""The parts of a snapshot that every runtime builds in the same way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.layers import Level
from ..model.links import is_pointer, urls
from ..model.paths import shown
from ..model.snapshot import Agent, Document, Item, Layer, Snapshot
from .files import File
from .reading import Reading


class Assembly:
    """Collects the memory files that a runtime reads on its way to a snapshot."""

    def __init__(self, agent: Agent, reading: Reading) -> None:
        self.agent = agent
        self.reading = reading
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
        return file

    def snapshot(
        self, layers: Iterable[Layer], visits: Sequence[Item] = (), alive: bool | None = None
    ) -> Snapshot:
        """`visits` are the searches and pages that the runtime recorded."""
        given = {layer.level: layer for layer in layers}
        given[Level.WORLD] = self._world(visits, given.values())
        return Snapshot(
            self.agent,
            tuple(given.get(level, Layer(level)) for level in Level),
            {path: file.data for path, file in self._files.items()},
            frozenset(self._borrowed),
            self.reading.problems,
            alive,
        )

    def _world(self, visits: Sequence[Item], layers: Iterable[Layer]) -> Layer:
        skills = {e.path for layer in layers if layer.level is Level.LIBRARY for e in layer.entries}
        citers: dict[str, list[str]] = {}
        for path, file in self._files.items():
            for url in () if path in skills else file.derive(_cited):
                citers.setdefault(url, []).append(shown(path, self.agent.project))
        cited = [
            Item(url, url.partition("://")[2], f"{url}\nCited in {', '.join(paths)}")
            for url, paths in citers.items()
        ]
        stored = (*(visit.text for visit in visits), *citers)
        return Layer(Level.WORLD, stored=stored, items=(*reversed(visits), *cited))


def document(file: File) -> Document:
    """A file that is loaded whole. Its pointers stay put."""
    return Document(
        file.path, file.text, file.blocks, curated=file.is_utf8, anchored=file.derive(_pointers)
    )


def anchor(document: Document, block_ids: Iterable[str]) -> Document:
    return replace(document, anchored=document.anchored.union(block_ids))


def _pointers(file: File) -> frozenset[str]:
    return frozenset(block.id for block in file.blocks if is_pointer(block))


def _cited(file: File) -> list[str]:
    # In a JSON file a link can end in an escaped newline.
    return list(dict.fromkeys(url.partition("\\")[0] for url in urls(file.text)))
