"""A `MEMORY.md` with topic files: reading them as a codex."""

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ..model.again import once
from ..model.blocks import Block
from ..model.bounds import Bounds
from ..model.layers import Level
from ..model.paths import is_hidden, real_path, relative, shown
from ..model.problem import ProblemKind
from ..model.progress import paced
from ..model.quick import dataclass
from ..model.snapshot import Document, Entry, Item, Layer
from ..model.text.links import file_targets
from . import index_rows, pad_links
from .assembly import Assembly, anchor
from .files import File
from .index_rows import IndexRow
from .reading import Reading
from .topic_cards import SHELVES as SHELVES
from .topic_cards import belongs_to_project as belongs_to_project
from .topic_cards import entry_of
from .topic_cards import read_card as read_card
from .topic_cards import shelf_role as shelf_role
from .unverifiable import Verifier

PAD_NAME = "MEMORY.md"
FOLDER_NAME = "memory"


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
        reading, paths = assembly.reading, self._paths(assembly.reading)
        files = assembly.part((self, _key_of(paths)), partial(self._take, paths))
        listed = self.mentions(reading), self.index_rows(reading), self._aliases(reading)
        # An entry depends on how much of the pad is loaded, and not on the rest of its text.
        loaded = pad and replace(pad, text="", blocks=(), anchored=frozenset())
        entries, anchors, absent = _entries(files, *listed, loaded, self.pad.name)
        assembly.dead_links += self._dead_links(assembly, absent)
        return pad and anchor(pad, anchors), self._with_indirect(reading, list(entries))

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
        return [b for b in self.mentions(reading).get(path, []) if pad_links.is_index_line(b, path)]

    def index_rows(self, reading: Reading) -> Mapping[Path, list[IndexRow]]:
        pad = reading.file(self.pad)
        return pad.derive(index_rows.by_path) if pad else {}

    def link(self, path: Path, source: Path) -> str:
        inside = source.is_relative_to(self.pad.parent)
        return relative(path, source.parent) if inside else path.as_posix()

    def _take(self, paths: Sequence[Path], assembly: Assembly) -> list[File]:
        """This does not depend on the pad, so a write to that leaves it as it is."""
        files, known, home = [], set(paths), self.home.parts
        for path in assembly.reading.each("Reading entries", paths):
            if _is_alias(assembly.reading, path, known):
                continue
            if file := assembly.take(path, borrowed=path.parts[: len(home)] != home):
                files.append(file)
                if excess := file.derive(read_card).excess:
                    assembly.reading.report(path, excess)
        return files

    def _paths(self, reading: Reading) -> list[Path]:
        folder = self.pad.parent
        if self.dedicated:
            paths = reading.part(("topics", folder), lambda own: own.markdown(folder, deep=True))
        else:
            pad = reading.file(self.pad)
            linked = pad.derive(pad_links.linked) if pad else []
            paths = [path for path in linked if real_path(path).is_relative_to(folder)]
            if aliases := self._aliases(reading):
                near = map(reading.file, reading.markdown(folder) + reading.markdown(self.home))
                named = (file.path for file in near if file and _named_in(aliases, file))
                paths = list(dict.fromkeys([*paths, *named]))
        return _other_than(paths, {self.pad, real_path(self.pad)})

    def _with_indirect(self, reading: Reading, entries: list[Entry]) -> list[Entry]:
        """A line can list a whole folder, and a listed file can be an index itself."""
        pad = reading.file(self.pad)
        if pad is None or not any(entry.is_unlisted for entry in entries):
            return entries
        listed = (reading.file(entry.path) for entry in entries if not entry.is_unlisted)
        below = {path for file in listed if file for path in file.derive(_indexed)}
        folder = self.pad.parent
        own, patterns = f"{folder.name}/", pad.derive(pad_links.wholesale)
        inner = (fnmatch.translate(p.removeprefix(own)) for p in patterns if p != f"{own}*")
        many = re.compile("|".join(inner))
        return [
            replace(entry, is_unlisted=False, remark="")
            if entry.is_unlisted
            and (entry.path in below or (many.pattern and many.match(shown(entry.path, folder))))
            else entry
            for entry in entries
        ]

    def _dead_links(self, assembly: Assembly, absent: Mapping[Path, list[Block]]) -> list[Item]:
        """A `[[name]]` may await its entry, and a deeper path in prose may be the project's."""
        verifier = Verifier(assembly.agent, assembly.reading)
        targets_of = cache(lambda block: set(file_targets(block.text)))

        def is_link(path: Path, block: Block) -> bool:
            is_beside = bool(targets_of(block)) and path.parent == self.home
            is_beside = is_beside and self.link(path, self.pad) in targets_of(block)
            return is_beside or (
                pad_links.indexed_by(block) == path and path.is_relative_to(self.home)
            )

        return [
            assembly.broken(
                path, f"missing, but linked at {self.pad.name}:{blocks[0].line}", ProblemKind.NOTICE
            )
            for path, blocks in absent.items()
            if path.suffix == ".md" and not belongs_to_project(path)
            if not assembly.reading.exists(path) and is_link(path, blocks[0])
            if path.parent == self.home or not verifier.obstacle(self.link(path, self.pad))
        ]

    def _aliases(self, reading: Reading) -> Mapping[str, list[Block]]:
        pad = reading.file(self.pad)
        return pad.derive(pad_links.by_alias) if pad else {}


def codex_layer(entries: list[Entry]) -> Layer:
    """Topic files send nothing themselves: their index is part of the pad, and charged to it."""
    return _codex_layer(tuple(entries))


@once
def _codex_layer(entries: tuple[Entry, ...]) -> Layer:
    stored = tuple([text for entry in entries for text in (entry.summary, entry.content)])
    return Layer(Level.CODEX, stored=stored, entries=entries)


@once
def _entries(
    files: list[File],
    mentioned: Mapping[Path, list[Block]],
    rows: Mapping[Path, list[IndexRow]],
    aliases: Mapping[str, list[Block]],
    pad: Document | None,
    pad_name: str,
) -> tuple[list[Entry], list[str], dict[Path, list[Block]]]:
    """With the ids of the blocks that lead to them, and the mentions that lead to none."""
    entries, anchors = [], []
    for file in paced(files):
        mentions = mentioned.get(file.path) or _named_in(aliases, file)
        own_rows = rows.get(file.path, []) if rows else []
        entries.append(entry_of(file, mentions, own_rows, pad, pad_name))
        if mentions:
            anchors.append(mentions[0].id)
    taken = {entry.key for entry in entries}
    return (
        entries,
        anchors,
        {path: own for path, own in mentioned.items() if str(path) not in taken},
    )


@once
def _other_than(paths: list[Path], pads: set[Path]) -> list[Path]:
    return [path for path in paths if path not in pads]


@once
def _key_of(paths: list[Path]) -> str:
    return "\0".join(map(str, paths))


def _named_in(aliases: Mapping[str, list[Block]], file: File) -> list[Block]:
    """The pad's blocks with a `[[name]]` for a file: its front matter's name, or its own."""
    if not aliases:
        return []
    return [block for name in file.derive(_names) for block in aliases.get(name, [])]


def _names(file: File) -> list[str]:
    return [pad_links.alias(name) for name in (file.derive(read_card).name, file.path.stem) if name]


def _indexed(file: File) -> list[Path]:
    if ".md" not in file.text:
        return []
    return [*filter(None, map(pad_links.indexed_by, file.blocks)), *index_rows.by_path(file)]


def _is_alias(reading: Reading, path: Path, others: set[Path]) -> bool:
    file = reading.file(path)
    return file is not None and file.is_link and real_path(path) in others
