"""A catalog of skills or knowledge: which entries the kernel lists, and how it words the list."""

import os
from dataclasses import replace
from pathlib import Path

from ...model.layers import Level
from ...model.quick import dataclass
from ...model.snapshot import Entry, Item, Layer, Role
from ..assembly import Assembly
from ..files import File
from .cards import HALF_A_CHARACTER, Card, read_card
from .layout import KNOWLEDGE_MARKER, SKILL_MARKER, Layout
from .limits import Style, in_language
from .profile import Profile
from .scan import nested, scan
from .text import NOT_UTF8, as_harmless, encodable

_ANGLES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ESCAPES = {
    Style.XML: str.maketrans(_ANGLES | {'"': "&quot;", "'": "&apos;"}),
    Style.TAGGED: str.maketrans(_ANGLES),
    Style.YAML: {},
}
_ENTRY = {
    Style.XML: "  <{tag}>\n    <name>{name}</name>\n    <description>{description}</description>\n"
    "    <location>{location}</location>\n  </{tag}>",
    Style.TAGGED: "\n  <{tag}>\n    name: {name}\n    location: {location}\n"
    "    description:\n      {description}\n  </{tag}>",
    Style.YAML: "- name: {name}\n  location: {location}\n  description: |\n    {description}",
}
_LIST = {
    Style.XML: "<{tag}>\n{entries}\n</{tag}>",
    Style.TAGGED: "<{tag}>\n{entries}\n\n</{tag}>",
    Style.YAML: "{entries}",
}


@dataclass(frozen=True)
class Kind:
    level: Level
    marker: str
    role: Role
    list_tag: str
    entry_tag: str

    def section(self, profile: Profile) -> str:
        return profile.release.skills_section if self.role is Role.SKILL else "knowledge"

    def key(self, layout: Layout, profile: Profile) -> tuple[object, ...]:
        """All that a catalog of this kind depends on, besides its files."""
        return self.marker, layout, profile.release.since, profile.has(self.section(profile))


KNOWLEDGE = Kind(Level.CODEX, KNOWLEDGE_MARKER, Role.TOPIC, "knowledge", "entry")
SKILLS = Kind(Level.LIBRARY, SKILL_MARKER, Role.SKILL, "available_skills", "skill")


