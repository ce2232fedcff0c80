"""An installation's settings, and what they come to for each of its agents."""

import math
import os
import re
from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...places import Places
from ..files import dig
from ..reading import Reading
from . import config_file

MAIN = "main"
_VARIABLE = lazy(r"\$\{([A-Z_][A-Z0-9_]*)\}")
_ASSIGNMENT = lazy(r"""^(?:export )?(\w++) *= *["']?([^"'\n]*)""", re.MULTILINE)


def home_folder(places: Places) -> Path:
    return places.variable("OPENCLAW_HOME") or places.home


def named_by(variable: str, places: Places) -> Path | None:
    """In these, `~` is OpenClaw's own idea of the home folder."""
    environ = {variable: places.environ.get(variable, ""), "HOME": str(home_folder(places))}
    return Places(places.start, environ).variable(variable)


@dataclass(frozen=True)
class Settings:
    path: Path | None
    values: dict[str, Any]
    places: Places
    reading: Reading

    @classmethod
    def read(cls, path: Path | None, places: Places, reading: Reading) -> "Settings":
        return cls(path, config_file.load(path, reading, places) if path else {}, places, reading)

    @cached_property
    def roster(self) -> dict[str, dict[str, Any]]:
        """Each agent's own settings by its id, from `agents.entries` or the older `agents.list`."""
        keyed = dig(self.values, "agents", "entries", expect=dict)
        listed = dig(self.values, "agents", "list", expect=list) or []
        pairs = keyed.items() if keyed else ((dig(e, "id", expect=str), e) for e in listed)
        roster: dict[str, dict[str, Any]] = {}
        for name, entry in pairs:
            if isinstance(entry, dict):
                roster.setdefault(_agent_id(name or ""), entry)
        return roster or {MAIN: {}}

    @cached_property
    def variables(self) -> Mapping[str, object]:
        """The environment that the runtime would have: ours, and what its own files add."""
        file = self.path and self.reading.file(self.path.with_name(".env"))
        given = dig(self.values, "env", expect=dict) or {}
        added = {
            **given,
            **(dig(given, "vars", expect=dict) or {}),
            **dict(_ASSIGNMENT.findall(file.lf_text) if file else ()),
        }
        return ChainMap(cast(dict[str, object], self.places.environ), added)

    @property
    def default_agent(self) -> str | None:
        """The one that has the default workspace. A roster with explicit owners has none."""
        is_explicit = dig(self.values, "agents", "ownership", expect=str) == "explicit"
        if is_explicit and len(self.roster) > 1:
            return None
        marked = (name for name, entry in self.roster.items() if entry.get("default") is True)
        return next(marked, next(iter(self.roster)))

    def of_agent(self, agent: str, *keys: str) -> Any:
        """Its own value, or else that in `agents.defaults`."""
        own = dig(self.roster.get(agent), *keys, expect=object)
        return dig(self.values, "agents", "defaults", *keys, expect=object) if own is None else own

    def number(self, value: object, name: str, default: int, least: int = 1) -> int:
        if value is None:
            return default
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if is_number and isinstance(value, int | float) and least <= value < math.inf:
            return int(value)
        if self.path:
            cause = f"{name} must be a number, {least} or more. {default:,} is assumed."
            self.reading.unloadable(self.path, f"broken settings: {cause}", "Mend that value.")
        return default

    def limit(self, agent: str, name: str, default: int) -> int:
        return self.number(self.of_agent(agent, name), name, default)

    def folder(self, value: object) -> Path | None:
        """A relative path is taken from the settings' folder, for want of the gateway's own."""
        if not (self.path and isinstance(value, str) and (text := value.replace("\0", "").strip())):
            return None
        text = _VARIABLE.sub(lambda found: str(self.variables.get(found[1], found[0])), text)
        text = text.encode("utf-8", "replace").decode()
        if text == "~" or text.startswith("~/"):
            return home_folder(self.places) / text[2:]
        return Path(os.path.normpath(self.path.parent / text))

    def folders(self, *keys: str) -> list[Path]:
        return list(filter(None, map(self.folder, dig(self.values, *keys, expect=list) or [])))


def _agent_id(name: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", name.strip().lower()).strip("-")[:64] or MAIN
