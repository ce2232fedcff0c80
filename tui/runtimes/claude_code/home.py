"""Where Claude Code keeps a project's things, and the settings that move them."""

import os
import sys
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from ...model.paths import is_path
from ...model.quick import dataclass
from ...places import Places
from ..reading import Reading
from .projects import as_folder, repository, slug, start_folders
from .settings import Settings, read_settings

RUNTIME = "claude-code"
PROJECT_FOLDER = ".claude"
MEMORY_FOLDER = "memory"
AGENT_MEMORY = "agent-memory"
LOCAL_AGENT_MEMORY = "agent-memory-local"
PROJECT_MEMORY = {"project": AGENT_MEMORY, "local": LOCAL_AGENT_MEMORY}
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


@dataclass(frozen=True)
class Home:
    places: Places
    """Its start folder is where the client is taken to start."""
    config: Path
    managed: Path
    repository: Path
    own_folder: Path
    """The project's folder in `projects/`."""
    memory: Path
    settings: Settings
    early_settings: Settings
    """The settings in force before the client applies a project's `env`."""
    has_project: bool = True
    """False for a memory that was opened by itself, and whose project is gone or unknown."""

    @cached_property
    def ancestry(self) -> list[Path]:
        """Every folder from the root down to the start folder."""
        start = self.places.start
        return [*reversed(start.parents), start] if self.has_project else []

    @cached_property
    def project_scopes(self) -> list[Path]:
        """The project's `.claude` folders, nearest first, up to the git root or the home folder."""
        upward = self.places.upward if self.places.git_root else reversed(self.ancestry)
        below_home = takewhile(lambda folder: folder != self.places.home, upward)
        return [folder / PROJECT_FOLDER for folder in below_home if self.has_project]

    def folders_of(self, kind: str, reading: Reading) -> list[Path]:
        """The project's folders of skills, commands or agents. A worktree borrows missing ones."""
        folders = [scope / kind for scope in self.project_scopes if scope != self.config]
        own = self.places.project / PROJECT_FOLDER / kind
        if self.has_project and self.repository != self.places.project and not reading.exists(own):
            folders.append(self.repository / PROJECT_FOLDER / kind)
        return folders

    def records(self, reading: Reading) -> Any:
        """The client's own records. They change all the time, so ask only when it matters."""
        folder = self.config if self.places.variable("CLAUDE_CONFIG_DIR") else self.places.home
        file = reading.file(folder / ".claude.json")
        return file.json if file else None


def agent_key(memory: Path) -> str:
    return f"{RUNTIME}:{memory}"


def config_folder(places: Places) -> Path:
    return places.variable("CLAUDE_CONFIG_DIR") or places.home / PROJECT_FOLDER


def locate(places: Places, reading: Reading) -> Home:
    """Someone who opens a memory's own folder gets the project that it belongs to."""
    start, config = places.start, config_folder(places)
    real_config = Path(os.path.realpath(config))
    holder = start.parent if start.name == MEMORY_FOLDER else start
    if holder.parent == real_config / "projects":
        return home_of(config / "projects" / holder.name, places, reading)
    if start.parent == real_config / AGENT_MEMORY:
        return home_at(places, reading, has_project=False)
    if start.parent.name in (AGENT_MEMORY, LOCAL_AGENT_MEMORY) and len(start.parents) > 2:
        places = replace(places, start=start.parents[2])
    return home_at(places, reading)


def home_of(own_folder: Path, places: Places, reading: Reading) -> Home:
    """The home whose memory lies in a folder of `projects/`."""
    memory = own_folder / MEMORY_FOLDER
    for start in start_folders(reading, own_folder):
        home = home_at(replace(places, start=start), reading)
        if home.memory == memory or not reading.listing(memory):
            return home
    alone = home_at(replace(places, start=memory), reading, has_project=False)
    return replace(alone, own_folder=own_folder, memory=memory)


def home_at(places: Places, reading: Reading, has_project: bool = True) -> Home:
    config = config_folder(places)
    managed = places.variable("SEVENFOLD_CLAUDE_MANAGED_DIR")
    managed = managed or Path(_MANAGED.get(sys.platform, "/etc/claude-code"))
    root = repository(places, reading) if has_project else places.start
    user = config / "settings.json"
    # Shared settings count only in the start folder. Local ones follow the repository.
    shared = places.start / PROJECT_FOLDER / "settings.json"
    holders = (places.start, root) if os.path.exists(root / ".git") else (places.start,)
    local = [folder / PROJECT_FOLDER / "settings.local.json" for folder in holders]
    own = [path for path in dict.fromkeys((shared, *local)) if has_project and path != user]
    paths = [user, *own, *_managed_settings(managed, reading)]
    settings = read_settings(reading, paths, places.environ)
    is_named = places.variable("CLAUDE_CONFIG_DIR")
    name = places.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") if is_named else None
    own_folder = config / "projects" / (name or slug(root))
    return Home(
        places,
        config,
        managed,
        root,
        own_folder,
        _moved_memory(places, settings) or own_folder / MEMORY_FOLDER,
        settings,
        read_settings(reading, paths, places.environ, no_env=own),
        has_project,
    )


def _managed_settings(managed: Path, reading: Reading) -> list[Path]:
    parts = managed / "managed-settings.d"
    names = (name for name in reading.listing(parts) if not name.startswith("."))
    return [managed / "managed-settings.json", *(parts / n for n in names if n.endswith(".json"))]


def _moved_memory(places: Places, settings: Settings) -> Path | None:
    wanted = settings.get("autoMemoryDirectory", expect=str) or ""
    folder = as_folder(os.path.normpath(places.expand(wanted))) if is_path(wanted) else None
    is_too_wide = folder is None or not folder.name or (wanted[0] == "~" and folder == places.home)
    return None if is_too_wide else folder


def memory_roots(home: Home) -> list[Path]:
    """The folders that hold one memory for each subagent, the nearest first."""
    upward = home.places.upward if home.has_project else []
    own = (f / PROJECT_FOLDER / name for f in upward for name in PROJECT_MEMORY.values())
    return list(dict.fromkeys([*own, home.config / AGENT_MEMORY]))
