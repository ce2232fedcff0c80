"""What an installation's shared database says about one workspace."""

import hashlib
from collections.abc import Mapping
from dataclasses import field

from ...model.quick import dataclass
from ..database import Database, has_table, query
from ..files import dig, json_or_none
from ..reading import Reading
from .home import Home
from .settings import Settings
from .versions import EARLIER, MEMORY, RETIRED, SET_UP_FILES, USER, Version


@dataclass(frozen=True, slots=True)
class Write:
    """The agent's last write to a file."""

    sha256: str
    is_trusted: bool


@dataclass(frozen=True, slots=True)
class Records:
    version: str = ""
    is_set_up: bool = False
    writes: Mapping[str, Write] = field(default_factory=dict)
    """By the file's name."""


def read_records(home: Home, reading: Reading) -> Records:
    path = home.state and home.state / "state" / "openclaw.sqlite"
    return (path and query(reading, path, _ask, str(home.workspace))) or Records()


def version_of(home: Home, settings: Settings, records: Records) -> Version:
    """With no record of it, files that an upgrade would have removed tell of an earlier one."""
    last_used = dig(settings.values, "meta", "lastTouchedVersion", expect=str)
    if known := [
        version for name in (records.version, last_used) if (version := Version.named(name))
    ]:
        return max(known, key=lambda version: version.number)
    signs = (n for n in (*RETIRED, *SET_UP_FILES) if settings.reading.exists(home.workspace / n))
    return Version(EARLIER, sign=sign) if (sign := next(signs, "")) else Version()


def _ask(database: Database, workspace: str) -> Records:
    version, is_set_up, writes = "", False, {}
    if has_table(database, "schema_meta"):
        versions = database.execute("SELECT app_version FROM schema_meta")
        version = next((str(name) for (name,) in versions if name), "")
    if has_table(database, "workspace_setup_state"):
        sql = "SELECT setup_completed_at FROM workspace_setup_state WHERE workspace_path = ?"
        is_set_up = any(done for (done,) in database.execute(sql, (workspace,)))
    if has_table(database, "plugin_state_entries"):
        sql = "SELECT value_json FROM plugin_state_entries WHERE plugin_id = ? AND entry_key = ?"
        for name in (MEMORY, USER):
            key = f"{_hashed(workspace)}:{_hashed(name)}"
            for (text,) in database.execute(sql, ("core:memory-artifact-provenance", key)):
                record = json_or_none(str(text))
                if (origin := dig(record, "originClass", expect=str)) in ("agent", "untrusted"):
                    writes[name] = Write(str(record.get("fileHash")), origin == "agent")
    return Records(version, is_set_up, writes)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
