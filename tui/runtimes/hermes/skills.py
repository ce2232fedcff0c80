"""Layer 4: the index of skills, by category, with 60 characters of each description."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...model.layers import Level
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Entry, Layer, Role
from ...model.text.lines import BOM
from .. import front_matter
from ..files import File, UnreadableError, dig
from ..simple_yaml import simple_mapping
from .scene import Scene, text_of

SUMMARY_CHARACTERS = 60
_SKILL, _CATEGORY = "SKILL.md", "DESCRIPTION.md"
_FENCE = lazy(r"\n---[^\S\n]*+\n")
_PASSED_OVER = lazy(
    r"\.(?:git|github|hub|archive|venv|tox|nox|(?:pytest|mypy|ruff)_cache)"
    r"|venv|node_modules|site-packages|__pycache__"
)
_SUPPORT = ("references", "templates", "assets", "scripts")
_PLATFORMS = {"macos": "darwin", "windows": "win32"}
_ENVIRONMENTS = {"kanban", "docker", "s6"}
#: What a session from the command line had, with no keys set: its tools, and their sets.
_AT_HAND = {
    *("clarify", "cronjob", "delegate_task", "execute_code", "memory", "patch", "process"),
    *("read_file", "search_files", "session_search", "skill_manage", "skill_view", "skills_list"),
    *("terminal", "todo", "vision_analyze", "write_file"),
    *("code_execution", "delegation", "file", "skills", "vision"),
}


@dataclass(frozen=True)
class _Skill:
    category: str
    entry: Entry


def library_layer(scene: Scene) -> Layer:
    outside = map(scene.settings.folder, scene.settings.names("skills", "external_dirs"))
    skills: list[_Skill] = []
    about: dict[str, str] = {}
    taken: set[str | tuple[str, str]] = set()
    for root in dict.fromkeys([scene.home.skills, *filter(None, outside)]):
        is_own = root == scene.home.skills
        for path in sorted(_walk(scene, root, set(), 0), key=str):
            if (file := scene.assembly.take(path, borrowed=not is_own)) is None:
                continue
            folders = path.relative_to(root).parts[:-1]
            if path.name == _SKILL:
                skill = _skill(scene, file, "/".join(folders[:-1] or folders) or "general")
                name = skill.entry.title
                if ((skill.category, name) if is_own else name) in taken:
                    skill = replace(
                        skill, entry=_hidden(skill.entry, "an earlier one has its name")
                    )
                elif skill.entry.index_text:
                    taken |= {name, (skill.category, name)}
                skills.append(skill)
            elif said := _description(file):
                about.setdefault("/".join(folders) or "general", said)
    skills.sort(key=lambda skill: (skill.category, skill.entry.title))
    return Layer(
        Level.LIBRARY,
        "\n".join(_index(skills, about)),
        stored=tuple(text for each in skills for text in (each.entry.summary, each.entry.content)),
        entries=tuple(skill.entry for skill in skills),
        remark="" if skills else "Hermes has no skills here.",
    )


def _index(skills: list[_Skill], about: dict[str, str]) -> Iterator[str]:
    category = None
    for skill in (skill for skill in skills if skill.entry.index_text):
        if skill.category != category:
            category = skill.category
            yield f"  {category}:" + (f" {about[category]}" if category in about else "")
        yield skill.entry.index_text


def _walk(scene: Scene, folder: Path, entered: set[str], depth: int) -> Iterator[Path]:
    if not scene.reading.may_enter(folder, entered, depth):
        return
    names = scene.reading.listing(folder)
    for name, is_folder in names.items():
        if not is_folder:
            yield from [folder / name] * (name in (_SKILL, _CATEGORY))
        elif not _PASSED_OVER.fullmatch(name) and not (_SKILL in names and name in _SUPPORT):
            yield from _walk(scene, folder / name, entered, depth + 1)


def _skill(scene: Scene, file: File, category: str) -> _Skill:
    if text_of(file) is None:
        scene.assembly.misread(file.path, "Hermes lists it by its folder's name alone.")
    name, summary = str(file.derive(_fields).get("name", file.path.parent.name)), _description(file)
    is_cut = len(summary) > SUMMARY_CHARACTERS
    hook = f"{summary[: SUMMARY_CHARACTERS - 3]}..." if is_cut else summary
    entry = Entry(
        str(file.path),
        file.path,
        name,
        summary,
        front_matter.split(file.stored_text)[1].strip(),
        Role.SKILL,
        f"    - {name}: {hook}" if hook else f"    - {name}",
        hook,
        remark=f"Hermes lists {SUMMARY_CHARACTERS} characters of its description." * is_cut,
        is_cut=is_cut,
    )
    cause = _why_hidden(scene, file, entry)
    return _Skill(category, _hidden(entry, cause) if cause else entry)


def _hidden(entry: Entry, cause: str) -> Entry:
    return replace(entry, index_text="", hook="", remark=f"Not listed: {cause}.", is_cut=False)


def _why_hidden(scene: Scene, file: File, entry: Entry) -> str:
    fields = file.derive(_fields)
    if {entry.title, file.path.parent.name} & {*scene.settings.names("skills", "disabled")}:
        return "it is in skills.disabled"
    platforms = [_PLATFORMS.get(name, name) for name in _names(fields.get("platforms"))]
    if platforms and not sys.platform.startswith(tuple(platforms)):
        return "it is for another operating system"
    wishes = dig(fields, "metadata", "hermes", expect=dict) or {}
    needs, spares = (
        {*_names(wishes.get(f"{kind}_tools")), *_names(wishes.get(f"{kind}_toolsets"))}
        for kind in ("requires", "fallback_for")
    )
    places = {*_names(fields.get("environments"))}
    if (needs or spares or places) and scene.frozen.index and scene.was_loaded_as_is(file.path):
        is_listed = f"\n{entry.index_text}\n" in f"{scene.frozen.index}\n"
        return "" if is_listed else "the latest session did not meet its conditions"
    if places and places <= _ENVIRONMENTS:
        return f"it is only for {' or '.join(sorted(places))}"
    if missing := needs - _AT_HAND:
        return f"it needs {', '.join(sorted(missing))}, which is assumed not to be set up"
    return f"it only stands in for {min(spares & _AT_HAND)}" if spares & _AT_HAND else ""


def _names(value: object) -> list[str]:
    listed = value if isinstance(value, list) else [value] * bool(value)
    return [str(each).strip().lower() for each in listed]


def _description(file: File) -> str:
    return str(file.derive(_fields).get("description") or "").strip().strip("'\"")


def _fields(file: File) -> dict[str, Any]:
    """Of a header that is not valid YAML, Hermes splits each line at its first colon."""
    text = (text_of(file) or "").removeprefix(BOM)
    if not text.startswith("---") or not (fence := _FENCE.search(text, 3)):
        return {}
    header = text[3 : fence.start()]
    if simple := simple_mapping(header):
        return simple
    from yaml import YAMLError

    from .. import bounded_yaml

    try:
        return dig(bounded_yaml.load(header), expect=dict) or {}
    except (YAMLError, UnreadableError, *bounded_yaml.CRASHES):
        pairs = (line.partition(":") for line in header.split("\n"))
        return {key.strip(): value.strip() for key, colon, value in pairs if colon}
