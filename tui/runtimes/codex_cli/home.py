"""Codex CLI's own folder, and a project as a session that starts in one of its folders sees it."""

import os
from dataclasses import replace
from pathlib import Path

from ...model.paths import is_path, real_path
from ...model.quick import dataclass
from ...model.text.lines import BOM
from ...places import Places
from ..opening import start_of
from ..reading import Reading
from ..worktrees import linked_git_folder
from .settings import CONFIG_NAME, Settings

RUNTIME = "codex-cli"
HOME_VARIABLE = "CODEX_HOME"
FOLDER_NAME = ".codex"
AGENTS_NAME, OVERRIDE_NAME = "AGENTS.md", "AGENTS.override.md"
SUMMARY_NAME, HANDBOOK_NAME = "memory_summary.md", "MEMORY.md"
MEMORY_FOLDERS = {"v1": "memories", "v2": "memories_v2"}
RAW_NAME, RECAPS_FOLDER = "raw_memories.md", "rollout_summaries"
BUNDLED_FOLDER = Path("skills", ".system")
#: The program makes this when it first runs.
_INSTALLED_MARK = "installation_id"
_VERSION_WORDS = ([b"v1"], [f"{BOM}v1".encode()])


@dataclass(frozen=True)
class Home:
    folder: Path | None
    """None for a copy of the memories folder alone."""
    memories: Path
    system: Path
    user: Path
    """The person's home folder."""
    settings: Settings
    is_copy: bool
    """It has no settings and the program never ran in it, so what is switched on is not known."""
    chain: tuple[Path, ...] = ()
    """From the project's root down to the start folder. Empty where there is no project."""
    trusted: tuple[Path, ...] = ()
    """Those of `chain` whose own settings count."""
    is_untrusted: bool = False
    is_rooted: bool = False
    """A marker was found. With none, each folder is a project of its own."""

    @property
    def root(self) -> Path | None:
        return self.chain[0] if self.chain else None

    @property
    def key(self) -> str:
        return agent_key(self.root or self.summary)

    @property
    def summary(self) -> Path:
        return self.memories / SUMMARY_NAME

    @property
    def handbook(self) -> Path:
        return self.memories / HANDBOOK_NAME

    @property
    def memory_folders(self) -> list[Path]:
        """Of both versions, since the one that is not in use is no more ours to change."""
        others = (self.folder / name for name in MEMORY_FOLDERS.values() if self.folder)
        return list(dict.fromkeys([self.memories, *others]))

    @property
    def names(self) -> list[str]:
        """Of the instruction files in one folder, the first is the only one that loads."""
        return list(dict.fromkeys([OVERRIDE_NAME, AGENTS_NAME, *self.settings.fallback_names]))


def agent_key(root_or_summary: Path) -> str:
    return f"{RUNTIME}:{root_or_summary}"


def home_folder(places: Places) -> Path:
    return real_path(places.variable(HOME_VARIABLE) or places.home / FOLDER_NAME)


def is_memories(reading: Reading, folder: Path) -> bool:
    """By its own marks. Other runtimes have a `memories/MEMORY.md` too."""

    def has(*names: str) -> bool:
        return any(reading.exists(folder / name) for name in names)

    is_named = folder.name in MEMORY_FOLDERS.values()
    if has(SUMMARY_NAME):
        is_versioned = (start_of(folder / SUMMARY_NAME, 16) or b"").split()[:1] in _VERSION_WORDS
        return is_named or is_versioned or has(RAW_NAME, RECAPS_FOLDER)
    if is_named and folder.parent.name == FOLDER_NAME:
        return has(HANDBOOK_NAME, RAW_NAME, RECAPS_FOLDER)
    return has(HANDBOOK_NAME) and has(RAW_NAME, RECAPS_FOLDER)


def open_home(places: Places, reading: Reading, folder: Path, start: Path | None = None) -> Home:
    """With `start`, the project that a session in that folder works in."""
    system = _system_folder(places)
    managed = Settings().with_file(reading, system / f"managed_{CONFIG_NAME}")
    own = Settings().with_file(reading, system / CONFIG_NAME)
    own = own.with_file(reading, folder / CONFIG_NAME)
    # A project's own settings can neither move its root nor make it trusted.
    outer = own.under(managed)
    rooted = _down_from_root(reading, start, outer.root_markers) if start else ()
    chain = rooted or ((start,) if start else ())
    repository = _repository(reading, start) if start and outer.projects else ()
    trusted = tuple(f for f in chain if outer.trust(f, chain[0], *repository) == "trusted")
    for path in (each / FOLDER_NAME for each in trusted if each / FOLDER_NAME != folder):
        own = own.with_file(reading, path / CONFIG_NAME)
    settings = own.under(managed)
    return Home(
        folder,
        folder / MEMORY_FOLDERS[settings.memory_version],
        system,
        real_path(places.home),
        settings,
        not any(reading.exists(folder / name) for name in (CONFIG_NAME, _INSTALLED_MARK)),
        chain,
        trusted,
        outer.trust(*chain[-1:], *repository) == "untrusted",
        bool(rooted),
    )


def open_memories(places: Places, reading: Reading, memories: Path) -> Home:
    """The home around a memories folder, if it lies in one, set to that folder's version."""
    version = next((v for v, name in MEMORY_FOLDERS.items() if name == memories.name), None)
    if version is None:
        system, user = _system_folder(places), real_path(places.home)
        return Home(None, memories, system, user, Settings(), is_copy=True)
    home = open_home(places, reading, memories.parent)
    if home.is_copy:
        settings = home.settings.under(Settings({"memories": {"version": version}}))
        return replace(home, memories=memories, settings=settings)
    return home


def _system_folder(places: Places) -> Path:
    return places.variable("SEVENFOLD_CODEX_CLI_SYSTEM_DIR") or Path("/etc/codex")


def _down_from_root(reading: Reading, start: Path, markers: list[str]) -> tuple[Path, ...]:
    upward = (start, *start.parents)
    markers = list(filter(is_path, markers))
    marked = (n for n, f in enumerate(upward) if any(reading.exists(f / m) for m in markers))
    return next((upward[depth::-1] for depth in marked), ())


def _repository(reading: Reading, start: Path) -> tuple[Path, ...]:
    """The git root, and for a linked worktree the main one, whose trust it shares."""
    root = next((f for f in (start, *start.parents) if reading.exists(f / ".git")), None)
    if root is None:
        return ()
    # Codex goes by the shape of this path, where git goes by `commondir`.
    inner = Path(os.path.normpath(linked_git_folder(root, reading) or root))
    return (root, inner.parent.parent.parent) if inner.parent.name == "worktrees" else (root,)
