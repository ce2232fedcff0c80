"""Layer 4: the list of skills, fitted into its budget."""

from collections.abc import Iterator, Mapping

from ...model import present
from ...model.layers import Level
from ...model.limits import Limit, Unit, utf16_length
from ...model.quick import dataclass
from ...model.snapshot import Entry, Layer, Role
from ...model.text.lines import to_lf
from ...model.times import DAY
from ..assembly import Assembly
from ..files import dig
from .header import read_header
from .home import Home
from .limits import (
    BUILT_IN_SKILLS,
    SKILL_TEXT_UNITS,
    SKILL_USE_FLOOR,
    SKILL_USE_HALF_LIFE_DAYS,
    SKILL_WINDOW_SHARE,
    UNBUNDLED_SKILL,
    BuiltInSkill,
)
from .models import Model
from .skills import Skill, find_skills, is_name_only
from .strings import columns, head, trim


@dataclass(frozen=True, slots=True)
class _Row:
    """The room that an entry takes with its description and without, its line break included."""

    name: str
    full: int
    bare: int


def library_layer(
    assembly: Assembly, home: Home, model: Model, more_built_in: Mapping[str, str]
) -> Layer:
    """`more_built_in` holds the lines that a session was sent beyond the known built-in skills."""
    skills, broken = find_skills(assembly, home)
    listed = [skill for skill in skills if not skill.hidden]
    lines = {skill.name: _line(skill, home) for skill in listed}
    own = [_Row(s.name, columns(lines[s.name]) + 1, columns(s.bare_line) + 1) for s in listed]
    built_in = [*_built_in_rows(home, lines)]
    reserved = sum(columns(line) + 1 for name, line in more_built_in.items() if name not in lines)
    room = _budget(home, model) + 1 - reserved
    shortened = _shortened(own + built_in, room, assembly, home)
    entries = tuple(_entry(skill, lines.get(skill.name, ""), shortened, home) for skill in skills)
    lost = (lines[s.name].removeprefix(f"{s.bare_line}: ") for s in listed if s.name in shortened)
    share = max(room - sum(row.bare for row in built_in), 0)
    used = sum(row.full for row in own)
    remark = "Built-in skills share the list's budget, and are counted in the fixed cost."
    if shortened & lines.keys() and model.is_assumed:
        remark += f" The budget is that of a {model.window:,}-token window, which is assumed."
    return Layer(
        Level.LIBRARY,
        "\n".join(entry.index_text for entry in entries if entry.index_text),
        stored=tuple(text for entry in entries for text in (entry.summary, entry.content)),
        cut="\n".join(lost),
        entries=entries,
        items=tuple(broken),
        limits=(Limit("list budget", used, share, Unit.COLUMNS, not model.is_assumed),)
        if own
        else (),
        remark=remark,
    )


def built_in_skills(home: Home) -> Iterator[tuple[str, BuiltInSkill]]:
    is_bundled = not home.settings.get("disableBundledSkills", expect=bool)
    for name, skill in BUILT_IN_SKILLS.items():
        override = home.settings.get("skillOverrides", name, expect=str) or "on"
        if override in ("on", "name-only") and (is_bundled or name == UNBUNDLED_SKILL):
            yield name, skill if override == "on" else BuiltInSkill(0, 0)


def _built_in_rows(home: Home, own: Mapping[str, str]) -> Iterator[_Row]:
    for name, skill in built_in_skills(home):
        if name not in own:
            units = min(skill.units, _longest_text(home))
            text = units + 2 - sum(at < units for at in skill.line_breaks) if units else 0
            bare = len(name) + 3
            yield _Row(name, bare + text, bare if skill.gives_way else bare + text)


def _budget(home: Home, model: Model) -> int:
    share = home.settings.values.get("skillListingBudgetFraction", SKILL_WINDOW_SHARE)
    by_window = max(int(model.window * model.characters_per_token * share), 1)
    return home.settings.number("SLASH_COMMAND_TOOL_CHAR_BUDGET") or by_window


def _shortened(rows: list[_Row], room: int, assembly: Assembly, home: Home) -> set[str]:
    """Descriptions are given out while they fit, to the most used skills first."""
    if sum(row.full for row in rows) <= room:
        return set()
    uses = dig(home.records(assembly.reading), "skillUsage", expect=dict) or {}
    room -= sum(row.bare for row in rows)
    now = present.now() * 1000 if uses else 0
    shortened = set()
    for row in sorted(rows, key=lambda row: -_weight(uses.get(row.name), now)):
        if (description := row.full - row.bare) <= room:
            room -= description
        elif description:
            shortened.add(row.name)
    return shortened


def _weight(use: object, now: float) -> float:
    count, last = (dig(use, key, expect=object) for key in ("usageCount", "lastUsedAt"))
    if not isinstance(count, int | float) or not isinstance(last, int | float):
        return 0
    days = (now - min(max(last, 0), now)) / (DAY * 1000)
    fading: float = 0.5 ** (days / SKILL_USE_HALF_LIFE_DAYS)
    return min(max(count, 0), 2**53) * max(fading, SKILL_USE_FLOOR)


def _longest_text(home: Home) -> int:
    return home.settings.get("skillListingMaxDescChars", expect=int) or SKILL_TEXT_UNITS


def _line(skill: Skill, home: Home) -> str:
    if is_name_only(skill, home):
        return skill.bare_line
    text, longest = skill.text, _longest_text(home)
    if utf16_length(text) > longest:
        text = head(text, longest - 1, "replace") + "…"
    return f"{skill.bare_line}: {text}"


def _entry(skill: Skill, line: str, shortened: set[str], home: Home) -> Entry:
    header, meant = (file.derive(read_header) for file in (skill.file, skill.file.meant))
    remark, is_cut = "", False
    if skill.hidden:
        line, remark = "", skill.hidden
    elif skill.name in shortened:
        line, remark = skill.bare_line, "listed by name only: the list is over its budget"
    elif is_name_only(skill, home):
        remark = "listed by name only: skillOverrides says so"
    elif header.is_broken:
        remark = header.excess or "its front matter is not valid YAML, so its first line stands in"
    elif utf16_length(skill.text) > _longest_text(home):
        remark, is_cut = f"its description is cut at {_longest_text(home):,} characters", True
    return Entry(
        key=str(skill.file.path),
        path=skill.file.path,
        title=skill.name,
        summary=" ".join(meant.text("description").split()),
        content=to_lf(trim(meant.body)),
        role=Role.SKILL,
        index_text=line,
        remark=remark,
        fixed=bool(skill.plugin),
        is_cut=is_cut,
    )
