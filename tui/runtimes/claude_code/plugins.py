"""The plugins that are installed and enabled for a project."""

from dataclasses import dataclass
from pathlib import Path

from ..files import dig
from ..reading import Reading
from .home import Home
from .projects import as_folder

PLUGINS_FOLDER = "plugins"


@dataclass(frozen=True, slots=True)
class Plugin:
    name: str
    folder: Path


def enabled_plugins(reading: Reading, home: Home) -> list[Plugin]:
    wanted = [
        key for key, on in (home.settings.get("enabledPlugins", expect=dict) or {}).items() if on
    ]
    if not wanted:
        return []
    installed, markets = (
        file.json if (file := reading.file(home.config / PLUGINS_FOLDER / name)) else None
        for name in ("installed_plugins.json", "known_marketplaces.json")
    )
    plugins = []
    for key in wanted:
        name, _, market = key.partition("@")
        installs = dig(installed, "plugins", key, expect=list) or []
        folder = next(filter(None, (_folder(install, home) for install in installs)), None)
        if folder and dig(markets, market, expect=dict):
            manifest = reading.file(folder / ".claude-plugin/plugin.json")
            own_name = dig(manifest.json, "name", expect=str) if manifest else None
            plugins.append(Plugin(own_name or name, folder))
    return plugins


def _folder(install: object, home: Home) -> Path | None:
    project = as_folder(dig(install, "projectPath", expect=str))
    if project not in (None, home.places.start, home.places.project, home.repository):
        return None
    return as_folder(dig(install, "installPath", expect=str))
