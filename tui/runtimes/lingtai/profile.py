"""How one agent is set up, and by which release's rules it loads its memory."""

import os

from ...model.present import beats, last_beat, now
from ...model.quick import dataclass
from ...places import Places
from ..files import dig
from ..reading import Reading
from .layout import Layout
from .limits import ALIVE_SECONDS, Release
from .prompt import Prompt, parse, read_mirror
from .settings import Settings, skill_paths
from .version import Kernel, identify


@dataclass(frozen=True)
class Profile:
    settings: Settings
    kernel: Kernel
    mirror: Prompt
    identity_override: str
    """Text in the launch settings that overwrites the identity at each reload."""

    @property
    def release(self) -> Release:
        return self.kernel.release

    @property
    def has_codex(self) -> bool:
        return self.release.has_codex

    @property
    def codex_cap(self) -> int:
        own = dig(self.settings.capabilities, "codex", "codex_limit", expect=int)
        return self.release.codex_cap if own is None else own

    @property
    def skill_paths(self) -> list[str]:
        is_declared = self.settings.next_capabilities is not None
        names = [self.release.skills_section] if is_declared else ["skills", "library"]
        return [path for name in names for path in skill_paths(self.settings.capabilities, name)]

    @property
    def loads_identity_and_pins(self) -> bool:
        return not self.release.needs_psyche or self.has("psyche")

    @property
    def pad_is_written_back(self) -> bool:
        running = self.settings.running_capabilities or self.settings.next_capabilities
        return self.release.needs_psyche and running is not None and "psyche" not in running

    def has(self, capability: str) -> bool:
        """At the next start. Without launch settings to say, every layer counts as loaded."""
        declared = self.settings.next_capabilities
        if self.release.catalogs_on_by_default:
            is_off = (declared or {}).get(capability, {}) is None
            return not is_off and capability not in self.settings.disabled
        return declared is None or capability in declared


def read_profile(
    reading: Reading, layout: Layout, places: Places, stamped: str, alive: bool
) -> Profile:
    settings = Settings.read(reading, layout)
    file = reading.file(layout.prompt_mirror)
    mirror = file.derive(read_mirror) if file else parse("")
    kernel = identify(reading, layout, places, settings, mirror, stamped, alive)
    can_be_set = kernel.release.identity_can_be_set_at_launch
    override = _identity_override(reading, layout, places, settings) if can_be_set else ""
    return Profile(settings, kernel, mirror, override)


def is_alive(layout: Layout) -> bool:
    """By the heartbeat alone: a stopped agent's `state` can still say active."""
    return beats(str(layout.heartbeat), ALIVE_SECONDS)


def silence(layout: Layout) -> float | None:
    """The seconds since the last heartbeat, if there is one."""
    return None if (beat := last_beat(str(layout.heartbeat))) is None else now() - beat


def is_same_file(one: os.PathLike[str], other: os.PathLike[str]) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _identity_override(reading: Reading, layout: Layout, places: Places, settings: Settings) -> str:
    named = settings.path("lingtai_file", layout, places)
    if named is None or is_same_file(named, layout.launch_settings):
        return settings.inline("lingtai")
    if (file := reading.file(named)) is None:
        return settings.inline("lingtai")
    return "" if is_same_file(named, layout.identity) else file.lf_text
