"""Where to look and where to keep state, worked out once from the environment."""

import os
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from . import cache
from .model.errors import UsageError
from .model.quick import dataclass

_ON_LINUX = {
    "user_state_path": ("XDG_STATE_HOME", "~/.local/state"),
    "user_config_path": ("XDG_CONFIG_HOME", "~/.config"),
    "user_cache_path": ("XDG_CACHE_HOME", "~/.cache"),
}


@dataclass(frozen=True)
class Places:
    start: Path
    environ: Mapping[str, str]

    @classmethod
    def at(cls, path: Path, environ: Mapping[str, str] = os.environ) -> "Places":
        """A file stands for the folder that holds it."""
        path = path.expanduser()
        if not os.path.exists(path):
            raise UsageError(f"{path}: no such folder.")
        return cls((path if path.is_dir() else path.parent).resolve(), environ)

    def variable(self, name: str) -> Path | None:
        value = self.environ.get(name)
        return Path(os.path.abspath(self.expand(value))) if value else None

    def expand(self, path: str) -> Path:
        return self.home / path[2:] if path == "~" or path.startswith("~/") else Path(path)

    @property
    def home(self) -> Path:
        return Path(self.environ.get("HOME") or Path.home())

    @property
    def git_root(self) -> Path | None:
        """Asked afresh each time, since a repository can be made while the app is open."""
        return next((folder for folder, mark in self._git_marks if os.path.exists(mark)), None)

    @cached_property
    def _git_marks(self) -> list[tuple[Path, str]]:
        return [(each, os.path.join(each, ".git")) for each in (self.start, *self.start.parents)]

    @property
    def project(self) -> Path:
        return self.git_root or self.start

    @property
    def upward(self) -> list[Path]:
        """The start folder, then each above it as far as the git root."""
        depth = len(self.start.parts) - len(self.project.parts)
        return [self.start, *self.start.parents[:depth]]

    @property
    def state(self) -> Path:
        return self.variable("SEVENFOLD_HOME") or self._platform_folder("user_state_path")

    @property
    def config(self) -> Path:
        return self.variable("SEVENFOLD_HOME") or self._platform_folder("user_config_path")

    @property
    def cache(self) -> str:
        return cache.folder(self.environ)

    @property
    def vocabularies(self) -> Path:
        if chosen := self.variable("TIKTOKEN_CACHE_DIR"):
            return chosen
        own = self.variable("SEVENFOLD_HOME") or self._platform_folder("user_cache_path")
        return own / "tiktoken"

    @property
    def offline(self) -> bool:
        return self.environ.get("SEVENFOLD_OFFLINE", "0") not in ("", "0")

    @staticmethod
    def _platform_folder(kind: str) -> Path:
        variable, usual = _ON_LINUX[kind]
        if sys.platform == "linux" and variable not in os.environ:
            return Path(os.path.expanduser(usual), "sevenfold")  # Spares most people the import.
        from platformdirs import PlatformDirs

        folder: Path = getattr(PlatformDirs("sevenfold", appauthor=False), kind)
        return folder
