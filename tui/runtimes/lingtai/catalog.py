"""Catalogs of skills and knowledge: what the kernel lists, and how it words the list."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...model.layers import Level
from ...model.snapshot import Entry, Layer, Role
from .. import front_matter
from ..assembly import Assembly
from ..files import File
from ..reading import Reading
from .profile import Profile

# Stricter than ours: no byte-order mark, and a newline after the closing fence.
_KERNEL_HEADER = re.compile(r"---\s*\n(.*?\n)---\s*\n", re.DOTALL)
_XML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"})
#: Rough tokens in each section's preamble, for when the prompt mirror does not show it.
_PREAMBLE_TOKENS = {"library": 90, "skills": 115, "knowledge": 130}


def scan(reading: Reading, root: Path, marker: str) -> Iterator[Path]:
    """The marker file of each entry, in the kernel's order."""
    entered: set[str] = set()

    def descend(folder: Path, depth: int) -> Iterator[Path]:
        for child in reading.folders(folder):
            names = reading.listing(child)
            if names.get(marker) is False:
                yield child / marker
            elif any(not is_dir and not name.startswith(".") for name, is_dir in names.items()):
                reading.report(child, f"hidden from the agent: it has files but no {marker}")
            elif reading.may_enter(child, entered, depth):
                yield from descend(child, depth + 1)

    return descend(root, 1)


def read_entry(assembly: Assembly, file: File, profile: Profile, role: Role) -> Entry:
    fields = file.derive(_line_fields if profile.has_codex else _yaml_fields)
    name, description = fields.get("name", ""), fields.get("description", "")
    flaw = "" if name and description else f"hidden from the agent: {_flaw(file, fields)}"
    if flaw:
        assembly.reading.report(file.path, flaw)
    render = _xml_entry if profile.xml_catalogs else _yaml_entry
    return Entry(
        key=str(file.path),
        path=file.path,
        title=name or file.path.parent.name,
        summary=description,
        content=file.derive(_body),
        role=role,
        index_text="" if flaw else render(name, description, file.path),
        hook="" if flaw else description,
        labels=front_matter.labels(_header(file)),
        remark=flaw,
        fixed=bool(flaw) or file.is_link or not file.is_utf8,
    )


def catalog_layer(level: Level, entries: Sequence[Entry], profile: Profile) -> Layer:
    skills = "library" if profile.has_codex else "skills"
    section = "knowledge" if level is Level.CODEX else skills
    text, guessed, remark = "\n".join(e.index_text for e in entries if e.index_text), 0, ""
    if text:
        if profile.xml_catalogs:
            tag = "knowledge" if level is Level.CODEX else "available_skills"
            text = f"<{tag}>\n{text}\n</{tag}>"
        opening = rf"^## {section}\n([^\n]+\n\n)(?:- name: |<\w+>\n)"
        if preamble := re.search(opening, profile.mirror, re.MULTILINE):
            text = preamble[1] + text
        else:
            guessed = _PREAMBLE_TOKENS[section]
            remark = "The kernel's preamble is estimated until the agent has loaded this catalog."
    stored = tuple(part for entry in entries for part in (entry.summary, entry.content))
    return Layer(
        level, text, stored=stored, entries=tuple(entries), guessed_tokens=guessed, remark=remark
    )


def _header(file: File) -> str:
    found = _KERNEL_HEADER.match(file.lf_text)
    return found[1] if found else ""


def _line_fields(file: File) -> dict[str, str]:
    return front_matter.key_values(_header(file))


def _yaml_fields(file: File) -> dict[str, str]:
    return front_matter.yaml_values(_header(file)) or {}


def _body(file: File) -> str:
    return front_matter.split(file.lf_text)[1].strip("\n")


def _flaw(file: File, fields: dict[str, str]) -> str:
    if not _header(file):
        return "front matter must open at its very first byte"
    if not fields:
        return "its front matter is not valid YAML"
    return f"its front matter has no {'description' if fields.get('name') else 'name'}"


def _xml_entry(name: str, description: str, path: Path) -> str:
    fields = {"name": name, "description": description, "location": str(path)}
    lines = (f"    <{tag}>{value.translate(_XML)}</{tag}>\n" for tag, value in fields.items())
    return f"  <skill>\n{''.join(lines)}  </skill>"


def _yaml_entry(name: str, description: str, path: Path) -> str:
    return f"- name: {name}\n  location: {path}\n  description: |\n    {description}"
