"""The settings that bear on memory. A settings file can hold keys, so nothing else is kept."""

from codecs import BOM_UTF16_LE, BOM_UTF32_LE
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from pathlib import Path
from typing import Any, TypeVar

from ...model.problem import Problem
from ...model.quick import dataclass
from ..files import File, dig
from ..reading import Reading

T = TypeVar("T")

_VARIABLES = (
    "ANTHROPIC_MODEL",
    "CLAUDE_CODE_AUTO_COMPACT_WINDOW",
    "CLAUDE_CODE_DISABLE_1M_CONTEXT",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "DISABLE_AUTO_COMPACT",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET",
)
_OVERRIDES = ("on", "name-only", "user-invocable-only", "off")
_SWITCHES = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}
#: One value that fails its test makes the client ignore the whole file.
_VALID: dict[str, Callable[[Any], bool]] = {
    "autoCompactEnabled": lambda value: isinstance(value, bool),
    "autoCompactWindow": lambda value: True,
    "autoMemoryDirectory": lambda value: isinstance(value, str),
    "autoMemoryEnabled": lambda value: isinstance(value, bool),
    "claudeMdExcludes": lambda value: (
        isinstance(value, list) and all(isinstance(item, str) for item in value)
    ),
    "disableBundledSkills": lambda value: isinstance(value, bool),
    "enabledPlugins": lambda value: (
        isinstance(value, dict) and all(isinstance(item, bool | list) for item in value.values())
    ),
    "model": lambda value: isinstance(value, str),
    "skillListingBudgetFraction": lambda value: type(value) in (int, float) and 0 < value <= 1,
    "skillListingMaxDescChars": lambda value: type(value) is int and value > 0,
    "skillOverrides": lambda value: (
        isinstance(value, dict) and all(item in _OVERRIDES for item in value.values())
    ),
}


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    denied_agents: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, Path] = field(default_factory=dict)
    """The file that has the last word on each value."""

    def get(self, *keys: str, expect: type[T]) -> T | None:
        return dig(self.values, *keys, expect=expect)

    def switch(self, variable: str) -> bool | None:
        return _SWITCHES.get(self.variables.get(variable, "").strip().lower())

    def number(self, variable: str) -> int | None:
        text = self.variables.get(variable, "").strip()
        return int(text) if text.isdecimal() and len(text) < 16 else None

    @property
    def memory_is_on(self) -> bool:
        is_off = self.switch("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
        return (
            self.get("autoMemoryEnabled", expect=bool) is not False
            if is_off is None
            else not is_off
        )

    @property
    def loads_files(self) -> bool:
        """False if neither instructions nor the main agent's pad are sent."""
        return not self.switch("CLAUDE_CODE_DISABLE_CLAUDE_MDS")


def read_settings(
    reading: Reading, paths: Iterable[Path], environ: Mapping[str, str], no_env: Iterable[Path] = ()
) -> Settings:
    """Later files win. Lists and tables add up. The `env` of files in `no_env` is passed over."""
    values: dict[str, Any] = {}
    variables = {name: environ[name] for name in _VARIABLES if name in environ}
    denied: set[str] = set()
    problems: list[Problem] = []
    sources = {}
    for path in paths:
        if (file := reading.file(path)) is None or not file.text.strip():
            problems += (problem for problem in reading.problems if problem.path == path)
            continue
        # Here, unlike in memory, the client heeds this one byte-order mark.
        if file.data.startswith(BOM_UTF16_LE) and not file.data.startswith(BOM_UTF32_LE):
            file = file.meant
        if flaw := _flaw(file):
            problems.append(Problem(path, f"{flaw}, so Claude Code ignores all its settings"))
            continue
        for key in _VALID.keys() & file.json.keys():
            values[key] = _merged(values.get(key), file.json[key])
            sources[key] = path
        env = {} if path in no_env else dig(file.json, "env", expect=dict) or {}
        variables |= {name: str(env[name]) for name in _VARIABLES if name in env}
        for rule in dig(file.json, "permissions", "deny", expect=list) or ():
            if isinstance(rule, str) and rule.startswith(("Agent(", "Task(")):
                denied.add(rule.partition("(")[2].removesuffix(")"))
    return Settings(values, variables, frozenset(denied), tuple(problems), sources)


def _flaw(file: File) -> str:
    if (settings := file.json) is None:
        return f"not a JSON object ({file.json_flaw})"
    return flaw_in(settings)


def flaw_in(settings: object) -> str:
    if not isinstance(settings, dict):
        return "not a JSON object"
    wrong = (
        key for key, is_valid in _VALID.items() if key in settings and not is_valid(settings[key])
    )
    return f"{key} has an invalid value" if (key := next(wrong, "")) else ""


def _merged(old: object, new: object) -> object:
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    return old | new if isinstance(old, dict) and isinstance(new, dict) else new
