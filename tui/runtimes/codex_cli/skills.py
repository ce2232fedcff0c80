"""Finding the skills that a session would know of, and reading them as the program does."""

import os
import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from ...model.paths import is_path, real_path
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Item
from ...model.text.lines import BOM
from .. import front_matter
from ..assembly import Assembly
from ..files import File, dig
from ..reading import Reading
from . import limits
from .home import BUNDLED_FOLDER, FOLDER_NAME, Home

SKILL_NAME = "SKILL.md"
SHARED_FOLDER = Path(".agents", "skills")
_EXPLICIT_ONLY = lazy(r"^[^#\n]*allow_implicit_invocation: *false\b", re.MULTILINE)


class Scope(IntEnum):
    """In the order of the list."""

    BUNDLED = 0
    ADMIN = 1
    PROJECT = 2
    USER = 3


@dataclass(frozen=True)
class Skill:
    scope: Scope
    root: Path
    path: Path
    name: str
    description: str
    body: str = ""
    hidden: str = ""
    """Why it is not listed, if it is not."""


def roots(home: Home) -> dict[Path, Scope]:
    """In the order in which the list numbers them. Trust makes no difference here."""
    if home.folder is None:
        return {}
    own = [folder / FOLDER_NAME for folder in reversed(home.chain)]
    found = {folder / "skills": Scope.PROJECT for folder in own if folder != home.folder}
    found |= {home.folder / "skills": Scope.USER, home.user / SHARED_FOLDER: Scope.USER}
    if home.settings.is_on("skills", "bundled", "enabled"):
        found[home.folder / BUNDLED_FOLDER] = Scope.BUNDLED
    found[home.system / "skills"] = Scope.ADMIN
    for folder in home.chain:
        found.setdefault(folder / SHARED_FOLDER, Scope.PROJECT)
    return found


def find_skills(assembly: Assembly, home: Home) -> tuple[list[Skill], list[Item]]:
    """In the order of the list, and the files that are meant as skills but are none."""
    skills: list[Skill] = []
    broken, entered = [], set[str]()
    for root, scope in roots(home).items():
        if scope is Scope.BUNDLED:
            skills += _bundled(home, root)
            continue
        is_nested = scope is Scope.PROJECT and root.parent.parent != home.root
        for path in _skill_files(assembly.reading, root, entered, 0):
            if (file := assembly.take(path, borrowed=is_nested)) is None:
                continue
            name, description, body, flaw = file.derive(_read)
            if flaw:
                broken.append(assembly.broken(path, f"not a skill to Codex CLI: {flaw}"))
            else:
                hidden = _why_hidden(assembly.reading, home, path, name)
                skills.append(Skill(scope, root, path, name, description, body, hidden))
    return sorted(skills, key=lambda skill: (skill.scope, skill.name, str(skill.path))), broken


def _bundled(home: Home, root: Path) -> Iterator[Skill]:
    """The program writes these anew at each update. Only the room that they take matters."""
    for name, length in limits.BUNDLED_SKILLS.items():
        if not _is_disabled(home, path := root / name / SKILL_NAME, name):
            yield Skill(Scope.BUNDLED, root, path, name, "x" * length)


def _skill_files(reading: Reading, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
    names = reading.listing(folder)
    if not names or os.path.realpath(folder) in entered:
        return
    if reading.may_enter(folder, entered, depth):
        if names.get(SKILL_NAME) is False:
            yield folder / SKILL_NAME
        for child in reading.folders(folder) if depth < limits.SKILL_DEPTH else ():
            yield from _skill_files(reading, child, entered, depth + 1)


def _read(file: File) -> tuple[str, str, str, str]:
    """Its name, its description, its body, and why it is no skill."""
    header, body = front_matter.split(file.lf_text)
    fields = front_matter.fields_of(header)
    name = fields.name or real_path(file.path.parent).name
    flaws = {
        "it is a link, and only links to folders are followed": file.is_link,
        "it is not UTF-8": not file.is_utf8,
        "it starts with a byte-order mark": file.text.startswith(BOM),
        "it has no front matter": not header,
        "it has no description": not fields.description,
        f"its name is over {limits.SKILL_NAME_LENGTH} characters": len(name)
        > limits.SKILL_NAME_LENGTH,
    }
    flaw = next((flaw for flaw, holds in flaws.items() if holds), "")
    return name, fields.description, body.strip("\n"), flaw


def _why_hidden(reading: Reading, home: Home, path: Path, name: str) -> str:
    if not home.settings.is_on("skills", "include_instructions"):
        return "not listed: skills.include_instructions is false"
    if _is_disabled(home, path, name):
        return "not listed: config.toml disables it"
    has_policy = reading.listing(path.parent).get("agents")
    policy = reading.file(path.parent / "agents" / "openai.yaml") if has_policy else None
    if policy and _EXPLICIT_ONLY.search(policy.text):
        return "not listed: it runs only when it is called by name"
    return ""


def _is_disabled(home: Home, path: Path, name: str) -> bool:
    """Of the rules that name it, the last counts."""
    rules: list[object] = home.settings.get("skills", "config", expect=list) or []
    for rule in reversed(rules):
        target = dig(rule, "path", expect=str) or ""
        is_at = is_path(target) and target and real_path(Path(target)) == real_path(path)
        if is_at or dig(rule, "name", expect=str) == name:
            return dig(rule, "enabled", expect=bool) is False
    return False
