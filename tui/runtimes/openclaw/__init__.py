"""OpenClaw: a workspace of Markdown files for each agent, sent within a shared budget."""

from ..base import Runtime
from .discovery import find, known_places
from .home import RUNTIME

REGISTRATION = Runtime(
    RUNTIME,
    find,
    known_places,
    key_files=r"(?:openclaw|clawdbot)\.json[\w.-]*(?<!\.md)|auth-profiles\.json"
    r"|\.openclaw[\w-]*/(?:credentials/.+|[^/]+\.json5?|agents/[^/]+/agent/[^/]+\.json)",
)
