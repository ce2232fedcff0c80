"""Whether OpenClaw still trusts MEMORY.md and USER.md. It stops sending one that it does not.

It records the hash of what its agent writes with a tool. If the agent's next write finds other
text there, the file is marked for good. The record is OpenClaw's own guard, so we only read it.
"""

import hashlib

from ...model.quick import dataclass
from ..files import File, dig
from .records import Records
from .settings import Settings

_MARKS_IT = "OpenClaw will mark it untrusted and stop sending any of it"
_TO_CLEAR = (
    "Check its text. To clear OpenClaw's record, have the agent write the file and then delete"
    " it with `apply_patch`, and undo the deletion from `sevenfold log`."
)


@dataclass(frozen=True, slots=True)
class Trust:
    obstacle: str = ""
    """Why it is no longer sent."""
    remedy: str = ""
    warning: str = ""
    """Why it soon won't be."""
    caution: str = ""
    """What an edit would set in train."""


def trust_in(file: File, records: Records, settings: Settings) -> Trust:
    name = file.path.name
    if (write := records.writes.get(name)) is None or not _is_enforced(settings):
        return Trust()
    if not write.is_trusted:
        why = "OpenClaw has marked it untrusted, as it does when its agent writes a file that"
        return Trust(f"{why} was edited from outside, or writes after reading the web", _TO_CLEAR)
    if hashlib.sha256(file.text.encode("utf-8", "replace")).hexdigest() != write.sha256:
        since = "edited since the agent last wrote it."
        return Trust(warning=f"{since} When the agent next does, {_MARKS_IT}. {_TO_CLEAR}")
    return Trust(
        caution=f"Once {name} is edited from outside and the agent writes it again, {_MARKS_IT}."
        " It is safer to ask the agent to make this edit."
    )


def _is_enforced(settings: Settings) -> bool:
    """The memory plugin does that."""
    plugins = dig(settings.values, "plugins", expect=dict) or {}
    name = dig(plugins, "slots", "memory", expect=str) or "memory-core"
    switches = (plugins.get("enabled"), dig(plugins, "entries", name, "enabled", expect=bool))
    is_denied = name in (dig(plugins, "deny", expect=list) or [])
    return not (False in switches or is_denied or name.strip().lower() == "none")
