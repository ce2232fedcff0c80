"""Hermes Agent: two capped files of entries, a soul, a project's context file, and skills."""

from ..base import Runtime
from ..key_files import InHome
from .discovery import find, known_places, locks
from .home import DATABASE_NAME, MEMORIES, RUNTIME, SOUL_NAME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    locks=locks,
    key_files=r"\.anthropic_oauth\.json|mcp-tokens/[^/]+(?<!\.md)",
    key_files_in_home=InHome(
        r"config\.yaml(?:\..+)?|auth\.json",
        r"\.?hermes(?:/profiles/[^/]+)?",
        (MEMORIES, SOUL_NAME, DATABASE_NAME),
    ),
)
