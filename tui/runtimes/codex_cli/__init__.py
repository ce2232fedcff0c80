"""Codex CLI: the AGENTS.md chain, and the memories folder."""

from ..base import Runtime
from .discovery import find, known_places
from .home import RUNTIME
from .regenerated import locks, refusal_by_marks

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    locks=locks,
    refusal=refusal_by_marks,
    key_files=r"(?:[^/]+\.|managed_)?config\.toml|[^/]*codex[^/]*/auth\.json",
)
