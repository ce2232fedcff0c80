"""An indexed encoding. Its index is opened for the first count, and built if there is none."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from .. import cache
from ..model.errors import UsageError
from ..model.progress import pulse
from . import vocabulary

if TYPE_CHECKING:
    from .index import Parts
    from .merging import Merger


class Exact:
    def __init__(self, name: str, folder: Path, kept: str | None) -> None:
        """`folder` has the vocabulary, and `kept` is our cache."""
        self.may_block = True
        self._name, self._folder = name, folder
        self._path = cache.path_for(kept, "indexes", name) if kept else None
        self._merger: Merger | None = None
        self._building = threading.Lock()

    def edition(self) -> object:
        return self._name, vocabulary.edition()

    def count(self, text: str) -> int:
        pulse()
        return (self._merger or self._built()).count(text)

    def is_ready(self) -> bool:
        """False while the index has yet to be built."""
        if self._merger is None:
            found = cache.load(self._path) if self._path else None
            if found and found[0] == self.edition():
                self._open(found[1])
        return self._merger is not None

    def _built(self) -> "Merger":
        from .index import build

        with self._building:
            if not self.is_ready():
                if (content := vocabulary.content(self._name, self._folder)) is None:
                    message = f"{self._folder}: the {self._name} vocabulary has just gone."
                    raise UsageError(message, "Run this again.")
                self._open(parts := build(content, vocabulary.split_pattern(self._name)))
                if self._path:
                    cache.save(self._path, (self.edition(), parts))
        assert self._merger
        return self._merger

    def _open(self, parts: "Parts") -> None:
        from .index import Index
        from .merging import Merger

        self._merger = Merger(Index(parts), lambda: self.may_block)
