"""What the client hands a hook on stdin. It is read before every prompt, so it imports little."""

import json
from collections.abc import Mapping
from pathlib import Path

from ...model.paths import is_path
from ...model.quick import dataclass

_SESSION_START = "SessionStart"
#: The events whose output enters the context.
EVENTS = (_SESSION_START, "UserPromptSubmit")
_KEEP_OLD_TEXT = ("resume", "fork")


@dataclass(frozen=True, slots=True)
class Event:
    session: str
    folder: Path | None
    is_start: bool
    has_reloaded: bool
    """The agent has just loaded its memory, and has none of what it was told before."""


def parse_event(data: bytes, environ: Mapping[str, str]) -> Event | None:
    """None for anything that calls for no answer."""
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or record.get("hook_event_name") not in EVENTS:
        return None
    # `cwd` follows the agent's shell, but its memory stays that of the folder it started in.
    folders = (environ.get("CLAUDE_PROJECT_DIR"), record.get("cwd"))
    folder = next((Path(f) for f in folders if f and isinstance(f, str) and is_path(f)), None)
    is_start = record["hook_event_name"] == _SESSION_START
    has_reloaded = is_start and record.get("source") not in _KEEP_OLD_TEXT
    return Event(str(record.get("session_id", "")), folder, is_start, has_reloaded)
