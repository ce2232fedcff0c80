"""Subagents as their files define them, and the line that each adds to every request."""

from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.snapshot import Item
from ..assembly import Assembly
from ..files import File
from .folders import markdown_as_found, markdown_at
from .header import Header, read_header
from .home import AGENT_MEMORY, PROJECT_FOLDER, PROJECT_MEMORY, Home, memory_roots
from .plugins import enabled_plugins
from .strings import alphabetical, trim, without_invisibles, without_terminal_codes

_TOOL = lazy(r"(?:[^, (]|\([^)]*\)?)+")
_TAG_START = lazy(r"<(?=[\s/]*[A-Za-z])")
_MEMORY_TOOLS = ("Write", "Edit", "Read")


@dataclass(frozen=True)
class Subagent:
    name: str
    file: File
    line: str
    """Empty if a permission rule denies it."""
    memory: Path | None
    is_plugins: bool

    @property
    def body(self) -> str:
        return trim(self.file.derive(read_header).body)


def find_subagents(assembly: Assembly, home: Home) -> tuple[list[Subagent], list[Item]]:
    """The subagents in the order listed, and the files that were meant as one and are none."""
    reading = assembly.reading
    found = {subagent.name: subagent for subagent in _of_plugins(assembly, home)}
    broken = []
    own = reversed(home.folders_of("agents", reading))
    # The last of a name wins, so here the project's beats the user's.
    for folder in (home.config / "agents", *own, home.managed / PROJECT_FOLDER / "agents"):
        for path in sorted(markdown_as_found(reading, folder), key=lambda p: alphabetical(str(p))):
            if (file := reading.file(path)) is None:
                continue
            header = file.derive(read_header)
            if not (flaw := _flaw(header)):
                name, description = header.string("name"), header.string("description")
                found[name] = _subagent(
                    name, description.replace("\\n", "\n"), file, assembly, home
                )
            elif path.stem.lower() != "readme":
                if not file.is_utf8:  # So that it can be converted.
                    assembly.take(path)
                broken.append(assembly.broken(path, f"not a subagent: {flaw}"))
    return sorted(found.values(), key=lambda subagent: alphabetical(subagent.name)), broken


def folder_name(subagent: str) -> str:
    return subagent.replace(":", "-")


def _of_plugins(assembly: Assembly, home: Home) -> Iterator[Subagent]:
    reading = assembly.reading
    for plugin in enabled_plugins(reading, home):
        for folder, paths in (markdown_at(reading, place) for place in plugin.agents):
            for file in filter(None, map(reading.file, paths)):
                header, inner = file.derive(read_header), file.path.relative_to(folder)
                name = ":".join((plugin.name, *inner.parts[:-1], header.text("name") or inner.stem))
                about = _harmless(header.text("description") or header.text("when_to_use"))
                about = about or f"Agent from {plugin.name} plugin"
                yield _subagent(name, about, file, assembly, home, is_plugins=True)


def _harmless(description: str) -> str:
    """The client trusts a plugin's words less than the person's."""
    return _TAG_START.sub("&lt;", without_invisibles(without_terminal_codes(trim(description))))


def _flaw(header: Header) -> str:
    name = header.string("name")
    if header.is_broken:
        return header.excess or "its front matter is not valid YAML"
    if not name or not header.string("description"):
        return "it needs a name and a description"
    is_unfit = ":" in name or name.startswith("-")
    return "its name may not hold a colon or start with a dash" if is_unfit else ""


def _subagent(
    name: str, about: str, file: File, assembly: Assembly, home: Home, is_plugins: bool = False
) -> Subagent:
    header = file.derive(read_header)
    memory = _memory(name, header.string("memory"), assembly, home)
    tools = _tools(header, memory is not None and home.early_settings.memory_is_on)
    line = "" if name in home.settings.denied_agents else f"- {name}: {about} (Tools: {tools})"
    return Subagent(name, file, line, memory, is_plugins)


def _memory(name: str, kind: str, assembly: Assembly, home: Home) -> Path | None:
    """The client uses its start folder. One that was started higher up left its memory there."""
    if kind == "user":
        return home.config / AGENT_MEMORY / folder_name(name)
    roots = (root for root in memory_roots(home) if root.name == PROJECT_MEMORY.get(kind))
    own = [root / folder_name(name) for root in roots if root.parent != home.config]
    if kind in PROJECT_MEMORY and not own:
        return home.places.start / PROJECT_FOLDER / PROJECT_MEMORY[kind] / folder_name(name)
    return next(filter(assembly.reading.exists, own), own[0]) if own else None


def _tools(header: Header, with_memory: bool) -> str:
    allowed, denied = (
        [tool for text in header.strings(key) for tool in _TOOL.findall(trim(text))]
        for key in ("tools", "disallowedTools")
    )
    denied = [] if "*" in denied else denied
    if "*" in allowed or "tools" not in header.fields:
        allowed = []
    elif with_memory:
        allowed += [tool for tool in _MEMORY_TOOLS if tool not in allowed]
    if allowed:
        return ", ".join(filterfalse(set(denied).__contains__, allowed)) or "None"
    return f"All tools except {', '.join(denied)}" if denied else "All tools"
