"""Finding skills and commands, and the line that each asks for in the client's list."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.limits import utf16_length
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Item, NewEntry
from ..assembly import Assembly
from ..files import File
from ..reading import Reading
from .folders import markdown_at
from .header import read_header
from .home import PROJECT_FOLDER, Home
from .limits import BUILT_IN_SKILLS, SKILL_FIRST_LINE_UNITS
from .plugins import Plugin, enabled_plugins
from .strings import alphabetical, head, on_one_line, trim

if TYPE_CHECKING:
    from ..draft import Draft

SKILL_NAME = "SKILL.md"
UNTIL_READ = "not listed until a matching file is read"
_HEADING = lazy(r"#+\s+(.+)")
_UNFIT_FOLDER = lazy(r"[<>\x00-\x1f]")
_UNFIT_IN_PLUGIN = lazy(r"[^A-Za-z0-9_-]")
_FIT_ALIAS = lazy(r"[\w.:-]+")
_OWN_COMMANDS = frozenset(
    "agents clear compact config context cost doctor exit help hooks mcp memory model "
    "permissions plugin resume skills status".split()
)


@dataclass(frozen=True)
class Skill:
    name: str
    file: File
    is_command: bool
    plugin: str = ""
    alias: str = ""
    hidden: str = ""
    """Why it is not in the list."""

    @property
    def bare_line(self) -> str:
        return f"- {self.name} ({self.alias})" if self.alias else f"- {self.name}"

    @property
    def text(self) -> str:
        """What follows its name in the list, before any cut."""
        return self.file.derive(_text) or ("Custom command" if self.is_command else "Skill")


def find_skills(assembly: Assembly, home: Home) -> tuple[list[Skill], list[Item]]:
    """Every skill and command in the order listed, and what was meant as one and is none."""
    finding = _Finding(assembly)
    reading = assembly.reading

    def folders(kind: str) -> list[Path]:
        shared = (home.managed / PROJECT_FOLDER / kind, home.config / kind)
        return [*shared, *home.folders_of(kind, reading)]

    skills = [skill for folder in folders("skills") for skill in finding.skills(folder)]
    commands = (command for folder in folders("commands") for command in finding.commands(folder))
    skills += sorted(commands, key=lambda command: alphabetical(command.name))
    plugins = enabled_plugins(reading, home)
    skills += (c for p in plugins for place in p.commands for c in finding.commands(place, p))
    skills += (s for p in plugins for place in p.skills for s in finding.skills(place, p))
    return _with_aliases(_with_causes(skills, home, assembly), home), finding.broken


def is_reserved(name: str) -> bool:
    return name in _OWN_COMMANDS or name in BUILT_IN_SKILLS


def is_name_only(skill: Skill, home: Home) -> bool:
    override = home.settings.get("skillOverrides", skill.name, expect=str)
    return override == "name-only" and not skill.plugin


class _Finding:
    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self.broken: list[Item] = []

    def skills(self, folder: Path, plugin: Plugin | None = None) -> Iterator[Skill]:
        reading = self._assembly.reading
        listing = reading.listing(folder)
        if plugin and SKILL_NAME in listing:
            folder, listing = folder.parent, {folder.name: True}
        names = {name: _UNFIT_IN_PLUGIN.sub("-", name) if plugin else name for name in listing}
        for name in sorted(listing, key=lambda name: alphabetical(names[name])):
            path = folder / name
            if listing[name] and SKILL_NAME in reading.listing(path):
                if _UNFIT_FOLDER.search(name):
                    self._break(path, "not a skill: its name holds <, > or a control character")
                else:
                    yield from self._take(names[name], path / SKILL_NAME, plugin, is_command=False)
            elif not plugin and (cause := _misplaced(reading, path, listing[name])):
                self._break(path, f"not a skill: {cause}")

    def commands(self, place: Path, plugin: Plugin | None = None) -> Iterator[Skill]:
        folder, paths = markdown_at(self._assembly.reading, place)
        skill_folders = {path.parent for path in paths if path.name.lower() == SKILL_NAME.lower()}
        for path in _by_folder(paths) if plugin else paths:
            named = path.with_name(path.name.removesuffix(".md") or path.name)
            if path.parent in skill_folders:
                if path.name.lower() != SKILL_NAME.lower():
                    continue
                named = path.parent
            name = ":".join(named.relative_to(folder).parts) or folder.name
            yield from self._take(name, path, plugin, is_command=True)

    def _take(
        self, name: str, path: Path, plugin: Plugin | None, is_command: bool
    ) -> Iterator[Skill]:
        if file := self._assembly.take(path, borrowed=plugin is not None):
            if excess := file.derive(read_header).excess:
                self._assembly.reading.report(path, excess)
            owner = plugin.name if plugin else ""
            yield Skill(f"{owner}:{name}" if owner else name, file, is_command, owner)
        elif self._assembly.reading.exists(path):
            self._break(path, "not a skill: its file can't be read")

    def _break(self, path: Path, cause: str) -> None:
        self.broken.append(self._assembly.broken(path, cause))


def _by_folder(paths: list[Path]) -> list[Path]:
    """Alphabetical, but the rest of a folder's files follow its first."""
    paths = sorted(paths, key=lambda path: alphabetical(str(path)))
    places = {path.parent: place for place, path in reversed(list(enumerate(paths)))}
    return sorted(paths, key=lambda path: places[path.parent])


