"""The plugins that are installed and enabled for a project."""

import os
from pathlib import Path

from ...model.quick import dataclass
from ..files import dig
from ..reading import Reading
from .home import Home
from .projects import as_folder

PLUGINS_FOLDER = "plugins"


@dataclass(frozen=True, slots=True)
class Plugin:
    name: str
    skills: tuple[Path, ...]
    commands: tuple[Path, ...]
    agents: tuple[Path, ...]
    """Each is a folder of them, or a single one."""


def enabled_plugins(reading: Reading, home: Home) -> list[Plugin]:
    wanted = [
        key for key, on in (home.settings.get("enabledPlugins", expect=dict) or {}).items() if on
    ]
    if not wanted:
        return []
    installed = _json(reading, home.config / PLUGINS_FOLDER / "installed_plugins.json")
    markets = _json(reading, home.config / PLUGINS_FOLDER / "known_marketplaces.json")
    plugins = []
    for key in wanted:
        name, _, market = key.partition("@")
        installs = dig(installed, "plugins", key, expect=list) or []
        folder = next(filter(None, (_folder(install, home) for install in installs)), None)
        if folder and (known := dig(markets, market, expect=dict)):
            manifest = _json(reading, folder / ".claude-plugin/plugin.json")
            plugins.append(_plugin(name, folder, manifest or _market_entry(reading, known, name)))
    return plugins


def _plugin(name: str, folder: Path, manifest: object) -> Plugin:
    """A manifest's skills add to the usual folder. Its commands and agents replace theirs."""

    def declared(kind: str) -> tuple[Path, ...]:
        named = dig(manifest, kind, expect=list) or [dig(manifest, kind, expect=str)]
        paths = (as_folder(os.path.normpath(folder / n)) for n in named if isinstance(n, str))
        return tuple(path for path in paths if path and path.is_relative_to(folder))

    return Plugin(
        dig(manifest, "name", expect=str) or name,
        tuple(dict.fromkeys((folder / "skills", *declared("skills")))),
        declared("commands") or (folder / "commands",),
        declared("agents") or (folder / "agents",),
    )


def _market_entry(reading: Reading, market: object, name: str) -> object:
    """It stands in for a plugin's missing manifest."""
    folder = as_folder(dig(market, "installLocation", expect=str))
    catalog = _json(reading, folder / ".claude-plugin/marketplace.json") if folder else None
    entries = dig(catalog, "plugins", expect=list) or ()
    return next((entry for entry in entries if dig(entry, "name", expect=str) == name), None)


def _json(reading: Reading, path: Path) -> object:
    return file.json if (file := reading.file(path)) else None


def _folder(install: object, home: Home) -> Path | None:
    project = as_folder(dig(install, "projectPath", expect=str))
    if project not in (None, home.places.start, home.places.project, home.repository):
        return None
    return as_folder(dig(install, "installPath", expect=str))
