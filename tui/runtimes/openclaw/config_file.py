"""`openclaw.json`: JSON5, in which `$include` brings in other files."""

import os
import re
from functools import reduce
from pathlib import Path
from typing import Any

from ...model.paths import is_path, real_path
from ...model.text.lines import BOM
from ...places import Places
from ..files import File
from ..reading import Reading

NAMES = ("openclaw.json", "clawdbot.json")
_INCLUDE = "$include"
_DEEPEST = 10
_MOST_INCLUDES = 200
#: The JSON5 parser is slow, and real settings are a hundredth of this.
_LONGEST_JSON5 = 200_000


class BrokenError(Exception):
    def __init__(self, path: Path, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.path, self.line = path, line


def load(path: Path, reading: Reading, places: Places) -> dict[str, Any]:
    """Broken settings are reported, and count as none."""
    if (file := reading.file(path)) is None:
        return {}
    roots = places.environ.get("OPENCLAW_INCLUDE_ROOTS", "").split(os.pathsep)
    allowed = [real_path(p) for p in (path.parent, *map(places.expand, filter(None, roots)))]
    try:
        if isinstance(values := _Includes(reading, allowed).of_file(file, ()), dict):
            return values
        raise BrokenError(path, "it does not hold an object")
    except BrokenError as error:
        message = f"broken settings: {error}. OpenClaw's default limits are assumed."
        reading.unloadable(error.path, message, "Mend it, or run `openclaw doctor`.", error.line)
    except RecursionError:
        reading.unloadable(path, "broken settings: they are nested too deeply.")
    return {}


def parse_json5(text: str) -> Any:
    """Raises ValueError, with a cause that quotes nothing."""
    if len(text) > _LONGEST_JSON5:
        raise ValueError(f"it is over the limit of {_LONGEST_JSON5:,} characters for JSON5")
    import json5

    try:
        return json5.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.match(r"<string>:(\d+)", str(error))
        raise ValueError("it is not JSON5" + (f" at line {line[1]}" if line else "")) from error


class _Includes:
    def __init__(self, reading: Reading, allowed: list[Path]) -> None:
        self._reading, self._allowed, self._count = reading, allowed, 0

    def of_file(self, file: File, outer: tuple[Path, ...]) -> Any:
        value, flaw = file.derive(_parsed)
        if flaw:
            line = re.search(r"at line (\d+)", flaw)
            raise BrokenError(file.path, flaw, int(line[1]) if line else 1)
        return self._expand(value, (*outer, file.path)) if _INCLUDE in file.text else value

    def _expand(self, value: Any, chain: tuple[Path, ...]) -> Any:
        if isinstance(value, list):
            return [self._expand(item, chain) for item in value]
        if not isinstance(value, dict):
            return value
        own = {key: self._expand(item, chain) for key, item in value.items() if key != _INCLUDE}
        if _INCLUDE not in value:
            return own
        names = value[_INCLUDE] if isinstance(value[_INCLUDE], list) else [value[_INCLUDE]]
        parts = [self._included(name, chain) for name in names]
        return reduce(_merged, [*parts, *([own] if own else [])], {})

    def _included(self, name: object, chain: tuple[Path, ...]) -> Any:
        if not (isinstance(name, str) and is_path(name)):
            raise BrokenError(chain[-1], f"{_INCLUDE} takes a path, or a list of paths")
        path = Path(os.path.normpath(chain[-1].parent / name))
        self._count += 1
        if not any(map(real_path(path).is_relative_to, self._allowed)):
            cause = "lies outside the settings' folder"
        elif path in chain:
            cause = "includes itself"
        elif len(chain) > _DEEPEST or self._count > _MOST_INCLUDES:
            cause = f"is past the limit of {_DEEPEST} levels or {_MOST_INCLUDES} files"
        elif file := self._reading.file(path):
            return self.of_file(file, chain)
        else:
            cause = "can't be read"
        raise BrokenError(chain[-1], f"the included {path.name} {cause}")


def _parsed(file: File) -> tuple[Any, str]:
    if file.json is not None:
        return file.json, ""
    if not (text := file.text.removeprefix(BOM)).strip() or "\0" in text:
        return None, file.json_flaw
    try:
        return parse_json5(text), ""
    except ValueError as error:
        return None, str(error)


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, list) and isinstance(over, list):
        return under + over
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    return over
