"""LingTai networks, of the codex generation and of the knowledge generation."""

from ..base import Runtime
from .discovery import find, known_places
from .roster import RUNTIME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    key_files=r"(?:init|\.agent|llm|manifest\.resolved|presets/(?:[^/]+/)?[^/]+)\.jsonc?",
)