def _misplaced(reading: Reading, path: Path, is_folder: bool) -> str:
    """Why something in a folder of skills that looks like one is passed over."""
    if path.name.startswith("."):
        return ""
    if not is_folder:
        is_loose = path.suffix == ".md" and path.stem.lower() != "readme"
        return f"it must be a folder that holds {SKILL_NAME}" if is_loose else ""
    names = reading.listing(path)
    if any(name.lower() == SKILL_NAME.lower() for name in names):
        return f"its file must be named {SKILL_NAME}, in that case"
    if any(reading.exists(inner / SKILL_NAME) for inner in reading.folders(path)):
        return f"{SKILL_NAME} must lie directly in it, and is a folder deeper"
    return f"it holds no {SKILL_NAME}" if any(name.endswith(".md") for name in names) else ""


def _with_causes(skills: list[Skill], home: Home, assembly: Assembly) -> list[Skill]:
    """The first listed skill of a name keeps it, and a file is listed once."""
    by_name: dict[str, Skill] = {}
    by_file: dict[str, Skill] = {}
    result = []
    for skill in skills:
        cause = _hidden(skill, home)
        if (twin := by_file.setdefault(os.path.realpath(skill.file.path), skill)) is not skill:
            cause = f"not listed: the same file as {twin.name}"
        elif not cause and (winner := by_name.setdefault(skill.name, skill)) is not skill:
            cause = f"not listed: shadowed by {assembly.agent.label(winner.file.path)}"
        result.append(replace(skill, hidden=cause) if cause else skill)
    return result


def _hidden(skill: Skill, home: Home) -> str:
    header = skill.file.derive(read_header)
    if header.is_on("disable-model-invocation"):
        return "not listed: only a person can invoke it"
    if skill.plugin:
        is_described = header.text("description") or header.text("when_to_use")
        return "" if is_described else "not listed: a plugin's skill needs a description"
    override = home.settings.get("skillOverrides", skill.name, expect=str)
    if override in ("off", "user-invocable-only"):
        return f"not listed: skillOverrides sets it to {override}"
    return UNTIL_READ if header.is_conditional and not skill.is_command else ""


def _with_aliases(skills: list[Skill], home: Home) -> list[Skill]:
    """A skill's own `name` is shown if it could be typed as a command, and is free."""
    taken = {*_OWN_COMMANDS, *BUILT_IN_SKILLS, *(skill.name for skill in skills)}
    result = []
    for skill in skills:
        may_have_one = skill.plugin or not skill.is_command
        name = skill.file.derive(read_header).text("name") if may_have_one else ""
        alias = f"{skill.name.rpartition(':')[0]}:{name}" if skill.plugin else name
        if _FIT_ALIAS.fullmatch(name) and alias not in taken and not skill.hidden:
            taken.add(alias)
            skill = skill if is_name_only(skill, home) else replace(skill, alias=alias)
        result.append(skill)
    return result


def _text(file: File) -> str:
    header = file.derive(read_header)
    is_list = isinstance(header.fields.get("description"), list)
    description = "" if is_list else trim(header.text("description"))
    parts = (description or _first_line(header.body), header.text("when_to_use"))
    return (
        " - ".join(map(on_one_line, filter(None, parts))).replace("<", "&lt;").replace(">", "&gt;")
    )


def _first_line(body: str) -> str:
    line = trim(trim(body).partition("\n")[0])
    line = heading[1] if (heading := _HEADING.fullmatch(line)) else line
    if utf16_length(line) <= SKILL_FIRST_LINE_UNITS:
        return line
    return head(line, SKILL_FIRST_LINE_UNITS - 3, "surrogatepass") + "..."


def write_skill(draft: Draft, scope: Path, skill: NewEntry) -> Path:
    name = f"{skill.title}-notes" if is_reserved(skill.title) else skill.title
    return draft.write_skill(scope / "skills", replace(skill, title=name))