class Catalog:
    """Collects entries in the kernel's order, and then makes the layer of them."""

    def __init__(self, kind: Kind, assembly: Assembly, layout: Layout, profile: Profile) -> None:
        self._kind, self._assembly, self._layout = kind, assembly, layout
        self._release, self.section = profile.release, kind.section(profile)
        self._network = os.path.join(layout.home.parent, "")
        self._made: tuple[tuple[str, str, str], Layer] | None = None
        self.entries: list[Entry] = []
        self._broken: list[Item] = []
        self._causes: list[tuple[Path, str]] = []
        self._is_on = profile.has(self.section)
        self._obstacle = "" if self._is_on else f"it has no {self.section} capability"

    @property
    def is_sent(self) -> bool:
        return not self._obstacle

    def add_folder(self, root: Path) -> None:
        assembly, has_groups = self._assembly, self._release.catalogs_have_groups
        walk = scan(assembly.reading, root, self._kind.marker, has_groups)
        if self._is_on:
            self._broken += (assembly.broken(path, cause) for path, cause in walk.strays)
        for found in assembly.reading.each("Reading entries", walk.found):
            file = assembly.reading.file(found.path) if found.is_echo else self._take(found.path)
            if file is not None:
                self.add(file, self._layout.as_sent(file.path), fixed=found.is_linked)
                if not found.is_echo:
                    self._add_nested(found.folder)

    def add(self, file: File, location: Path, *, fixed: bool = False, remark: str = "") -> None:
        card, style = read_card(file, self._release), self._release.style
        if card.flaw:
            self.entries.append(_entry(file, card, self._kind.role, self._hide(file.path, card)))
            return
        # An entry stays the same object while its file does, and so does all that is made of it.
        made, how = file.derive(_entries_of), (style, card, str(location), fixed, remark)
        if made and made[0][0] == how:
            self.entries.append(made[0][1])
            return
        values = {"name": card.name, "description": card.description, "location": str(location)}
        escaped = {key: encodable(text).translate(_ESCAPES[style]) for key, text in values.items()}
        line = _ENTRY[style].format(tag=self._kind.entry_tag, **escaped)
        fixed = fixed or file.is_link or not file.is_utf8
        self.entries.append(_entry(file, card, self._kind.role, remark, line, fixed))
        made[:] = [(how, self.entries[-1])]

    def give_up(self, path: Path, flaw: str) -> str:
        culprit = self._assembly.agent.label(path)
        self._obstacle = self._obstacle or f"the kernel gives up at {culprit}"
        outcome = "which makes the kernel drop the whole catalog"
        if flaw != NOT_UTF8:
            return self._report(path, f"{flaw}, {outcome}")
        if self._is_on:
            self._assembly.misread(path, f"It can't be read, {outcome}.")
        return f"hidden from the agent: {flaw}, {outcome}"

    def close(self) -> "Catalog":
        """All its entries are in."""
        for path, cause in self._causes:
            # That flaw only strikes once the catalog is written out.
            is_moot = self._obstacle and cause.endswith(HALF_A_CHARACTER)
            self._assembly.reading.unloadable(path, as_harmless(cause) if is_moot else cause)
        return self

    def layer(self, preamble: str, reloads: str, language: str) -> Layer:
        """`preamble` is empty if no prompt on disk shows it."""
        if self._made is None or self._made[0] != (preamble, reloads, language):
            self._made = (preamble, reloads, language), self._layer(preamble, reloads, language)
        return self._made[1]

    def _layer(self, preamble: str, reloads: str, language: str) -> Layer:
        release, entries, remark = self._release, self.entries, ""
        if self._obstacle and entries:
            cause = f"hidden from the agent: {self._obstacle}"
            remark = f"The whole catalog is {cause}."
            entries = [
                replace(e, index_text="", hook="", remark=e.remark or cause) for e in entries
            ]
        text, guessed = "\n".join(entry.index_text for entry in entries if entry.index_text), 0
        if text:
            text = preamble + _LIST[release.style].format(tag=self._kind.list_tag, entries=text)
            if not preamble:
                guessed = self.preamble_tokens(language)
                remark = (
                    "The kernel's preamble is estimated until the agent has loaded this catalog."
                )
        return Layer(
            self._kind.level,
            text,
            stored=tuple(part for entry in entries for part in (entry.summary, entry.content)),
            entries=tuple(entries),
            items=tuple(self._broken),
            guessed_tokens=guessed,
            remark=remark,
            reloads=reloads,
        )

    def preamble_tokens(self, language: str) -> int:
        counts = self._release.preamble_tokens[self._kind.marker]
        return in_language(counts, language)

    def _take(self, path: Path) -> File | None:
        return self._assembly.take(path, borrowed=not str(path).startswith(self._network))

    def _add_nested(self, upper: Path) -> None:
        for path in nested(self._assembly.reading, upper, self._kind.marker):
            remark = f"not in the catalog: the agent reaches it through {upper.name}"
            if file := self._take(path):
                card = read_card(file, self._release)
                self.entries.append(_entry(file, card, Role.NOTE, remark))

    def _hide(self, path: Path, card: Card) -> str:
        if card.breaks_catalog:
            return self.give_up(path, card.flaw)
        return self._report(path, as_harmless(card.flaw) if self._obstacle else card.flaw)

    def _report(self, path: Path, flaw: str) -> str:
        cause = f"hidden from the agent: {flaw}"
        if self._is_on:
            self._causes.append((path, cause))
        return cause


def _entries_of(_: File) -> list[tuple[object, Entry]]:
    return []


def _entry(
    file: File, card: Card, role: Role, remark: str, line: str = "", fixed: bool = True
) -> Entry:
    title = card.name or file.path.parent.name
    return Entry(
        str(file.path),
        file.path,
        title,
        card.description,
        card.body,
        role,
        index_text=line,
        hook=card.description if line else "",
        labels=card.labels,
        remark=remark,
        fixed=fixed,
    )
