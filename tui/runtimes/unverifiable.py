"""Paths that notes name, and that no look at the project could confirm. None of them is opened."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from ..model.paths import resolve_link
from ..model.patterns import lazy
from ..model.snapshot import Agent, Item, ItemKind
from ..model.text.lines import BOM
from ..model.text.pieces import by_line
from ..model.visible import counted
from .files import File
from .reading import Reading

OUTSIDE = "outside the project"
IGNORED = "ignored by git"
_LISTED = 40
_MOST_JUDGED = 500
_MOST_PATTERNS = 500
_ELSEWHERE = lazy(r"~|\$|[A-Za-z]:[\\/]")
_SYSTEM = "home|Users|etc|usr|opt|var|tmp|mnt|srv|root|Volumes|Library|Applications"
_PATH = lazy(
    rf"(?<![\w/\\.:~$@%=?&#-])(?:[A-Za-z]:\\[\w\\.-]{{1,200}}"
    rf"|(?:~|\$[A-Z_]{{2,40}}|/(?:{_SYSTEM})|[\w.-]{{1,80}})/[\w./-]{{1,200}})",
    re.ASCII,
)


class Verifier:
    def __init__(self, agent: Agent, reading: Reading) -> None:
        self._agent, self._reading = agent, reading

    def obstacle(self, name: str) -> str:
        """Why it can't be verified, or ""."""
        name = os.path.expanduser(name) if name.startswith("~/") else name
        if isinstance(inside := _in_project(name, self._agent.project, self._agent.home), str):
            return inside
        return IGNORED * _is_ignored(inside, self._ignored)

    @cached_property
    def _ignored(self) -> tuple[str, ...]:
        file = self._reading.file(self._agent.project / ".gitignore")
        return file.derive(_patterns) if file else ()


@lru_cache(maxsize=4 * _MOST_JUDGED)
def _in_project(name: str, project: Path, home: Path) -> tuple[str, ...] | str:
    """Its steps from the project's folder, or else what `obstacle` says of it."""
    path = resolve_link(project, name)
    if _ELSEWHERE.match(name) and not Path(name).is_absolute():
        return OUTSIDE
    if home != project and path.is_relative_to(home):
        return ""
    return path.relative_to(project).parts if path.is_relative_to(project) else OUTSIDE


def unverifiable_item(agent: Agent, reading: Reading, memory: Iterable[File]) -> list[Item]:
    """One item for them all, since none is a fault."""
    places: dict[str, list[tuple[Path, int]]] = defaultdict(list)
    for file in memory:
        for name, line in file.derive(_named):
            places[name].append((file.path, line))
        if len(places) > _MOST_JUDGED:
            break
    verifier = Verifier(agent, reading)
    found = {name: why for name in [*places][:_MOST_JUDGED] if (why := verifier.obstacle(name))}
    if not found:
        return []
    lines = [
        f"- {name}: {why} ({agent.label(places[name][0][0])}:{places[name][0][1]})"
        for name, why in [*found.items()][:_LISTED]
    ]
    lines += [f"- and {len(found) - _LISTED} more"] * (len(found) > _LISTED)
    opening = "Cannot verify these paths from here. That says nothing against the notes."
    label = f"Cannot verify {counted(len(found), 'path')}"
    return [Item("paths", label, "\n".join([opening, "", *lines]), kind=ItemKind.PATHS)]


def names_paths(file: File) -> bool:
    return bool(file.derive(_named))


def _named(file: File) -> list[tuple[str, int]]:
    find = _paths_in_json if file.path.suffix == ".json" else _paths_in
    return by_line(file.path, file.stored_text, find)


def _paths_in(line: str) -> list[str]:
    return [name.rstrip(".") for name in _PATH.findall(line)] if "/" in line or "\\" in line else []


def _paths_in_json(line: str) -> list[str]:
    """There a backslash opens an escape."""
    return _paths_in(line.replace("\\", " "))


def _patterns(file: File) -> tuple[str, ...]:
    lines = (line.strip() for line in file.meant.lf_text.removeprefix(BOM).split("\n"))
    return tuple(line for line in lines if line and not line.startswith("#"))[:_MOST_PATTERNS]


@lru_cache(maxsize=4 * _MOST_JUDGED)
def _is_ignored(parts: tuple[str, ...], patterns: tuple[str, ...]) -> bool:
    """The last pattern that matches decides. Nothing in an ignored folder can be let back in."""
    for depth in range(1, len(parts) + 1):
        matching = (p for p in reversed(patterns) if _matches(p.lstrip("!"), parts[:depth]))
        if not next(matching, "!").startswith("!"):
            return True
    return False


def _matches(pattern: str, parts: tuple[str, ...]) -> bool:
    pattern = pattern.rstrip("/").removeprefix("**/")
    if "/" not in pattern:
        return fnmatchcase(parts[-1], pattern)
    steps = PurePosixPath(pattern.lstrip("/")).parts
    if "**" in steps:
        return fnmatchcase("/".join(parts), "/".join(steps).replace("**/", "*"))
    return len(steps) == len(parts) and all(map(fnmatchcase, parts, steps))
