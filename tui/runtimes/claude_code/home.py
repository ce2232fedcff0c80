"""Where Claude Code keeps a project's things, and the settings that move them."""

import os
import struct
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...places import Places
from ..disk import Disk
from ..files import dig
from ..reading import Reading
from .limits import SLUG_CHARACTERS

PROJECT_FOLDER = ".claude"
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


@dataclass(frozen=True)
class Home:
    places: Places
    config: Path
    managed: Path
    memory: Path
    memory_is_on: bool
    transcripts: tuple[Path, ...]

    @property
    def scopes(self) -> list[Path]:
        """The `.claude` folders that hold skills and subagents: the user's, then the project's."""
        own = (folder / PROJECT_FOLDER for folder in reversed(self.places.upward))
        return list(dict.fromkeys([self.config, *own]))

    def has_session(self) -> bool:
        """Whether a client is running in this project."""
        reading, sessions = Reading(Disk()), self.config / "sessions"
        for name in reading.listing(sessions):
            # The folder also holds keys, which are never opened.
            if name.endswith(".json") and (file := reading.file(sessions / name)):
                cwd = dig(file.json, "cwd", expect=str)
                if cwd and Path(cwd).is_relative_to(self.places.project) and _runs(file.path.stem):
                    return True
        return False


def locate(places: Places, reading: Reading) -> Home:
    chosen = places.variable("CLAUDE_CONFIG_DIR")
    config = chosen or places.home / PROJECT_FOLDER
    managed = places.variable("SEVENFOLD_CLAUDE_MANAGED_DIR")
    named = places.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") if chosen else None
    projects = config / "projects"
    settings = _settings(places, reading, config)
    memory = projects / (named or slug(_repository(places, reading))) / "memory"
    if (
        moved := places.expand(dig(settings, "autoMemoryDirectory", expect=str) or "")
    ).is_absolute():
        memory = moved
    transcripts = [projects / (named or slug(folder)) for folder in places.upward]
    for folder in (places.start, places.start / "memory"):
        if folder.name == "memory" and folder.parent.parent == Path(os.path.realpath(projects)):
            memory, transcripts = folder, [folder.parent]
    switch = places.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower()
    enabled = settings.get("autoMemoryEnabled") is not False
    return Home(
        places,
        config,
        managed or Path(_MANAGED.get(sys.platform, "/etc/claude-code")),
        memory,
        switch in ("0", "false") if switch else enabled,
        tuple(dict.fromkeys(transcripts)),
    )


def slug(folder: Path) -> str:
    """The client's name for a project: a dash for each UTF-16 unit that is no letter or digit."""
    encoded = str(folder).encode("utf-16-le", "surrogatepass")
    units = [unit for (unit,) in struct.iter_unpack("<H", encoded)]
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in map(chr, units))
    if len(name) <= SLUG_CHARACTERS:
        return name
    checksum = 0
    for unit in units:
        checksum = (checksum * 31 + unit) & 0xFFFFFFFF
    return f"{name[:SLUG_CHARACTERS]}-{_base36(min(checksum, 2**32 - checksum))}"


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]


def _repository(places: Places, reading: Reading) -> Path:
    """Linked worktrees share the memory of the repository that they belong to."""
    root = places.project
    marker = reading.file(root / ".git") if (root / ".git").is_file() else None
    if marker is None:
        return root
    git_folder = root / marker.text.removeprefix("gitdir:").strip()
    if (common := reading.file(git_folder / "commondir")) is None:
        return root
    shared = Path(os.path.realpath(git_folder / common.text.strip()))
    return shared.parent if shared.name == ".git" else shared


def _settings(places: Places, reading: Reading, config: Path) -> dict[str, Any]:
    folders = [folder / PROJECT_FOLDER for folder in dict.fromkeys((places.project, places.start))]
    names = ("settings.json", "settings.local.json")
    merged: dict[str, Any] = {}
    for path in (config / names[0], *(folder / name for name in names for folder in folders)):
        if file := reading.file(path):
            if isinstance(file.json, dict):
                merged |= file.json
            else:
                reading.report(path, "not a JSON object, so its settings are ignored")
    return merged


def _runs(pid: str) -> bool:
    if os.name != "posix":  # There, signal 0 is no mere probe.
        return True
    try:
        os.kill(int(pid), 0)
    except PermissionError:
        return True
    except (OSError, ValueError, OverflowError):
        return False
    return True
