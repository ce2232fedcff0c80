"""Where an installation keeps its agents: its state folder, its settings and their workspaces."""

import os
import re
from pathlib import Path

from ...model.paths import real_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...places import Places
from ..files import dig
from ..reading import Reading
from . import config_file
from .settings import Settings, home_folder, named_by
from .versions import MEMORY

RUNTIME = "openclaw"
STATE_NAME = lazy(r"\.(?:openclaw(?:-[\w-]+)?|clawdbot)")
VARIABLES = tuple(
    f"OPENCLAW_{name}" for name in ("STATE_DIR", "CONFIG_PATH", "HOME", "PROFILE", "WORKSPACE_DIR")
)
WORKSPACE = "workspace"
_PROFILE = ".openclaw-"


@dataclass(frozen=True)
class Home:
    """One agent's places."""

    id: str
    workspace: Path
    config: Path | None = None
    state: Path | None = None
    """None for a workspace that no known installation uses."""
    agent_folder: Path | None = None
    works_in: Path | None = None
    """A project that its settings give it to run in."""

    @property
    def pad(self) -> Path:
        return self.workspace / MEMORY


@dataclass(frozen=True)
class Installation:
    state: Path
    config: Path
    workspace: Path
    """The default one."""

    @classmethod
    def in_folder(cls, state: Path, reading: Reading) -> "Installation":
        workspaces = [state / WORKSPACE]
        if state.name.startswith(_PROFILE):  # Before 2026.8, a profile's lay in the main folder.
            profile = state.name.removeprefix(_PROFILE)
            workspaces.append(state.with_name(".openclaw") / f"{WORKSPACE}-{profile}")
        config = config_in(state, reading) or state / config_file.NAMES[0]
        return cls(state, config, next(filter(reading.exists, workspaces), workspaces[0]))

    @classmethod
    def of_user(cls, places: Places, reading: Reading) -> "Installation":
        """The one that `openclaw` would use in this environment."""
        home, profile = home_folder(places), places.environ.get("OPENCLAW_PROFILE", "").strip()
        usual = [home / ".openclaw", home / ".clawdbot"]
        if re.fullmatch(r"[\w-]+", profile) and profile.lower() != "default":
            usual = [home / f"{_PROFILE}{profile}"]
        existing = next(filter(reading.exists, usual), usual[0])
        found = cls.in_folder(
            real_path(named_by("OPENCLAW_STATE_DIR", places) or existing), reading
        )
        config = named_by("OPENCLAW_CONFIG_PATH", places) or found.config
        workspace = places.variable("OPENCLAW_WORKSPACE_DIR") or found.workspace
        return cls(found.state, config, workspace)

    def homes(self, settings: Settings, is_users: bool) -> list[Home]:
        """The default agent comes first."""
        homes = []
        shared = settings.folder(dig(settings.values, "agents", "defaults", WORKSPACE, expect=str))
        for name in sorted(settings.roster, key=lambda name: name != settings.default_agent):
            entry = settings.roster[name]
            if name == settings.default_agent:
                usual = shared or self.workspace
            else:
                usual = shared / name if shared else self.state / f"{WORKSPACE}-{name}"
            workspace = settings.folder(entry.get(WORKSPACE)) or usual
            own = settings.folder(entry.get("agentDir")) or self.state / "agents" / name / "agent"
            cwd = settings.folder(settings.of_agent(name, "cwd"))
            workspace, own = (self._here(p, settings.reading, is_users) for p in (workspace, own))
            homes.append(
                Home(name, workspace, self.config, self.state, own, cwd and real_path(cwd))
            )
        return homes

    def _here(self, folder: Path, reading: Reading, is_users: bool) -> Path:
        """A copy's settings still name the folders of the original, or of a container."""
        is_there = reading.exists(folder)
        if not folder.is_relative_to(self.state) and not (is_users and is_there):
            named = [n for n, part in enumerate(folder.parts) if STATE_NAME.fullmatch(part)]
            tails = [folder.parts[n + 1 :] for n in named] + [(folder.name,)] * (not is_there)
            copies = (self.state.joinpath(*tail) for tail in tails)
            folder = next(filter(reading.exists, copies), folder)
        return Path(os.path.realpath(folder))


def config_in(folder: Path, reading: Reading) -> Path | None:
    return next(filter(reading.exists, (folder / name for name in config_file.NAMES)), None)
