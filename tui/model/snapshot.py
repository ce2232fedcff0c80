"""An immutable reading of one agent: its layers, their blocks, and the text that each sends."""

from collections.abc import Iterator, Mapping
from dataclasses import field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from .again import once
from .blocks import Block, Kind
from .bounds import Bounds
from .cut import Cut
from .entries import Entry as Entry
from .entries import NewEntry as NewEntry
from .entries import Role as Role
from .entries import notes_of
from .forms import MARKDOWN, Form
from .layers import LOADED_WHOLE, Level
from .limits import Limit
from .paths import shown
from .problem import Problem
from .quick import dataclass
from .telemetry import Telemetry
from .text.lines import line_count


@dataclass(frozen=True, slots=True)
class Agent:
    key: str
    """Names this memory in the history, from one run to the next."""
    name: str
    runtime: str
    home: Path
    """The folder that holds its memory."""
    project: Path
    """Paths are shown relative to this."""

    def label(self, path: Path) -> str:
        return shown(path, self.home, self.project)


@dataclass(frozen=True)
class Document:
    """A file of the pad or the identity."""

    path: Path
    text: str
    blocks: tuple[Block, ...]
    remark: str = ""
    loaded: bool = True
    curated: bool = True
    """False for a file that is only quoted, such as a pinned one: it gets no proposals."""
    readers: frozenset[str] = frozenset()
    """Who loads it besides this agent, such as a team or the user's other projects."""
    cut: Cut | None = None
    anchored: frozenset[str] = frozenset()
    """Blocks that must stay where they are, because something else is reached through them."""
    attached: Mapping[int, str] = field(default_factory=dict, compare=False)
    """As `Form.attached`."""
    caution: str = ""
    """What any edit to it sets in train. A proposal that has one is never approved in bulk."""
    withheld: Mapping[str, str] = field(default_factory=dict)
    """Why the runtime leaves out each of these blocks, by id, while it sends the rest."""

    @property
    def loss(self) -> str:
        """Which lines the cut drops, in words."""
        return self.loss_by(self.cut) if self.cut else ""

    def loss_by(self, cut: Cut) -> str:
        """The same for any cut of this file, such as another runtime's."""
        return f"{cut.extent(max(line_count(self.text), 1))} ({cut.reason})"

    def loads(self, block: Block) -> bool:
        is_cut = self.cut is not None and self.cut.drops(block.line)
        return self.loaded and not is_cut and block.id not in self.withheld


class ItemKind(StrEnum):
    TURN = "turn"
    MOLT = "molt"
    """A molt or a compaction. Its text holds the summary."""
    BROKEN = "broken"
    """Something meant as an entry that can't be one. Its text gives the cause."""
    AGENT = "agent"
    MAIL = "mail"
    """The messages between the agent above it in the tree and another."""
    SEARCH = "search"
    PAGE = "page"
    LINK = "link"
    """A URL that memory cites, with no record of its being read."""
    PATHS = "paths"
    """Files that memory names, and that can't be verified from the project."""


@dataclass(frozen=True, slots=True)
class Item:
    """What a layer holds besides files and entries."""

    key: str
    label: str
    text: str
    agent: str = ""
    """The key of the agent that it stands for, if any."""
    kind: ItemKind = ItemKind.TURN
    time: float | None = None
    depth: int = 0
    """In the network's tree, whose items come depth first."""
    alive: bool | None = None
    """For an agent with no memory of its own to ask."""
    cited_by: tuple[tuple[Path, int], ...] = ()
    """For a source in the world, the file and line of each citation."""

    def life(self, own: "Snapshot | None") -> bool | None:
        """`own` is the snapshot of the agent that it stands for, if that is open."""
        return self.alive if own is None or own.alive is None else own.alive


