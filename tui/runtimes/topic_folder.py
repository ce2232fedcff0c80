"""A `MEMORY.md` with topic files: reading them as a codex."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..model.blocks import Block, Kind, is_caption
from ..model.bounds import Bounds
from ..model.layers import Level
from ..model.paths import is_hidden, real_path, relative, shown
from ..model.patterns import lazy
from ..model.problem import ProblemKind
from ..model.quick import dataclass
from ..model.snapshot import Document, Entry, Item, Layer, Role
from ..model.text.links import file_targets, split_pointer
from . import front_matter, index_rows, pad_links
from .assembly import Assembly, anchor
from .files import File
from .index_rows import IndexRow
from .reading import Reading
from .unverifiable import Verifier

PAD_NAME = "MEMORY.md"
FOLDER_NAME = "memory"
SHELVES = {Role.SESSION_LOG: "session_log.md", Role.VAULT: "vault.md"}
_ROLES = {name: role for role, name in SHELVES.items()}
_PROJECTS_OWN = lazy(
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
    excess: str


def read_card(file: File) -> Card:
    header, body = front_matter.split(file.meant.lf_text)
    fields, labels = front_matter.fields_of(header), front_matter.labels(header)
    heading = _title([block for block in file.blocks[:3] if block.kind is not Kind.FRONT_MATTER])
    return Card(fields.name, fields.description, heading, body.strip("\n"), labels, fields.excess)


def _title(blocks: list[Block]) -> str:
    """The heading that opens a file, or that follows a line set above it."""
    opening = blocks[1:] if is_caption(blocks) and blocks[1].depth == 1 else blocks
    return opening[0].headings[-1] if opening and opening[0].kind is Kind.HEADING else ""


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
        reading, entries = assembly.reading, []
        anchors: list[str] = []
        rows = self.index_rows(reading)
        for path in self._paths(reading):
            if file := assembly.take(path, borrowed=not path.is_relative_to(self.home)):
                mentions = self.mentions(reading).get(path) or self._named_in(reading, file)
                entries.append(self._entry(file, mentions, rows.get(path, []), pad))
                anchors += (block.id for block in mentions[:1])
                if excess := file.derive(read_card).excess:
                    reading.report(path, excess)
        assembly.dead_links += self._dead_links(assembly)
        return pad and anchor(pad, anchors), self._with_indirect(reading, entries)

    def bounds(self, entries: Iterable[Entry] = ()) -> Bounds:
        """Beside a project's files, no link makes a hidden file or another's pad its own."""
        folder = self.pad.parent
        inside = (e.path for e in entries if not self.dedicated and e.path.is_relative_to(folder))
        linked = (p for p in inside if p.name != PAD_NAME and not is_hidden(p.relative_to(folder)))
        shelves = (folder / name for name in SHELVES.values())
        own = Bounds.below(folder, self.home, *shelves, *linked)
        return own | Bounds(fixed=frozenset([self.pad]))

    def mentions(self, reading: Reading) -> Mapping[Path, list[Block]]:
        """The pad's blocks that name each file, its index lines first."""
        pad = reading.file(self.pad)
        return pad.derive(pad_links.by_path) if pad else {}

    def index_lines(self, reading: Reading, path: Path) -> list[Block]:
        return [b for b in self.mentions(reading).get(path, []) if pad_links.indexed_by(b) == path]

    def index_rows(self, reading: Reading) -> Mapping[Path, list[IndexRow]]:
        pad = reading.file(self.pad)
        return pad.derive(index_rows.by_path) if pad else {}

    def link(self, path: Path, source: Path) -> str:
        inside = source.is_relative_to(self.pad.parent)
        return relative(path, source.parent) if inside else path.as_posix()

    def _paths(self, reading: Reading) -> list[Path]:
        folder = self.pad.parent
        if self.dedicated:
            paths = reading.markdown(folder, deep=True)
        else:
            pad = reading.file(self.pad)
            linked = pad.derive(pad_links.linked) if pad else []
            paths = [path for path in linked if real_path(path).is_relative_to(folder)]
            if pad and pad.derive(pad_links.by_alias):
                near = map(reading.file, reading.markdown(folder) + reading.markdown(self.home))
                named = (file.path for file in near if file and self._named_in(reading, file))
                paths = list(dict.fromkeys([*paths, *named]))
        known, pads = set(paths), {self.pad, real_path(self.pad)}
        return [path for path in paths if path not in pads and not _is_alias(reading, path, known)]

    def _with_indirect(self, reading: Reading, entries: list[Entry]) -> list[Entry]:
        """A line can list a whole folder, and a listed file can be an index itself."""
        pad = reading.file(self.pad)
        if pad is None or not any(entry.is_unlisted for entry in entries):
            return entries
        listed = (reading.file(entry.path) for entry in entries if not entry.is_unlisted)
        below = {path for file in listed if file for path in file.derive(_indexed)}
        own, patterns = f"{self.pad.parent.name}/", pad.derive(pad_links.wholesale)
        inner = (fnmatch.translate(p.removeprefix(own)) for p in patterns if p != f"{own}*")
        many = re.compile("|".join(inner) or "$^")
        return [
            replace(entry, is_unlisted=False, remark="")
            if entry.is_unlisted
            and (entry.path in below or many.match(shown(entry.path, self.pad.parent)))
            else entry
            for entry in entries
        ]

    def _dead_links(self, assembly: Assembly) -> list[Item]:
        """A `[[name]]` may await its entry, and a deeper path in prose may be the project's."""

        verifier = Verifier(assembly.agent, assembly.reading)
        targets_of = cache(lambda block: set(file_targets(block.text)))

        def is_link(path: Path, block: Block) -> bool:
            is_beside = path.parent == self.home and self.link(path, self.pad) in targets_of(block)
            return is_beside or (
                pad_links.indexed_by(block) == path and path.is_relative_to(self.home)
            )

        return [
            assembly.broken(
                path, f"missing, but linked at {self.pad.name}:{block.line}", ProblemKind.NOTICE
            )
            for path, (block, *_) in self.mentions(assembly.reading).items()
            if path.suffix == ".md" and not belongs_to_project(path)
            if not assembly.reading.exists(path) and is_link(path, block)
            if path.parent == self.home or not verifier.obstacle(self.link(path, self.pad))
        ]

    def _named_in(self, reading: Reading, file: File) -> list[Block]:
        """The pad's blocks with a `[[name]]` for a file: its front matter's name, or its own."""
        pad = reading.file(self.pad)
        blocks = pad.derive(pad_links.by_alias) if pad else {}
        names = (file.derive(read_card).name, file.path.stem) if blocks else ()
        return [block for name in names if name for block in blocks.get(pad_links.alias(name), [])]

    def _entry(
        self, file: File, mentions: list[Block], rows: list[IndexRow], pad: Document | None
    ) -> Entry:
        card = file.derive(read_card)
        lines = [block for block in mentions if pad_links.indexed_by(block) == file.path]
        label, _, hook = (split_pointer(lines[0].text) if lines else None) or ("", "", "")
        loaded = [block.text for block in lines if pad and pad.loads(block)]
        loaded += (row.text for row in rows if pad and row.is_loaded_by(pad))
        if not mentions:
            remark = f"not listed in {self.pad.name}"
        elif pad and not any(map(pad.loads, lines or mentions)):
            why = f"past the {pad.cut.reason}" if pad.cut else "not loaded"
            remark = f"its index line, {self.pad.name}:{mentions[0].line}, is {why}"
        else:
            remark = ""
        return Entry(
            key=str(file.path),
            path=file.path,
            title=label.removesuffix(".md") or card.heading or card.name or file.path.stem,
            summary=card.description,
            content=card.body,
            role=shelf_role(file.path, Role.TOPIC),
            index_text="\n".join(loaded),
            hook=" ".join(dict.fromkeys(filter(None, (hook, *(row.hook for row in rows))))),
            labels=card.labels,
            remark=remark,
            fixed=file.is_link or not file.is_utf8 or belongs_to_project(file.path),
            is_unlisted=not mentions,
        )


def codex_layer(entries: list[Entry]) -> Layer:
    """Topic files send nothing themselves: their index is part of the pad, and charged to it."""
    stored = tuple(text for entry in entries for text in (entry.summary, entry.content))
    return Layer(Level.CODEX, stored=stored, entries=tuple(entries))


def _indexed(file: File) -> list[Path]:
    if ".md" not in file.text:
        return []
    return [*filter(None, map(pad_links.indexed_by, file.blocks)), *index_rows.by_path(file)]


def _is_alias(reading: Reading, path: Path, others: set[Path]) -> bool:
    file = reading.file(path)
    return file is not None and file.is_link and real_path(path) in others
