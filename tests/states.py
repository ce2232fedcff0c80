"""Looking into the state folder, and taking it back to a released format."""

import contextlib
import os
import sqlite3
import zlib
from pathlib import Path

import pytest

from sevenfold.runtimes import registry
from sevenfold.store.formats import MIGRATIONS


def state():
    return Path(os.environ["SEVENFOLD_HOME"])


@contextlib.contextmanager
def database():
    with contextlib.closing(sqlite3.connect(state() / "history.sqlite3")) as sql, sql:
        yield sql


def everything_stored():
    """The folder's raw bytes, and each stored content unpacked."""
    with database() as sql:
        packed = sql.execute("SELECT content FROM blobs UNION ALL SELECT content FROM chunks")
        contents = [zlib.decompress(content) for (content,) in packed if content]
    return b"".join([*contents, *(p.read_bytes() for p in state().rglob("*") if p.is_file())])


@contextlib.contextmanager
def release_of_format_5(cli):
    """The command as it was with three runtimes. It leaves the state as that release did."""
    known = [each for each in registry.RUNTIMES if each.name in ("lingtai", "claude-code", "plain")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "RUNTIMES", known)
        yield cli
    take_back_to_format(5)


def take_back_to_format(version):
    """Rebuild the database as that format's release would have left it."""
    path, older = state() / "history.sqlite3", state() / "older"
    with contextlib.closing(sqlite3.connect(older)) as sql, sql:
        sql.create_function("real_path", 1, os.path.realpath)
        sql.executescript("".join(MIGRATIONS[:version]) + f"PRAGMA user_version = {version};")
        sql.execute("ATTACH ? AS newer", (str(path),))
        assert not sql.execute("SELECT 1 FROM newer.chunks").fetchone()
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (table,) in sql.execute(tables).fetchall():
            columns = ", ".join(row[1] for row in sql.execute(f"PRAGMA main.table_info({table})"))
            sql.execute(f"INSERT INTO main.{table} SELECT {columns} FROM newer.{table}")
    older.replace(path)
