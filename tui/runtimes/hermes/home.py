"""Where one Hermes profile keeps its files."""

import os
import sys
from pathlib import Path

from ...model.paths import real_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...places import Places
from ..opening import start_of
from ..reading import Reading

RUNTIME = "hermes"
OWN_NAMES = (".hermes.md", "HERMES.md")
HOME_NAME, MEMORIES, PROFILES = ".hermes", "memories", "profiles"
STORE_NAMES = PAD_NAME, PROFILE_NAME = "MEMORY.md", "USER.md"
SOUL_NAME, CONFIG_NAME, DATABASE_NAME = "SOUL.md", "config.yaml", "state.db"
_PROFILE_ID = lazy(r"[a-z0-9][a-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Home:
    folder: Path
    memories: Path
    """The folder itself, for a copy of the two files under another name."""

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder, folder / MEMORIES)

    @property
    def key(self) -> str:
        return f"{RUNTIME}:{self.memories}"

    @property
    def is_profile(self) -> bool:
        return self.folder.parent.name == PROFILES and self.memories != self.folder

    @property
    def name(self) -> str:
        return self.folder.name if self.is_profile else RUNTIME

    @property
    def root(self) -> "Home":
        """The default profile, which holds the others."""
        return Home.at(self.folder.parents[1]) if self.is_profile else self

    @property
    def pad(self) -> Path:
        return self.memories / PAD_NAME

    @property
    def profile(self) -> Path:
        return self.memories / PROFILE_NAME

    @property
    def soul(self) -> Path:
        return self.folder / SOUL_NAME

    @property
    def config(self) -> Path:
        return self.folder / CONFIG_NAME

    @property
    def database(self) -> Path:
        return self.folder / DATABASE_NAME

    @property
    def skills(self) -> Path:
        return self.folder / "skills"

    def has_files(self, reading: Reading) -> bool:
        """A project's `.hermes` may hold only the plans that Hermes made there."""
        own = self.pad, self.profile, self.soul, self.config, self.database, self.folder / PROFILES
        return reading.exists(self.folder) and any(map(reading.exists, own))

    def family(self, reading: Reading) -> list["Home"]:
        """The default profile, whether it exists or not, and then the named ones."""
        named = reading.folders(self.root.folder / PROFILES)
        return [self.root, *(Home.at(each) for each in named if _PROFILE_ID.fullmatch(each.name))]

    def active(self, reading: Reading) -> "Home":
        """The profile that a bare `hermes` starts, given this as its home."""
        if self.is_profile or not reading.size(chosen := self.folder / "active_profile"):
            return self
        name = (start_of(chosen, 100) or b"").decode(errors="replace").strip()
        return next((home for home in self.family(reading)[1:] if home.name == name), self)


def lock_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.lock")


def named_home(places: Places) -> Home | None:
    folder = places.variable("HERMES_HOME")
    return Home.at(real_path(folder)) if folder else None


def usual_home(places: Places) -> Home:
    if sys.platform == "win32":
        local = places.variable("LOCALAPPDATA") or places.home / "AppData" / "Local"
        return Home.at(local / RUNTIME)
    return Home.at(real_path(places.home / HOME_NAME))


def own_file(folder: Path, reading: Reading) -> Path | None:
    """The nearest file that only Hermes reads, as far up as the git root."""
    paths = (each / name for each in Places(folder, {}).upward for name in OWN_NAMES)
    return next((path for path in paths if reading.exists(path) and not os.path.isdir(path)), None)
