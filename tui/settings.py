"""Settings from `sevenfold.toml`: the project's, over the user's, over the defaults."""

import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from .model.errors import UsageError
from .model.limits import Budgets
from .places import Places

FILE_NAME = "sevenfold.toml"
_BUDGETS = [budget.name for budget in fields(Budgets)]


@dataclass(frozen=True)
class Settings:
    tokenizer: str = "o200k_base"
    budgets: Budgets = field(default_factory=Budgets)


def load_settings(places: Places) -> Settings:
    settings = Settings()
    for folder in (places.config, *reversed(places.upward)):
        if (path := folder / FILE_NAME).is_file():
            settings = _apply(settings, path)
    return settings


def _apply(settings: Settings, path: Path) -> Settings:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from error
    tokenizer, budgets = table.pop("tokenizer", settings.tokenizer), table.pop("budgets", {})
    if not isinstance(tokenizer, str):
        raise UsageError(f"{path}: tokenizer must be a name in quotes.")
    if not isinstance(budgets, dict):
        raise UsageError(f"{path}: budgets must be a table.", "Write [budgets], then pad = 2000.")
    if unknown := [*table, *(f"budgets.{key}" for key in budgets if key not in _BUDGETS)]:
        known = ", ".join(["tokenizer", *(f"budgets.{name}" for name in _BUDGETS)])
        raise UsageError(f"{path}: unknown setting {unknown[0]}.", f"The settings are {known}.")
    for name, value in budgets.items():
        if type(value) is not int or value < 1:
            raise UsageError(f"{path}: budgets.{name} must be a whole number above 0.")
    return Settings(tokenizer, replace(settings.budgets, **budgets))
