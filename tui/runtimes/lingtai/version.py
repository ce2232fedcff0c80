"""Which release runs an agent: by its own word where it leaves one, else by signs on disk."""

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.visible import excerpt
from ...places import Places
from ..files import dig
from ..reading import Reading
from .layout import Layout
from .limits import (
    NEWEST_CHECKED,
    OLDEST_CHECKED,
    SUPPLEMENT_FOOTER,
    Release,
    Style,
    Version,
    release_of,
)
from .prompt import TOOLS_OPENING, Prompt, heading
from .settings import Capabilities, Settings, skill_paths

_NUMBERS = lazy(r"(\d{1,6})\.(\d{1,6})(?:\.(\d{1,6}))?")
_INSTALLED = lazy(r"lingtai-(\d.*)\.dist-info")
_UNCHECKED = "so it may load memory in another way and its figures are estimates."


@dataclass(frozen=True)
class Kernel:
    release: Release
    number: Version
    """As near as is known."""
    version: str
    notice: str
    is_upgraded: bool
    """Another release left the mirror and the built-in skills that are on disk."""


def identify(
    reading: Reading,
    layout: Layout,
    places: Places,
    settings: Settings,
    mirror: Prompt,
    stamped: str,
    alive: bool,
) -> Kernel:
    """`stamped` is the version in the event log. Releases before 0.15.3 leave none there."""
    signs = release_of(_by_signs(reading, layout, settings, mirror, alive))
    installed = _installed(reading, layout, places, settings)
    # A running agent keeps the release that it started with, whatever was installed since.
    if alive and (stamped or _release(installed, signs).has_codex != signs.has_codex):
        installed = ""
    version = excerpt(installed or stamped, 40)
    release = _release(version, signs)
    was_codex = bool({"codex", "library"} & mirror.catalogs.keys())
    is_upgraded = bool(installed and stamped and installed != stamped)
    is_upgraded |= was_codex and not release.has_codex
    number = _numbers(version) or release.since
    return Kernel(release, number, version, _notice(reading, layout, version), is_upgraded)


def _numbers(version: str) -> Version | None:
    found = _NUMBERS.match(version)
    return tuple(int(part or 0) for part in found.groups()) if found else None


def _release(version: str, otherwise: Release) -> Release:
    return release_of(numbers) if (numbers := _numbers(version)) else otherwise


def _notice(reading: Reading, layout: Layout, version: str) -> str:
    oldest, newest = (".".join(map(str, end)) for end in (OLDEST_CHECKED, NEWEST_CHECKED))
    numbers = _numbers(version) if _NUMBERS.fullmatch(version) else None
    if version and not (numbers and OLDEST_CHECKED <= numbers <= NEWEST_CHECKED):
        checked = f"the releases checked ({oldest} to {newest})"
        return f"LingTai {version} is not among {checked}, {_UNCHECKED}"
    if reading.exists(layout.agent_record):
        return f"A LingTai newer than {newest} wrote system/agent_record.json, {_UNCHECKED}"
    return ""


def _installed(reading: Reading, layout: Layout, places: Places, settings: Settings) -> str:
    """The release in the environment that the launch settings name."""
    if (venv := settings.path("venv_path", layout, places)) is None:
        return ""
    for python in (*reading.folders(venv / "lib"), venv / "Lib"):
        for name in reading.listing(python / "site-packages"):
            if found := _INSTALLED.fullmatch(name):
                return found[1]
    return ""


def _by_signs(
    reading: Reading, layout: Layout, settings: Settings, mirror: Prompt, alive: bool
) -> Version:
    """A release that sends what this agent's does. The two that are checked most win a tie."""
    if layout.has_early_names:
        return OLDEST_CHECKED
    if not _has_codex(reading, layout, settings, mirror, alive):
        return _knowledge_release(reading, layout, mirror)
    return _codex_release(reading, layout, settings, mirror)


def _codex_release(reading: Reading, layout: Layout, settings: Settings, mirror: Prompt) -> Version:
    index = mirror.catalogs.get("codex", "")
    if index.endswith(SUPPLEMENT_FOOTER) or mirror.identity_is_prose:
        return (0, 9, 2) if index.partition("\n")[0].endswith("/50 entries:") else (0, 7, 5)
    if reading.exists(layout.built_in_skills / "capabilities/lingtai-kernel-anatomy"):
        return (0, 7, 4)
    if reading.exists(layout.built_in_skills) or skill_paths(settings.capabilities, "library"):
        return (0, 6, 0)
    is_shared = reading.exists(layout.home.with_name(layout.own_library.name))
    return (0, 6, 0) if reading.exists(layout.own_library) and not is_shared else (0, 5, 21)


def _has_codex(
    reading: Reading, layout: Layout, settings: Settings, mirror: Prompt, alive: bool
) -> bool:
    def by_names(names: Capabilities | set[str]) -> bool | None:
        if "knowledge" in names:
            return False
        if "codex" in names:
            return True
        return False if "skills" in names else True if "library" in names else None

    last = by_names(settings.running_capabilities)
    # Later kernels ignore the old names, so only the new ones in init.json announce a change.
    if last is False or (by_names(settings.capabilities) is False and not alive):
        return False
    for verdict in (last, by_names(set(mirror.catalogs)), by_names(settings.capabilities)):
        if verdict is not None:
            return verdict
    if "psyche" in settings.capabilities or settings.mentions("soul"):
        return True
    if dig(settings.launch, "manifest", "capabilities", expect=dict) is not None:
        return False  # An earlier kernel would need `soul` in such launch settings.
    return reading.exists(layout.codex) and not reading.exists(layout.knowledge)


def _knowledge_release(reading: Reading, layout: Layout, mirror: Prompt) -> Version:
    if {"codex", "library"} & mirror.catalogs.keys():
        return NEWEST_CHECKED
    if mirror.style in (Style.XML, Style.TAGGED):
        return (0, 9, 7) if mirror.style is Style.XML else (0, 10, 2)
    if not mirror.is_whole or TOOLS_OPENING not in mirror.head:
        return NEWEST_CHECKED
    if heading("meta_guidance") in mirror.head.rpartition(TOOLS_OPENING)[2]:
        return NEWEST_CHECKED
    if heading("meta_guidance") + "Resident kernel guidance" in mirror.tail:
        return (0, 15, 0)
    if mirror.tail.startswith(heading("character")):
        return (0, 11, 0)
    if "skills" not in mirror.catalogs:
        return (0, 9, 7)  # From 0.10.2 the catalogs are on by default.
    identity = reading.file(layout.identity)
    own = identity.lf_text if identity and identity.text.strip() else None
    return (0, 10, 6) if own and own + TOOLS_OPENING in mirror.head else (0, 11, 0)
