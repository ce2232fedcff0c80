"""What `config.yaml` says about memory, with the administrator's file laid over it."""

import contextlib
import os
from pathlib import Path
from typing import Any

from ...model.paths import is_path, real_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...places import Places
from ..files import File, UnreadableError, dig
from ..reading import Reading
from ..simple_yaml import simple_mapping
from .home import Home

_MANAGED = Path("/etc/hermes")
_VARIABLE = lazy(r"\$\{([^}]+)\}|\$(\w+)")
#: No count of characters or tokens is this large.
_IMPLAUSIBLE = 2**40


@dataclass(frozen=True)
class Settings:
    values: dict[str, Any]
    home: Home
    places: Places

    def get(self, section: str, key: str, default: object = None) -> Any:
        return (dig(self.values, section, expect=dict) or {}).get(key, default)

    def is_on(self, key: str) -> bool:
        """Hermes gives up on a `memory` section that is not a mapping."""
        is_usable = isinstance(self.values.get("memory"), dict | None)
        return is_usable and bool(self.get("memory", key, True))

    def names(self, section: str, key: str) -> list[str]:
        """A setting that takes one name, or a list."""
        value = self.get(section, key)
        listed = value if isinstance(value, list) else [value] * isinstance(value, str)
        return [name for each in listed if (name := str(each).strip())]

    def folder(self, text: str) -> Path | None:
        """Relative to the home, with `~` and variables filled in."""
        text = _VARIABLE.sub(lambda use: self.places.environ.get(use[1] or use[2], use[0]), text)
        folder = real_path(self.home.folder / self.places.expand(text)) if is_path(text) else None
        return folder if folder and os.path.isdir(folder) else None

    @property
    def working_folder(self) -> Path | None:
        """Where it works when it is not started from a shell."""
        chosen = dig(self.values, "terminal", "cwd", expect=str) or ""
        return self.folder(chosen) if chosen.startswith("~") or os.path.isabs(chosen) else None

    @property
    def model(self) -> str:
        return dig(self.values, "model", expect=str) or str(self.get("model", "default", ""))

    @property
    def file_limit(self) -> int | None:
        value = self.values.get("context_file_max_chars")
        return int(value) if is_number(value) and value and value >= 1 else None

    def window(self, model: str, reading: Reading) -> int | None:
        """The model's, if it is set or Hermes has noted it. Otherwise Hermes asks the provider."""
        noted = reading.file(self.home.folder / "context_length_cache.yaml")
        cache = dig(noted.derive(parsed)[0], "context_lengths", expect=dict) if noted else None
        sizes = [size for key, size in (cache or {}).items() if str(key).startswith(f"{model}@")]
        for size in (self.get("model", "context_length"), *reversed(sizes)):
            with contextlib.suppress(TypeError, ValueError, OverflowError):
                if 0 < int(size) < _IMPLAUSIBLE:
                    return int(size)
        return None


def read_settings(home: Home, places: Places, reading: Reading) -> Settings:
    chosen = map(places.variable, ("HERMES_MANAGED_DIR", "SEVENFOLD_HERMES_MANAGED_DIR"))
    values: dict[str, Any] = {}
    for path in (home.config, next(filter(None, chosen), _MANAGED) / home.config.name):
        if file := reading.file(path):
            own, flaw = file.derive(parsed)
            values = _overlaid(values, own)
            if flaw:
                reading.report(path, f"{flaw}, so Hermes ignores it and its defaults apply")
    if not isinstance(values.get("memory"), dict | None):
        reading.unloadable(
            home.config,
            "`memory` is not a mapping, so Hermes loads neither memory file",
            "Put its settings under it, or remove it.",
        )
    return Settings(values, home, places)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < _IMPLAUSIBLE


def parsed(file: File) -> tuple[dict[str, Any], str]:
    """A YAML mapping, or else what is wrong. That never quotes the file, which may hold keys."""
    if not file.encoding and (simple := simple_mapping(file.text)):
        return simple, ""
    from yaml import YAMLError

    from .. import bounded_yaml

    if file.encoding:
        return {}, f"it is not UTF-8 ({file.encoding})"
    try:
        value = bounded_yaml.load(file.text) or {}
    except UnreadableError as error:
        return {}, f"it {error}"
    except (YAMLError, *bounded_yaml.CRASHES) as error:
        mark = getattr(error, "problem_mark", None)
        return {}, "it is not valid YAML" + (f" (line {mark.line + 1})" if mark else "")
    return (value, "") if isinstance(value, dict) else ({}, "it is not a mapping of settings")


def _overlaid(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Section by section. Nothing that is read here lies deeper."""
    merged = dict(base)
    for key, value in over.items():
        if isinstance(old := base.get(key), dict) and isinstance(value, dict | None):
            value = old | (value or {})
        merged[key] = value
    return merged
