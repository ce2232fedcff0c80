"""A `MEMORY.md` with topic files: reading them as a codex."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..model.blocks import BULLET, Block, Kind
from ..model.layers import Level
from ..model.links import WIKI_LINK, file_targets, is_pointer, split_pointer
from ..model.paths import relative, resolve_link
from ..model.snapshot import Document, Entry, Layer, Role
from . import front_matter
from .assembly import Assembly, anchor
from .files import File
from .reading import Reading

PAD_NAME = "MEMORY.md"
FOLDER_NAME = "memory"
SHELVES = {Role.SESSION_LOG: "session_log.md", Role.VAULT: "vault.md"}
_ROLES = {name: role for role, name in SHELVES.items()}
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")
_PROJECTS_OWN = re.compile(
    r"(?:readme|changelog|contributing|licen[cs]e|claude|agents|code_of_conduct)(?:\.[\w-]+)*\.md",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Card:
    name: str
    description: str
    heading: str
    body: str
    labels: str


def read_card(file: File) -> Card:
    header, body = front_matter.split(file.lf_text)
    fields = front_matter.values(header)
    first = next((block for block in file.blocks if block.kind is not Kind.FRONT_MATTER), None)
    heading = first.headings[-1] if first and first.kind is Kind.HEADING else ""
    name, description = fields.get("name", ""), fields.get("description", "")
    return Card(name, description, heading, body.strip("\n"), front_matter.labels(header))


def shelf_role(path: Path, otherwise: Role) -> Role:
    return _ROLES.get(path.name, otherwise)


def belongs_to_project(path: Path) -> bool:
    return bool(_PROJECTS_OWN.fullmatch(path.name))


@dataclass(frozen=True)
class TopicFolder:
    pad: Path
    dedicated: bool
    """Whether the pad's folder holds nothing but memory. If not, only linked files are topics."""

    @classmethod
    def beside(cls, pad: Path) -> "TopicFolder":
        return cls(pad, dedicated=pad.parent.name == FOLDER_NAME)

    @property
    def home(self) -> Path:
        """Where new topic files go."""
        return self.pad.parent if self.dedicated else self.pad.parent / FOLDER_NAME

    def read(self, assembly: Assembly, pad: Document | None) -> tuple[Document | None, list[Entry]]:
        """The entries, and the pad with the blocks that lead to them anchored."""
        mentions = self.mentions(assembly.reading)
        entries = []
        for path in self._paths(assembly.reading):
            if file := assembly.take(path, borrowed=not path.is_relative_to(self.home)):
                entries.append(self._entry(file, mentions.get(path, []), pad))
        if pad is not None:
            listed = (mentions[entry.path][0] for entry in entries if entry.path in mentions)
            pad = anchor(pad, (block.id for block in listed))
        return pad, entries

    def mentions(self, reading: Reading) -> dict[Path, list[Block]]:
        """The pad's blocks that name each file, its index lines first."""
        pad = reading.file(self.pad)
        return pad.derive(_mentions) if pad else {}

    def index_lines(self, reading: Reading, path: Path) -> list[Block]:
        return [b for b in self.mentions(reading).get(path, []) if _indexed_by(b) == path]

    def link(self, path: Path, source: Path) -> str:
        inside = source.is_relative_to(self.pad.parent)
        return relative(path, source.parent) if inside else path.as_posix()

    def _paths(self, reading: Reading) -> list[Path]:
        folder = self.pad.parent
        if self.dedicated:
            paths = reading.markdown(folder, deep=True)
        else:
            pad = reading.file(self.pad)
            linked = pad.derive(_linked) if pad else []
            paths = [path for path in linked if _real(path).is_relative_to(folder)]
        return [path for path in paths if path != self.pad and not _is_alias(reading, path, paths)]

    def _entry(self, file: File, mentions: list[Block], pad: Document | None) -> Entry:
        card = file.derive(read_card)
        lines = [block for block in mentions if _indexed_by(block) == file.path]
        label, _, hook = (split_pointer(lines[0].text) if lines else None) or ("", "", "")
        loaded = [block for block in lines if pad and pad.loads(block)]
        if not mentions:
            remark = f"not listed in {self.pad.name}"
        else:
            remark = "its index line is not loaded" if lines and not loaded else ""
        return Entry(
            key=str(file.path),
            path=file.path,
            title=label.removesuffix(".md") or card.heading or card.name or file.path.stem,
            summary=card.description,
            content=card.body,
            role=shelf_role(file.path, Role.TOPIC),
            index_text="\n".join(block.text for block in loaded),
            hook=hook,
            labels=card.labels,
            remark=remark,
            fixed=file.is_link or not file.is_utf8 or belongs_to_project(file.path),
        )


def codex_layer(entries: list[Entry]) -> Layer:
    """Topic files send nothing themselves: their index is part of the pad, and charged to it."""
    stored = tuple(text for entry in entries for text in (entry.summary, entry.content))
    return Layer(Level.CODEX, stored=stored, entries=tuple(entries))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_alias(reading: Reading, path: Path, others: list[Path]) -> bool:
    file = reading.file(path)
    return file is not None and file.is_link and _real(path) in others


def _indexed_by(block: Block) -> Path | None:
    """The file for which a block is an index line."""
    has_children = any(map(BULLET.match, block.text.split("\n")[1:]))
    if is_pointer(block) and not has_children and len(targets := file_targets(block.text)) == 1:
        return resolve_link(block.path.parent, targets[0])
    return None


def _link_targets(text: str) -> Iterator[str]:
    yield from (target for target in file_targets(text) if "\0" not in target)
    yield from (
        link["name"].strip().removesuffix(".md") + ".md" for link in WIKI_LINK.finditer(text)
    )


def _linked(pad: File) -> list[Path]:
    targets = (t for t in _link_targets(pad.text) if t.lower().endswith(".md") and "\0" not in t)
    return list(dict.fromkeys(resolve_link(pad.path.parent, target) for target in targets))


def _mentions(pad: File) -> dict[Path, list[Block]]:
    found: dict[Path, list[Block]] = defaultdict(list)
    for block in sorted(pad.blocks, key=lambda block: not is_pointer(block)):
        if ".md" in block.text or "[[" in block.text:
            for target in {*_link_targets(block.text), *_FILE_NAME.findall(block.text)}:
                blocks = found[resolve_link(pad.path.parent, target)]
                if block not in blocks[-1:]:
                    blocks.append(block)
    return dict(found)
