"""Layer 4: the person's own skills, as listed among those that come with the runtime."""

import hashlib
from pathlib import Path

from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.snapshot import Entry, Layer, Role
from ...model.telemetry import Fixed
from ..assembly import Assembly
from ..files import dig
from .home import Home
from .sessions import Sessions
from .settings import Settings
from .skill_list import (
    LIST_UNITS,
    MOST_SKILLS,
    Fit,
    Listed,
    fit_list,
    fit_window,
    in_order,
    parse,
    size,
)
from .skills import Skill, find_skills, roots
from .units import from_units, one_line, to_units
from .versions import Version

#: Until a session shows the built-in ones, they are as many and as long as on a bare Linux.
_STAND_INS = [Listed(" " * 14, "." * 112, "." * 64)] * 22
_STAND_IN_TOKENS = 78
_SHARED = "The list's limits also count the built-in skills, whose cost is with the fixed part."


def library_layer(
    assembly: Assembly,
    home: Home,
    settings: Settings,
    version: Version,
    sessions: Sessions,
    window: int | None,
) -> tuple[Layer, Fixed]:
    """And what the built-in skills cost."""
    skills = find_skills(home, settings)
    for skill in skills:
        path = skill.file.path
        assembly.take(path, borrowed=not path.is_relative_to(home.state or home.workspace))
    loadable = [skill for skill in skills if not skill.flaw]
    own = {s.file.path: _listed(s, settings, version) for s in loadable if not s.absence}
    built_in, is_known = _built_in(home, settings, sessions, {s.card.name for s in loadable})
    listed = sorted([*own.values(), *built_in], key=lambda skill: in_order(skill.name))
    most, room = _limits(home, settings)
    fit = fit_list(listed, most, room, version.is_earlier)
    if window and not version.is_earlier:
        fit = fit_window(listed, fit, window)
    shown = listed[: fit.count]
    told = {path: skill for path, skill in own.items() if skill in shown}
    entries = [_entry(skill, told.get(skill.file.path), fit) for skill in loadable]
    lost = (_lost(skill, fit.most if path in told else 0) for path, skill in own.items())
    wanted = size(listed, Fit(len(listed)), version.is_earlier)
    blocks = [(skill in built_in, from_units(skill.block(fit.most))) for skill in shown]
    layer = Layer(
        Level.LIBRARY,
        "\n".join(block for is_built_in, block in blocks if not is_built_in),
        stored=tuple(skill.file.stored_text for skill in skills),
        cut=from_units("\n".join(filter(None, lost))),
        entries=tuple(entries),
        items=tuple(
            assembly.broken(s.file.path, f"not loaded: {s.flaw}") for s in skills if s.flaw
        ),
        limits=(
            Limit("list limit", wanted, room, Unit.UTF16, is_known),
            Limit("skill limit", len(listed), most, Unit.ENTRIES, is_known),
        )
        * bool(own),
        guessed_tokens=int(bool(own) and not is_known and fit != Fit(len(listed))),
        remark=_SHARED * (fit != Fit(len(listed))),
        reloads="its next turn, or with skills.load.watch off its next session",
    )
    fixed = [block for is_built_in, block in blocks if is_built_in]
    if is_known:
        return layer, Fixed("built-in skills", "\n".join(fixed))
    return layer, Fixed("built-in skills", "", _STAND_IN_TOKENS * len(fixed))


def _limits(home: Home, settings: Settings) -> tuple[int, int]:
    given = dig(settings.values, "skills", "limits", expect=dict) or {}
    count, units = "maxSkillsInPrompt", "maxSkillsPromptChars"
    own = dig(settings.roster.get(home.id), "skillsLimits", units, expect=object)
    return (
        settings.number(given.get(count), count, MOST_SKILLS, 0),
        settings.number(given.get(units) if own is None else own, units, LIST_UNITS, 0),
    )


def _listed(skill: Skill, settings: Settings, version: Version) -> Listed:
    home, path = settings.places.home, skill.location
    location = f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)
    stamp = f"sha256:{hashlib.sha256(skill.file.data).hexdigest()[:16]}" * version.is_earlier
    return Listed(*map(to_units, (skill.card.name, skill.card.description, location, stamp)))


def _built_in(
    home: Home, settings: Settings, sessions: Sessions, own_names: set[str]
) -> tuple[list[Listed], bool]:
    """Those of the last session's list that lie in none of the person's folders."""
    chosen = settings.of_agent(home.id, "skills")
    if not (prompt := sessions.current.skills if sessions.current else ""):
        return ([], not chosen) if isinstance(chosen, list) else (_STAND_INS, False)
    folders = [root.folder for root in roots(home, settings)]
    return [
        skill
        for skill in parse(to_units(prompt))
        if from_units(skill.name) not in own_names
        if not isinstance(chosen, list) or skill.name in chosen
        if not any(map(_place(skill, settings).is_relative_to, folders))
    ], True


def _place(skill: Listed, settings: Settings) -> Path:
    return settings.places.expand(from_units(skill.location))


def _lost(skill: Listed, most: int | None) -> str:
    whole, told = one_line(skill.description), skill.told(most)
    return "" if most is None or told == whole else whole[len(told.removesuffix("...")) :]


def _entry(skill: Skill, listed: Listed | None, fit: Fit) -> Entry:
    is_cut = bool(listed and _lost(listed, fit.most))
    if listed is None:
        remark = f"not listed: {skill.absence or 'the list of skills is full'}"
    elif fit.most == 0:
        remark = "listed by name only: the list of skills is full"
    else:
        remark = f"only {fit.most} units of its description are listed" * is_cut
    return Entry(
        str(skill.file.path),
        skill.file.path,
        skill.card.name,
        one_line(skill.card.description),
        skill.card.body,
        Role.SKILL,
        from_units(listed.block(fit.most)) if listed else "",
        remark=remark,
        fixed=True,
        is_cut=is_cut,
    )
