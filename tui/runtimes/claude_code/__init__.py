"""Claude Code: auto memory, instructions, skills and subagents."""

from ..base import Runtime
from .discovery import find, known_places, newcomer
from .home import RUNTIME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    newcomer,
    key_files=r"(?:\.credentials|\.mcp|managed-mcp|(?:managed-)?settings[^/]*"
    r"|managed-settings\.d/(?:[^/]+/)?[^/]+)\.jsonc?|\.claude\.json[^/]*",
)
