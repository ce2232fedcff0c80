"""The layers of config.toml, merged. A layer or a value that is broken is left out, and named."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any, TypeVar

from ...model.problem import Problem
from ...model.quick import dataclass
from ...model.text.lines import BOM
from ..files import File, dig
from ..reading import Reading
from . import limits

T = TypeVar("T")
Table = dict[str, Any]

CONFIG_NAME = "config.toml"
_WONT_START = "Codex CLI will not start, and its defaults are shown"
#: `memory_tool` is the feature's older name, and wins where both are set.
_MEMORY_FEATURES = ("memory_tool", "memories")


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


_Rule = tuple[str, Callable[[object], bool]]
_COUNT: _Rule = "a whole number, 0 or more", _is_count
_TEXTS: _Rule = "a list of strings", _is_texts
_SWITCH: _Rule = "true or false", lambda value: isinstance(value, bool)
_RULES: dict[str, _Rule] = {
    "project_doc_max_bytes": _COUNT,
    "project_doc_fallback_filenames": _TEXTS,
    "project_root_markers": _TEXTS,
    "model_context_window": _COUNT,
    "model_auto_compact_token_limit": _COUNT,
    "features.memories": _SWITCH,
    "features.omit_skill_descriptions": _SWITCH,
    "memories.use_memories": _SWITCH,
    "memories.version": ('"v1" or "v2"', lambda value: value in ("v1", "v2")),
    "skills.max_context_tokens": _COUNT,
}


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, Any] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()

    def with_file(self, reading: Reading, path: Path) -> "Settings":
        file = reading.file(path)
        if file is None:
            return self
        table, causes = file.derive(_checked)
        problems = (Problem(path, cause) for cause in causes)
        return Settings(_merged(self.values, table), (*self.problems, *problems))

    def under(self, other: "Settings") -> "Settings":
        problems = (*self.problems, *other.problems)
        return replace(self, values=_merged(self.values, other.values), problems=problems)

    def get(self, *keys: str, expect: type[T]) -> T | None:
        return dig(self.values, *keys, expect=expect)

    def is_on(self, *keys: str) -> bool:
        """For a switch that is on unless set."""
        return self.get(*keys, expect=bool) is not False

    @property
    def chain_bytes(self) -> int:
        chosen = self.get("project_doc_max_bytes", expect=int)
        return limits.CHAIN_BYTES if chosen is None else chosen

    @property
    def fallback_names(self) -> list[str]:
        names = map(str.strip, self.get("project_doc_fallback_filenames", expect=list) or ())
        return [name for name in names if name.strip(".") and not {*"/\0"} & {*name}]

    @property
    def root_markers(self) -> list[str]:
        markers = self.get("project_root_markers", expect=list)
        return [".git"] if markers is None else markers

    @property
    def has_memories(self) -> bool | None:
        """None if nothing says."""
        said = (self.get("features", name, expect=bool) for name in _MEMORY_FEATURES)
        return next((value for value in said if value is not None), None)

    @property
    def memory_version(self) -> str:
        return self.get("memories", "version", expect=str) or "v1"

    @property
    def projects(self) -> list[str]:
        return list(self.get("projects", expect=dict) or ())

    def trust(self, *folders: Path) -> str:
        """That of the first of `folders` that has one, or ""."""
        levels = (self.get("projects", str(each), "trust_level", expect=str) for each in folders)
        return next(filter(None, levels), "")


def parse_toml(file: File) -> tuple[Table, str]:
    """The table, or else why there is none. The cause never quotes a value."""
    import tomllib

    try:
        return tomllib.loads(file.data.decode().removeprefix(BOM)), ""
    except tomllib.TOMLDecodeError as error:
        return {}, f"not valid TOML: {error}"
    except UnicodeDecodeError:
        return {}, "not UTF-8"
    except (RecursionError, ValueError):
        return {}, "not valid TOML: it is nested too deeply, or has too long a number"


def _checked(file: File) -> tuple[Table, list[str]]:
    table, flaw = parse_toml(file)
    causes = [f"{cause}. {_WONT_START}" for cause in ([flaw] if flaw else _drop_invalid(table))]
    if name := dig(table, "profile", expect=str):
        causes.append(
            f"Codex CLI {limits.CHECKED_VERSION} will not start with a `profile` key. "
            "Its features are applied here, as older versions do"
        )
        features = dig(table, "profiles", name, "features", expect=dict) or {}
        table = _merged(table, {"features": features})
    return table, causes


def _drop_invalid(table: Table) -> Iterator[str]:
    for name, (wanted, is_valid) in _RULES.items():
        *above, key = name.split(".")
        holder = dig(table, *above, expect=dict) or {}
        if key in holder and not is_valid(holder[key]):
            del holder[key]
            yield f"{name} must be {wanted}"


def _merged(lower: Mapping[str, Any], upper: Mapping[str, Any], depth: int = 4) -> Table:
    """No setting that matters here lies deeper than `depth`."""
    found = {**lower, **upper}
    for key in lower.keys() & upper.keys() if depth else ():
        if isinstance(lower[key], dict) and isinstance(upper[key], dict):
            found[key] = _merged(lower[key], upper[key], depth - 1)
    return found
