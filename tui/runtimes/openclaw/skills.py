"""Finding an agent's skills, and which of them it may be told of."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...model.paths import real_path, shown
from ...model.quick import dataclass
from ..files import File, dig
from ..reading import Reading
from .home import Home
from .settings import Settings, home_folder
from .skill_card import Card, read_card
from .skill_list import in_order

FILE_NAME = "SKILL.md"
_DEEPEST = 6
_LIMITS = {"maxSkillFileBytes": 256_000, "maxSkillsLoadedPerSource": 200}
_ON_UNLESS_SET = ("browser.enabled", "browser.evaluateEnabled")


@dataclass(frozen=True)
class Root:
    folder: Path
    follows_links: bool = False
    """Whether a skill's folder may be a link to anywhere."""


@dataclass(frozen=True)
class Skill:
    file: File
    card: Card
    location: Path
    flaw: str = ""
    """Why it can't be loaded."""
    absence: str = ""
    """Why it is not offered, although nothing is wrong with it."""


def roots(home: Home, settings: Settings) -> list[Root]:
    """Of two skills with one name, the later wins."""
    found = [Root(folder) for folder in settings.folders("skills", "load", "extraDirs")]
    if home.state and home.agent_folder:
        found += [Root(home.agent_folder / "workshop-skills"), Root(home.state / "skills", True)]
    if home.state == real_path(home_folder(settings.places) / ".openclaw"):
        found.append(Root(settings.places.home / ".agents" / "skills", True))
    found += [Root(home.workspace / ".agents" / "skills"), Root(home.workspace / "skills")]
    return list({root.folder: root for root in found}.values())


def find_skills(home: Home, settings: Settings) -> list[Skill]:
    found = [skill for root in roots(home, settings) for skill in _in_root(root, settings)]
    winners = {skill.card.name: skill for skill in found if not skill.flaw}
    skills = []
    for skill in found:
        if not skill.flaw and (winner := winners[skill.card.name]) is not skill:
            absence = f"{shown(winner.file.path, home.workspace)} has the same name"
        else:
            absence = _absence(skill.card, home, settings)
        skills.append(replace(skill, absence=absence))
    return skills


def _in_root(root: Root, settings: Settings) -> Iterator[Skill]:
    largest, most = (
        settings.number(dig(settings.values, "skills", "limits", k, expect=object), k, usual, 0)
        for k, usual in _LIMITS.items()
    )
    allowed = [root.folder, *settings.folders("skills", "load", "allowSymlinkTargets")]
    paths = _skill_files(settings.reading, root.folder, set(), 0)
    count = 0
    for path in sorted(paths, key=lambda path: in_order(str(path.parent))):
        if (file := settings.reading.file(path)) is None:
            continue
        card, real = file.derive(read_card), real_path(path.parent)
        is_inside = root.follows_links or any(real.is_relative_to(real_path(a)) for a in allowed)
        if not is_inside or not real_path(path).is_relative_to(real):
            flaw = "it is reached by a link that leaves its folder"
        elif len(file.data) > largest:
            flaw = f"it is over the limit of {largest:,} bytes"
        elif count >= most:
            flaw = f"its folder is over the limit of {most:,} skills"
        else:
            flaw = card.flaw
        count += not flaw
        yield Skill(file, card, real / FILE_NAME if root.follows_links else path, flaw)


def _skill_files(reading: Reading, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
    """Folders may group skills, but nothing below a skill is another."""
    if FILE_NAME in reading.listing(folder):
        yield folder / FILE_NAME
    elif depth < _DEEPEST and reading.may_enter(folder, entered, depth):
        for child in reading.folders(folder):
            if child.name != "node_modules":
                yield from _skill_files(reading, child, entered, depth + 1)


def _absence(card: Card, home: Home, settings: Settings) -> str:
    key = dig(card.gates, "skillKey", expect=str) or card.name
    own = dig(settings.values, "skills", "entries", key, expect=dict) or {}
    chosen = settings.of_agent(home.id, "skills")
    if own.get("enabled") is False:
        return "the settings turn it off"
    if isinstance(chosen, list) and card.name not in chosen:
        return "it is not among the skills that the settings give this agent"
    if card.is_manual:
        return "only a person can call it"
    if (systems := _names(card.gates.get("os"))) and sys.platform not in systems:
        return f"it is for {', '.join(systems)}"
    if card.gates.get("always") is True:
        return ""
    return next((f"it needs {need}" for need in _unmet(card.gates, own, settings)), "")


def _unmet(gates: dict[str, Any], own: dict[str, Any], settings: Settings) -> Iterator[str]:
    needs, environ = dig(gates, "requires", expect=dict) or {}, settings.places.environ
    folders = list(filter(None, environ.get("PATH", "").split(os.pathsep)))

    def is_installed(name: str) -> bool:
        return "\0" not in name and any(os.access(f"{f}/{name}", os.X_OK) for f in folders)

    yield from (f"the program {n}" for n in _names(needs.get("bins")) if not is_installed(n))
    if (either := _names(needs.get("anyBins"))) and not any(map(is_installed, either)):
        yield f"one of the programs {', '.join(either)}"
    for name in _names(needs.get("env")):
        has_key = gates.get("primaryEnv") == name and own.get("apiKey")
        given = (dig(own, "env", name, expect=str), settings.variables.get(name), has_key)
        if not any(given):
            yield f"the variable {name}"
    for name in _names(needs.get("config")):
        value = dig(settings.values, *name.split("."), expect=object)
        if not (name in _ON_UNLESS_SET if value is None else value not in (False, "")):
            yield f"the setting {name}"


def _names(value: object) -> list[str]:
    names = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [name.strip() for name in names if isinstance(name, str) and name.strip()]
