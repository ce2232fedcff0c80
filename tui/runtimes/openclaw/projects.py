"""Entries that are tagged with a project, and the project that an agent's sessions start in."""

import re
from pathlib import Path

from ...model.patterns import lazy
from ..files import dig
from ..reading import Reading
from ..worktrees import common_git_folder, linked_git_folder
from .home import Home
from .settings import Settings
from .units import SPACE

TAG = lazy(rf"<!--[{SPACE}]*+project[{SPACE}]*+:", re.IGNORECASE)
_ENTRY_START = lazy(rf"\n(?=- |#{{1,6}}(?:[{SPACE}]|\Z))")
_ORIGIN = lazy(
    r'^[ \t]*+\[remote "origin"\][^\[]*?^[ \t]*+url[ \t]*+=[ \t]*+"?([^"\s]+)', re.MULTILINE
)
_ADDRESS = lazy(
    r"(?:git@([^:/]+):|(?:https?|ssh|git)://(?:[^/]*@)?([^:/]+)(?::\d+)?/)/*+([^/]+/[^?#@]+)"
)


def for_project(text: str, key: str) -> tuple[str, int]:
    """Without the entries that are tagged with any other, and how many those are."""
    if not TAG.search(text):
        return text, 0
    entries = _ENTRY_START.split(text)
    kept = [entry for entry in entries if _holds_in(entry, key)]
    return "\n".join(kept), len(entries) - len(kept)


def project_key(home: Home, settings: Settings) -> str:
    """Usually the workspace's own, since OpenClaw makes a new one a repository. "" if none."""
    reading = settings.reading
    chosen = settings.folder(dig(settings.values, "agents", "defaults", "repoRoot", expect=str))
    if chosen and reading.exists(chosen):
        return _key_of(chosen, reading)
    starts = filter(None, (home.workspace, home.works_in))
    around = (folder for start in starts for folder in (start, *start.parents))
    root = next((folder for folder in around if reading.exists(folder / ".git")), None)
    return _key_of(root, reading) if root else ""


def _holds_in(entry: str, key: str) -> bool:
    for after_tag in TAG.split(entry)[1:]:
        names, end, _ = after_tag.partition("-->")
        if not (key and end and all(_normal(name) == key for name in names.split(";"))):
            return False
    return True


def _normal(name: str) -> str:
    host, slash, path = (name := name.strip(SPACE)).partition("/")
    return f"{host.lower()}/{path}" if slash and not name.startswith("path:") else name


def _key_of(root: Path, reading: Reading) -> str:
    key, config = f"path:{root}", reading.file(_git_folder(root, reading) / "config")
    origin = _ORIGIN.search(config.lf_text) if config else None
    if address := origin and _ADDRESS.match(origin[1]):
        key = f"{(address[1] or address[2]).lower()}/{address[3].removesuffix('.git')}"
    return re.sub(r"[%;<>\r\n]", lambda found: f"%{ord(found[0]):02x}", key)


def _git_folder(root: Path, reading: Reading) -> Path:
    if linked := linked_git_folder(root, reading):
        return common_git_folder(linked, reading) or linked
    return root / ".git"
