"""Layers 4 and 5: the lines that skills, commands and subagents add to every request."""

from dataclasses import dataclass
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Entry, Item, Layer, Role
from .. import front_matter
from ..assembly import Assembly
from ..files import File
from ..reading import Reading
from .home import Home
from .limits import SKILL_TEXT_CHARACTERS

RUNTIME = "claude-code"


@dataclass(frozen=True)
class Subagent:
    name: str
    file: File
    line: str
    body: str
    memory: Path | None


def agent_key(memory: Path) -> str:
    return f"{RUNTIME}:{memory}"


def library_layer(assembly: Assembly, home: Home) -> Layer:
    reading = assembly.reading
    paths: dict[str, Path] = {}
    # The first to take a name keeps it: a skill beats a command, and the user's the project's.
    for scope in home.scopes:
        for folder in reading.folders(scope / "skills"):
            if "SKILL.md" in reading.listing(folder):
                paths.setdefault(folder.name, folder / "SKILL.md")
    for scope in home.scopes:
        for path in reading.markdown(scope / "commands", deep=True):
            parts = path.relative_to(scope / "commands").with_suffix("").parts
            paths.setdefault(":".join(parts), path)
    entries = [_skill(name, file) for name, path in paths.items() if (file := assembly.take(path))]
    return Layer(
        Level.LIBRARY,
        "\n".join(entry.index_text for entry in entries if entry.index_text),
        stored=tuple(text for entry in entries for text in (entry.summary, entry.content)),
        entries=tuple(entries),
        remark="Built-in and plugin skills are not counted.",
    )


def subagents(reading: Reading, home: Home) -> list[Subagent]:
    found: dict[str, Subagent] = {}
    for scope in home.scopes:  # Here the project's beats the user's.
        for path in reading.markdown(scope / "agents", deep=True):
            if (file := reading.file(path)) is None:
                continue
            fields, body = file.derive(_card)
            name, description = fields.get("name"), fields.get("description")
            if not name or not description:
                reading.report(path, "not a subagent: it needs a name and a description")
                continue
            line = f"- {name}: {description} (Tools: {fields.get('tools') or 'All tools'})"
            root = memory_roots(home, scope).get(fields.get("memory", ""))
            found[name] = Subagent(name, file, line, body, root / name if root else None)
    return list(found.values())


def memory_roots(home: Home, scope: Path) -> dict[str, Path]:
    """Where subagents keep their memory, by the value of their `memory` field."""
    project = home.scopes[-1] if scope == home.config else scope
    return {
        "user": home.config / "agent-memory",
        "project": project / "agent-memory",
        "local": project / "agent-memory-local",
    }


def network_layer(assembly: Assembly, home: Home) -> Layer:
    found = subagents(assembly.reading, home)
    items = []
    for subagent in found:
        assembly.take(subagent.file.path)
        memory = f"\nKeeps its own memory in {subagent.memory}" if subagent.memory else ""
        key = agent_key(subagent.memory) if subagent.memory else ""
        items.append(Item(subagent.name, subagent.name, subagent.line[2:] + memory, key))
    return Layer(
        Level.NETWORK,
        "\n".join(subagent.line for subagent in found),
        stored=tuple(subagent.file.lf_text for subagent in found),
        items=tuple(items),
        remark="Each subagent costs one line on every turn.",
    )


def _card(file: File) -> tuple[dict[str, str], str]:
    header, body = front_matter.split(file.lf_text)
    return front_matter.values(header), body.strip()


def _skill(name: str, file: File) -> Entry:
    fields, body = file.derive(_card)
    description = fields.get("description") or body.partition("\n")[0].lstrip("# ").strip()
    text = " - ".join(filter(None, (description, fields.get("when_to_use"))))
    if len(text) > SKILL_TEXT_CHARACTERS:
        text = text[: SKILL_TEXT_CHARACTERS - 1] + "…"
    remark = ""
    if fields.get("disable-model-invocation", "").lower() == "true":
        remark = "not listed: only a person can invoke it"
    elif fields.get("paths"):
        remark = "not listed until a matching file is read"
    alias = fields.get("name", name) if file.path.name == "SKILL.md" else name
    line = f"- {name}{'' if alias == name else f' ({alias})'}: {text}"
    return Entry(
        key=str(file.path),
        path=file.path,
        title=name,
        summary=fields.get("description", ""),
        content=body,
        role=Role.SKILL,
        index_text="" if remark else line,
        remark=remark,
    )
