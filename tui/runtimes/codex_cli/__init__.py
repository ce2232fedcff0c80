"""Codex CLI: the AGENTS.md chain, and the memories folder."""

from ..base import Runtime
from .discovery import find, known_places
from .home import RUNTIME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    key_files=r"(?:[^/]+\.|managed_)?config\.toml|[^/]*codex[^/]*/auth\.json",
)
