"""The state folder: one private SQLite database, and the lock that orders our own processes."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ..model.errors import RefusedError
from .formats import MIGRATIONS, VERSION
from .header import database_path, header_flaw
from .opened import remember

_LOCK_SECONDS = 15
# A larger one would slow every start. Damage to it shows when that part is read.
_CHECKED_BYTES = 100 * 10**6


class StateError(RefusedError):
    """The history can't be used, so nothing may be written."""


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = database_path(folder)
        self.contents: dict[str, bytes] = {}
        """The few contents that were last stored or fetched, by hash."""
        self._lock = FileLock(folder / "history.lock", timeout=_LOCK_SECONDS)
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock:
                if flaw := header_flaw(folder):
                    raise sqlite3.DatabaseError(flaw)
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
            self.sql = sqlite3.connect(self.path, timeout=_LOCK_SECONDS, check_same_thread=False)
        try:
            self._prepare()
        except StateError:
            self.close()
            raise

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with self._explained(), self._lock:
            yield

    @contextlib.contextmanager
    def whole(self) -> Iterator[None]:
        """What is done inside is undone if it fails. Otherwise it waits for the next commit."""
        if not self.sql.in_transaction:
            self.sql.execute("BEGIN")
        self.sql.execute("SAVEPOINT whole")
        try:
            yield
        except BaseException:
            if self.sql.in_transaction:
                self.sql.execute("ROLLBACK TO whole")
            raise
        if self.sql.in_transaction:
            self.sql.execute("RELEASE whole")

    def revision(self) -> tuple[int, int]:
        """Differs once this process or another has written."""
        with self._explained():
            return self.sql.execute("PRAGMA data_version").fetchone()[0], self.sql.total_changes

    def used_bytes(self) -> int:
        pages, free, size = (
            self.sql.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    def compact(self) -> None:
        """Give the free pages, and whatever text is left in them, back to the file system."""
        self.sql.commit()
        self.sql.execute("VACUUM")

    def close(self) -> None:
        self.sql.close()

    def _prepare(self) -> None:
        with self.locked():
            (version,) = self.sql.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise StateError(
                    f"{self.path} was written by a newer Sevenfold (format {version}).",
                    "Upgrade Sevenfold.",
                )
            if self.path.stat().st_size <= _CHECKED_BYTES:
                (verdict,) = self.sql.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError("it is damaged")
            if version == 1:
                self._remember_places()
            self.sql.create_function("real_path", 1, os.path.realpath)
            if steps := "".join(MIGRATIONS[version:]):
                self.sql.executescript(f"BEGIN; {steps} PRAGMA user_version = {VERSION}; COMMIT;")
            self.sql.execute("PRAGMA foreign_keys = ON")
            self.sql.execute("PRAGMA secure_delete = ON")

    def _remember_places(self) -> None:
        """Format 1 kept no places, but an agent's key ends in a path that lies in its place."""
        for (key,) in self.sql.execute("SELECT agent FROM agents").fetchall():
            remember(self.folder, Path(os.fsdecode(key).partition(":")[2]).parent)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise StateError(f"Another Sevenfold is holding {self.path}.", "Try again.") from error
        except (sqlite3.Error, zlib.error, OSError) as error:
            raise StateError(
                f"The history in {self.path} can't be used: {error}.",
                "It was left as it is. Move it aside, or set SEVENFOLD_HOME, to start a new one.",
            ) from error
