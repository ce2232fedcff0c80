"""The store's parts, opened together."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from .database import Database
from .history import History
from .ledger import Ledger
from .writer import Writer


class Store:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self.history = History(self.database)
        self.ledger = Ledger(self.database)
        self.writer = Writer(self.database)

    @contextlib.contextmanager
    def session(self) -> Iterator["Store"]:
        """Exclusive use, among all Sevenfolds, with any half-written change rolled back first."""
        with self.database.locked(), self.database.sql:
            self.writer.recover()
            yield self
