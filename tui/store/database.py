"""The state folder: one private SQLite database, and the lock that orders our own processes."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ..model.errors import RefusedError
from .opened import remember

_LOCK_SECONDS = 15
# Paths are BLOBs, since a file's name need not be UTF-8.
_FORMAT_1 = """
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE operations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    agent BLOB NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    summary TEXT NOT NULL,
    prompt_delta INTEGER NOT NULL,
    stored_delta INTEGER NOT NULL,
    exact INTEGER NOT NULL,
    undoes INTEGER REFERENCES operations,
    unfinished TEXT,
    folders_made TEXT NOT NULL DEFAULT '[]',
    notes TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX operations_by_agent ON operations (agent);
CREATE INDEX operations_by_undoes ON operations (undoes);
CREATE TABLE edits (
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path BLOB NOT NULL,
    before TEXT REFERENCES blobs,
    after TEXT REFERENCES blobs,
    mode INTEGER,
    PRIMARY KEY (operation, position)
);
CREATE INDEX edits_by_path ON edits (path);
CREATE TABLE agents (agent BLOB PRIMARY KEY, first_seen REAL NOT NULL);
CREATE TABLE files (path BLOB PRIMARY KEY, hash TEXT REFERENCES blobs);
CREATE TABLE agent_files (agent BLOB NOT NULL, path BLOB NOT NULL, PRIMARY KEY (agent, path));
CREATE TABLE notes (block TEXT PRIMARY KEY, standing TEXT NOT NULL);
CREATE TABLE rejections (
    agent BLOB NOT NULL, queue TEXT NOT NULL, subject TEXT NOT NULL, PRIMARY KEY (agent, subject)
);
"""
_FORMAT_2 = """
CREATE TABLE samples (
    agent BLOB NOT NULL,
    tokenizer TEXT NOT NULL,
    time REAL NOT NULL,
    operation INTEGER NOT NULL,
    sent TEXT NOT NULL,
    stored TEXT NOT NULL
);
CREATE INDEX samples_by_agent ON samples (agent, tokenizer);
CREATE TABLE passages (agent BLOB NOT NULL, text TEXT NOT NULL, PRIMARY KEY (agent, text));
"""
#: Each leads from the format before it. A released step never changes.
MIGRATIONS = (_FORMAT_1, _FORMAT_2)
VERSION = len(MIGRATIONS)


class StateError(RefusedError):
    """The history can't be used, so nothing may be written."""


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "history.sqlite3"
        self._lock = FileLock(folder / "history.lock", timeout=_LOCK_SECONDS)
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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

    def revision(self) -> tuple[int, int]:
        """Differs once this process or another has written."""
        with self._explained():
            return self.sql.execute("PRAGMA data_version").fetchone()[0], self.sql.total_changes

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
            if version == 1:
                self._remember_places()
            for number, step in enumerate(MIGRATIONS[version:], version + 1):
                self.sql.executescript(f"BEGIN; {step} PRAGMA user_version = {number}; COMMIT;")
            self.sql.execute("PRAGMA foreign_keys = ON")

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
        except (sqlite3.Error, OSError) as error:
            raise StateError(
                f"The history in {self.path} can't be used: {error}.",
                "It was left as it is. Move it aside, or set SEVENFOLD_HOME, to start a new one.",
            ) from error