@dataclass(frozen=True)
class Layer:
    level: Level
    text: str = ""
    """The memory text that the next load takes, after the runtime's stripping and cut."""
    wrapped: tuple[str, ...] | None = None
    """`text` in the pieces and the form that it travels in, where those differ from it."""
    stored: tuple[str, ...] = ()
    cut: str = ""
    documents: tuple[Document, ...] = ()
    entries: tuple[Entry, ...] = ()
    items: tuple[Item, ...] = ()
    limits: tuple[Limit, ...] = ()
    reported_tokens: int | None = None
    """The provider's own count, which beats ours."""
    guessed_tokens: int = 0
    """Text known to be sent that is in no file we can read. It makes the figure an estimate."""
    remark: str = ""
    held: tuple[str, ...] | None = None
    """What the running agent sends now, in the form of `sent`. None if that is not known."""
    reloads: str = ""
    """What makes a running agent load this layer again, as in "until ___"."""
    unwritten: tuple[Path, str] | None = None
    """A missing file and the text that the runtime will give it, unless it is made first."""
    is_absent: bool = False
    """The runtime has no such layer, so no budget of ours applies. `remark` says so."""
    is_estimate: bool = False
    """What is sent depends on something that had to be assumed. `remark` says what."""
    is_partial: bool = False
    """Only the end of a long log has been read for it, so it stores more than it holds."""

    @property
    def sent(self) -> tuple[str, ...]:
        return (self.text,) if self.wrapped is None else self.wrapped

    @property
    def is_pending(self) -> bool:
        """Edited, and not yet loaded. The order of the pieces costs nothing."""
        if self.held is None:
            return False
        return sorted(filter(None, self.held)) != sorted(filter(None, self.sent))

    def cut_from(self, document: Document) -> str:
        return (document.cut.dropped or self.cut) if document.cut else ""

    @property
    def holders(self) -> tuple[Document | Entry, ...]:
        return (*self.documents, *self.entries)

    @cached_property
    def paths(self) -> frozenset[Path]:
        return _paths_of(self.holders)

    @property
    def unseen(self) -> int:
        """How many entries are hidden from the agent, or too broken to be one."""
        broken = sum(item.kind is ItemKind.BROKEN for item in self.items)
        return broken + sum(entry.is_hidden for entry in self.entries)

    @property
    def topics(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.role is Role.TOPIC]


@dataclass(frozen=True)
class Snapshot:
    agent: Agent
    layers: tuple[Layer, ...]
    files: Mapping[Path, bytes] = field(default_factory=dict)
    """The memory files, which the history follows. Never settings or transcripts."""
    borrowed: frozenset[Path] = frozenset()
    """Files that joined by a pin, an import or a link. Joining is not being created."""
    problems: tuple[Problem, ...] = ()
    alive: bool | None = None
    """None where the runtime gives no sign."""
    telemetry: Telemetry = field(default_factory=Telemetry)
    modified: Mapping[Path, float] = field(default_factory=dict)
    """When each of `files` was last written."""
    bounds: Bounds = field(default_factory=Bounds)
    forms: Mapping[Path, Form] = field(default_factory=dict)
    """Of the files that are not plain Markdown, whether they exist or not."""

    def __getitem__(self, level: Level) -> Layer:
        return self.layers[level]

    def documents(self) -> Iterator[tuple[Level, Document]]:
        for level in LOADED_WHOLE:
            for document in self[level].documents:
                yield level, document

    @cached_property
    def notes(self) -> dict[str, Block]:
        """Every block that a person may be asked about, by id."""
        documents = (document for _, document in self.documents() if document.curated)
        notes = {block.id: block for each in documents for block in each.blocks if block.is_note}
        return notes | notes_of(self[Level.CODEX].entries)

    def last_written(self, level: Level | None = None) -> float | None:
        """Of a layer's files, or of the pad, identity and codex. A shared file is a last resort."""
        layers = self.layers[Level.PAD : Level.LIBRARY] if level is None else [self[level]]
        paths = {holder.path for layer in layers for holder in layer.holders}
        shared = {doc.path for _, doc in self.documents() if doc.readers and level is None}
        return max(filter(None, map(self.modified.get, paths - shared or paths)), default=None)

    def form_of(self, path: Path) -> Form:
        return self.forms.get(path, MARKDOWN)

    def document_of(self, block: Block) -> Document | None:
        return next((doc for _, doc in self.documents() if doc.path == block.path), None)

    def readers_of(self, block: Block) -> frozenset[str]:
        document = self.document_of(block)
        return document.readers if document else frozenset()

    def entry_of(self, block: Block) -> Entry | None:
        if block.kind is not Kind.ENTRY:
            return None
        return self._entries.get(block.id)

    def level_of(self, path: Path) -> Level | None:
        return next((layer.level for layer in self.layers if path in layer.paths), None)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.block.id: entry for entry in reversed(self[Level.CODEX].entries)}


@once
def _paths_of(holders: tuple[Document | Entry, ...]) -> frozenset[Path]:
    return frozenset(holder.path for holder in holders)
