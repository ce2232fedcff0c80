"""Hermes Agent: two capped files of entries, a soul, a project's context file, and skills."""

from ..base import Runtime
from .discovery import find, known_places, locks
from .home import RUNTIME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    locks=locks,
    key_files=r"config\.yaml(?:\.[^/]+)?|auth\.json|\.anthropic_oauth\.json|mcp-tokens/[^/]+",
)
