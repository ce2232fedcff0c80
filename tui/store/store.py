"""The state folder's tables, opened together."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ..model.limits import Retention
from ..model.progress import listening
from .database import Database
from .retention import prune
from .tables.alerts import Alerts
from .tables.history import History
from .tables.ledger import Ledger
from .tables.sightings import Sightings
from .tables.submissions import Submissions
from .writing.writer import Writer


class Store:
    def __init__(self, folder: Path, retention: Retention) -> None:
        self.database = Database(folder)
        self.history = History(self.database)
        self.sightings = Sightings(self.database)
        self.ledger = Ledger(self.database)
        self.alerts = Alerts(self.database)
        self.submissions = Submissions(self.database)
        self.writer = Writer(self.database)
        self._retention = retention

    @contextlib.contextmanager
    def session(self) -> Iterator[None]:
        """Exclusive use, among all Sevenfolds, with any half-written change ended first."""
        with self.database.locked(), self.database.sql:
            with listening(None):
                self.writer.recover()
            yield

    def prune(self) -> None:
        prune(self.database, self._retention)
