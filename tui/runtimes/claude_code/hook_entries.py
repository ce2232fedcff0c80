"""The entries in a settings file that make the client run `sevenfold hook`."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...model.patterns import lazy
from ...places import Places
from ..disk import Disk
from ..files import dig
from ..fitting import SettingsEdit
from ..json_text import Keys
from ..reading import Reading
from .event import EVENTS
from .home import config_folder, locate
from .settings_file import SettingsFile, local_settings

TIMEOUT_SECONDS = 5
#: Exit status 2 would block the prompt, and any other failure would be shown at each one.
_HARMLESS = " 2>/dev/null || true"
_PROGRAM = lazy(r"(?:.*[/\\])?sevenfold(?:\.exe)?", re.DOTALL)


def settings_path(places: Places, *, user: bool) -> Path:
    if user:
        return config_folder(places) / "settings.json"
    return local_settings(locate(places, Reading(Disk())))


def is_installed(path: Path) -> bool:
    settings = SettingsFile(path).values
    return any(_own_entries(settings, event) for event in EVENTS)


def install(path: Path, program: Sequence[str]) -> SettingsEdit:
    file, command = SettingsFile(path), shlex.join([*program, "hook"]) + _HARMLESS
    for event in EVENTS:
        found = _own_entries(file.values, event)
        for keys in (keys for keys, old in found.items() if old != command):
            file.replace((*keys, "command"), command)
        if not found:
            entry = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
            file.append(("hooks", event), {"hooks": [entry]})
    remarks = []
    if file.values.get("disableAllHooks") is True:
        remarks.append("That file sets disableAllHooks, so the hook will not run.")
    if not file.is_changed:
        return file.edited(f"The hook is already installed in {path}.", *remarks)
    effect = "Claude Code will run `sevenfold hook` when a session starts and before each prompt."
    return file.edited(effect, *remarks)


def remove(path: Path, hollows: Mapping[str, str]) -> SettingsEdit:
    file = SettingsFile(path)
    for event in reversed([*(dig(file.values, "hooks", expect=dict) or ())]):
        for keys in reversed(_own_entries(file.values, event)):
            file.remove(keys, hollows)
    if not file.is_changed:
        return file.edited(f"The hook is not installed in {path}.")
    return file.edited(f"This removes the hook from {path}.")


def _own_entries(settings: Any, event: str) -> dict[Keys, str]:
    return {
        ("hooks", event, number, "hooks", place): command
        for number, group in enumerate(dig(settings, "hooks", event, expect=list) or ())
        for place, entry in enumerate(dig(group, "hooks", expect=list) or ())
        if _is_own(command := dig(entry, "command", expect=str) or "")
    }


def _is_own(command: str) -> bool:
    """Wherever the program lay. A command that also does something else is the person's."""
    try:
        words = shlex.split(command.removesuffix(_HARMLESS))
    except ValueError:
        return False
    if words[1:] == ["-P", "-m", "sevenfold", "hook"]:
        return True
    return words[1:] == ["hook"] and bool(_PROGRAM.fullmatch(words[0]))
