"""Which files of a workspace the next turn loads, and why the others are left out."""

import fnmatch
import os
from collections.abc import Iterator, Sequence
from dataclasses import field
from pathlib import Path

from ...model.paths import real_path
from ...model.quick import dataclass
from ..files import File, dig
from ..reading import Reading
from ..topic_folder import FOLDER_NAME
from .home import Home
from .records import Records
from .settings import Settings
from .skills import FILE_NAME
from .trust import Trust, trust_in
from .versions import (
    BOOTSTRAP,
    FILE_BYTES,
    HEARTBEAT,
    MEMORY,
    RETIRED,
    SET_UP_FILES,
    USER,
    Version,
)

_MOST_FOLDERS = 2000


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    obstacle: str = ""
    """Why it is not loaded, or "" if it is."""
    remedy: str = ""
    """A sentence, where the obstacle is a fault."""
    stand_in: str = ""
    """What the runtime sends for a file that it won't open."""
    is_expected: bool = False
    """If it is missing, the agent is told so."""
    trust: Trust = field(default_factory=Trust)


def sources(home: Home, settings: Settings, version: Version, records: Records) -> Iterator[Source]:
    """In the order in which they use up the total."""
    reading = settings.reading
    paths = [home.workspace / name for name in version.files]
    extra = [path for path in _extra_files(home, settings) if path.name in version.files]
    for path in dict.fromkeys((*paths, *extra)):
        if why := _switched_off(path, home, settings, version, records):
            yield Source(path, why)
        elif path == home.pad and (other := _misspelt(path, reading)):
            why = f"OpenClaw reads only the name {path.name}"
            yield Source(other, why, f"Rename it {path.name}.")
        elif file := reading.file(path):
            yield _refused(file, home, version) or _trusted(file, settings, version, records)
        else:
            optional = (MEMORY, BOOTSTRAP) if version.is_earlier else (MEMORY, BOOTSTRAP, USER)
            yield Source(path, is_expected=path in paths and path.name not in optional)
    for name in RETIRED:
        if name not in version.files:
            remedy = "`openclaw doctor --fix` moves its text to where it is read."
            yield Source(home.workspace / name, "OpenClaw has not read it since 2026.8", remedy)


def _switched_off(
    path: Path, home: Home, settings: Settings, version: Version, records: Records
) -> str:
    if settings.of_agent(home.id, "contextInjection") == "never":
        return "contextInjection is set to never"
    if path.name == BOOTSTRAP and _is_set_up(home, settings, records):
        return "the workspace's first run is over"
    if path.name == HEARTBEAT and home.id == settings.default_agent:
        every = str(settings.of_agent(home.id, "heartbeat", "every"))
        is_hidden = settings.of_agent(home.id, "heartbeat", "includeSystemPromptSection") is False
        if is_hidden or not every.strip("0smhd "):
            return "heartbeats are off"
    return ""


def _is_set_up(home: Home, settings: Settings, records: Records) -> bool:
    reading, workspace = settings.reading, home.workspace
    files = filter(None, (reading.file(workspace / name) for name in SET_UP_FILES))
    if records.is_set_up or any(dig(f.json, "setupCompletedAt", expect=str) for f in files):
        return True
    # At its next start the runtime takes any memory or skill as proof, and deletes the file.
    has_memory = any(reading.exists(workspace / name) for name in (MEMORY, FOLDER_NAME))
    has_memory |= any(reading.exists(f / FILE_NAME) for f in reading.folders(workspace / "skills"))
    return has_memory and settings.of_agent(home.id, "skipBootstrap") is not True


def _misspelt(path: Path, reading: Reading) -> Path | None:
    """Early versions also read `memory.md`."""
    names = reading.listing(path.parent)
    is_misspelt = path.name not in names and names.get(MEMORY.lower()) is False
    return path.with_name(MEMORY.lower()) if is_misspelt else None


def _trusted(file: File, settings: Settings, version: Version, records: Records) -> Source:
    trust = Trust() if version.is_earlier else trust_in(file, records, settings)
    return Source(file.path, trust.obstacle, trust.remedy, trust=trust)


def _refused(file: File, home: Home, version: Version) -> Source | None:
    path = file.path

    def unread(why: str, remedy: str, said: str) -> Source:
        if version.is_earlier:
            return Source(path, why, remedy, is_expected=True)
        return Source(path, why, remedy, f"[UNREADABLE: {said}]")

    is_curated = path.name in (MEMORY, USER) and not version.is_earlier
    if is_curated and path.parent != home.workspace:
        return Source(path, "OpenClaw trusts this name only at the top of the workspace")
    is_outside = not real_path(path).is_relative_to(home.workspace)
    if file.is_link and (is_outside or not version.is_earlier):
        why, remedy = "it is a link, which OpenClaw won't follow", "Put a copy in the link's place."
        said = "symlink path component not allowed"
        return Source(path, why, remedy) if is_curated else unread(why, remedy, said)
    if _names_of(path) > 1:
        why = "it has a second name, a hard link, so OpenClaw won't open it"
        return unread(why, "Put a copy in its place.", "path must not be hardlinked")
    if len(file.data) > FILE_BYTES:
        why = "it is over 2 MiB, so OpenClaw won't open it"
        return unread(why, "Move most of it to memory/.", f"File exceeds {FILE_BYTES} bytes")
    return None


def _names_of(path: Path) -> int:
    try:
        return os.stat(path).st_nlink
    except OSError:
        return 1


def _extra_files(home: Home, settings: Settings) -> list[Path]:
    """What the gateway's `bootstrap-extra-files` hook adds."""
    hooks = dig(settings.values, "hooks", "internal", expect=dict) or {}
    hook = dig(hooks, "entries", "bootstrap-extra-files", expect=dict) or {}
    if False in (hooks.get("enabled"), hook.get("enabled")):
        return []
    lists = (dig(hook, key, expect=list) for key in ("paths", "patterns", "files"))
    patterns = [Path(p).parts for p in next(filter(None, lists), []) if isinstance(p, str)]
    entered: set[tuple[Path, int]] = set()
    found: list[Path] = []
    for parts in patterns:
        found += _matches(settings.reading, home.workspace, parts, entered)
        entered.clear()
    return [path for path in found if real_path(path).is_relative_to(home.workspace)]


def _matches(
    reading: Reading, folder: Path, parts: Sequence[str], entered: set[tuple[Path, int]]
) -> Iterator[Path]:
    if not parts or (folder, len(parts)) in entered or len(entered) > _MOST_FOLDERS:
        return
    entered.add((folder, len(parts)))
    if parts[0] == "**":
        yield from _matches(reading, folder, parts[1:], entered)
        for child in reading.folders(folder):
            if not child.is_symlink():
                yield from _matches(reading, child, parts, entered)
        return
    for name, is_folder in reading.listing(folder).items():
        if name == parts[0] or (name[0] != "." and fnmatch.fnmatchcase(name, parts[0])):
            if is_folder:
                yield from _matches(reading, folder / name, parts[1:], entered)
            elif len(parts) == 1:
                yield folder / name
