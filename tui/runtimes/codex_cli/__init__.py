"""Codex CLI: the AGENTS.md chain, and the memories folder."""

from ..base import Runtime
from ..key_files import InHome
from .discovery import find, known_places
from .home import MEMORY_FOLDERS, RUNTIME
from .regenerated import locks, refusal_by_marks

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    locks=locks,
    refusal=refusal_by_marks,
    key_files=r"\.codex[^/]*/agents/.+\.toml",
    key_files_in_home=InHome(
        r"(?:.+\.|managed_)?config\.toml|auth\.json",
        r"\.codex[^/]*|codex",
        ("installation_id", *MEMORY_FOLDERS.values()),
    ),
)
