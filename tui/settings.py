"""Settings from `sevenfold.toml`: the project's, over the user's, over the defaults."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .model.errors import UsageError
from .model.limits import Budgets, Retention
from .model.paths import real_path
from .model.quick import dataclass
from .places import Places
from .runtimes.files import UnreadableError
from .runtimes.opening import open_regular

if TYPE_CHECKING:
    from .model.drafting import DrafterSettings

FILE_NAME = "sevenfold.toml"
IN_PROJECT = "lies in the project, where an agent can write"
_Keys = Mapping[str, tuple[str, ...]]
_MOST_BYTES = 2**20
_NAMES = ("tokenizer", "model", "theme")
#: An agent can write to its project. It must not shorten its own record, pick what we load or
#: run, send its memory somewhere, or spend the person's tokens.
_OWN_ONLY = {"history": "[history]", "model": "model", "tell": "[tell]", "drafter": "[drafter]"}
_TABLES = ("budgets", "history", "tell", "drafter")


@dataclass(frozen=True)
class Settings:
    tokenizer: str = "o200k_base"
    budgets: Budgets = field(default_factory=Budgets)
    history: Retention = field(default_factory=Retention)
    model: str = ""
    """The optional sentence model: its name on the hub, or its folder."""
    tell_reload: bool = False
    """Whether each approval asks a running agent to reload."""
    drafter: "DrafterSettings | None" = None
    unheeded_reload: str = ""
    """Why `tell_reload` is off although the user's own file turns it on, or ""."""
    theme: str = ""
    """`dark`, `light` or one of Textual's. The app checks the name."""
    ascii: bool | None = None
    """Whether to draw with ASCII alone. None leaves it to the locale."""
    keys: _Keys = field(default_factory=dict)
    """By name, the keys of the actions that are rebound."""
    unheeded_keys: str = ""
    """Why `keys` is empty although the user's own file has some, or ""."""


def load_settings(places: Places) -> Settings:
    settings, own = Settings(), places.config / FILE_NAME
    for folder in (places.config, *reversed(places.upward)):
        if os.path.lexists(path := folder / FILE_NAME):
            settings = _apply(settings, path, own)
    if lies_in(own, places.upward, places.home):
        why = f"tell.reload is ignored: {own} {IN_PROJECT}." * settings.tell_reload
        settings = replace(settings, tell_reload=False, drafter=None, unheeded_reload=why)
        if _guarded(settings.keys):
            return replace(
                settings, keys={}, unheeded_keys=f"[keys] is ignored: {own} {IN_PROJECT}."
            )
    return settings


def lies_in(path: Path, projects: Iterable[Path], home: Path) -> bool:
    """By its name or through a link. A folder that holds the user's home is no project."""
    forms = path, real_path(path.parent) / path.name, real_path(path)
    folders = (folder for each in projects for folder in (each, real_path(each)))
    own = [folder for folder in folders if not real_path(home).is_relative_to(real_path(folder))]
    return any(form.is_relative_to(folder) for form in forms for folder in own)


def _apply(settings: Settings, path: Path, own: Path) -> Settings:
    import tomllib  # Most people have no such file, and `status` should not pay for its parser.

    try:
        with open_regular(path) as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise UnreadableError(f"larger than the limit of {_MOST_BYTES >> 20} MiB")
        table = tomllib.loads(data.decode("utf-8-sig"))
    except (OSError, ValueError, RecursionError, UnreadableError) as error:
        raise UsageError(f"{path}: {error}") from error
    is_own = path.resolve() == own.resolve()
    move_it = f"Move it to {own} if you wrote it, and otherwise delete it."
    if not is_own and (key := next((k for k in _OWN_ONLY if k in table), None)):
        raise UsageError(
            f"{path}: {_OWN_ONLY[key]} is for all projects at once, so no project may set it.",
            move_it,
        )
    keys = settings.keys
    if "keys" in table:
        keys = _keys(path, table.pop("keys"), keys, "" if is_own else move_it)
    names = {key: table.pop(key, getattr(settings, key)) for key in _NAMES}
    if key := next((key for key, name in names.items() if not isinstance(name, str)), None):
        raise UsageError(f"{path}: {key} must be a name in quotes.")
    if not isinstance(plain := table.pop("ascii", settings.ascii), bool | None):
        raise UsageError(f"{path}: ascii must be true or false.")
    if unknown := [key for key in table if key not in _TABLES]:
        raise _unknown(path, unknown[0])
    given = {name: _table(path, name, table.get(name, {})) for name in _TABLES}
    if not isinstance(reload := given["tell"].get("reload", settings.tell_reload), bool):
        raise UsageError(f"{path}: tell.reload must be true or false.")
    return Settings(
        names["tokenizer"],
        replace(settings.budgets, **_numbers(path, "budgets", given["budgets"])),
        replace(settings.history, **_numbers(path, "history", given["history"])),
        names["model"],
        reload,
        _drafter(path, given["drafter"]) if given["drafter"] else settings.drafter,
        theme=names["theme"],
        ascii=plain,
        keys=keys,
    )


def _drafter(path: Path, table: dict[str, Any]) -> "DrafterSettings":
    from .model.drafting import DrafterSettings

    try:
        return DrafterSettings.parse(table)
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}", error.hint) from None


def _keys(path: Path, table: object, earlier: _Keys, refusal: str) -> _Keys:
    """With a `refusal`, the file is a project's, and may not touch the keys that decide."""
    from .keys.remap import check_clashes, read_keys

    try:
        given = read_keys(table)
        if refusal and (name := _guarded(given)):
            why = "can approve or change something, so no project may rebind it"
            raise UsageError(f"keys.{name} {why}.", refusal)
        check_clashes(keys := {**earlier, **given})
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}", error.hint) from None
    return keys


def _guarded(keys: _Keys) -> str:
    """The first of these names that only the user may rebind, or ""."""
    if not keys:
        return ""
    from .keys.remap import GUARDED

    return next((name for name in keys if name in GUARDED), "")


def _table(path: Path, name: str, values: object) -> dict[str, Any]:
    if not isinstance(values, dict):
        hint = f"Write [{name}], then {_names_in(name)[0]} = and its value."
        raise UsageError(f"{path}: {name} must be a table.", hint)
    for key in values:
        if key not in _names_in(name):
            raise _unknown(path, f"{name}.{key}")
    return values


def _names_in(table: str) -> list[str]:
    if table == "tell":
        return ["reload"]
    if table == "drafter":
        from .model.drafting import DrafterSettings

        return [each.name for each in fields(DrafterSettings)]
    return [each.name for each in fields(Budgets if table == "budgets" else Retention)]


def _numbers(path: Path, name: str, values: dict[str, Any]) -> dict[str, int]:
    for key, value in values.items():
        if type(value) is not int or value < 1:
            raise UsageError(f"{path}: {name}.{key} must be a whole number above 0.")
    return values


def _unknown(path: Path, name: str) -> UsageError:
    known = [*_NAMES, "ascii", "[keys]"]
    known += (f"{table}.{key}" for table in _TABLES for key in _names_in(table))
    return UsageError(f"{path}: unknown setting {name}.", f"The settings are {', '.join(known)}.")
