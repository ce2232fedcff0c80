"""A memory that keeps the protocol, as the axioms look at it."""

from collections.abc import Iterator
from dataclasses import field
from functools import cached_property
from pathlib import Path

from ...language.rule_words import is_plain_order
from ...model.blocks import Block, normalise
from ...model.history.decisions import Decisions, pin_of
from ...model.layers import Level
from ...model.progress import paced
from ...model.protocol import Outline, Part
from ...model.quick import dataclass
from ...model.snapshot import Document, Entry
from ...model.visible import excerpt
from ...runtimes.draft import Draft
from ..accounting.tracing import said_in
from ..classifying.cues import tells_of_a_gap
from ..state import MemoryState
from ..trimming.outlets import Outlets
from ..trimming.sections import Filed, Section, sections_of
from .calendar_cues import opens_with_time
from .decision_cues import decides


@dataclass(frozen=True, eq=False)
class Scene:
    state: MemoryState
    decisions: Decisions
    pad: Document
    outline: Outline
    _sections: dict[Path, list[Section]] = field(default_factory=dict)

    @classmethod
    def of(cls, state: MemoryState, decisions: Decisions) -> "Scene | None":
        draft = state.draft()
        for pad in state.snapshot[Level.PAD].documents:
            # One that must be converted first is not curated either. Its remedies say so.
            is_own = pad.curated or pad.path in state.memory.pads
            if is_own and (outline := draft.outline(pad.path)):
                return cls(state, decisions, pad, outline)
        return None

    @cached_property
    def files(self) -> Draft:
        """To read through. Nothing is written on it."""
        return self.state.draft()

    @cached_property
    def topics(self) -> list[Entry]:
        """Those that are files of Markdown, ours to edit, and not in another pad's folder."""
        pads = self.state.memory.pads
        others = [pad.parent for pad in pads if not self.pad.path.is_relative_to(pad.parent)]
        return [
            entry
            for entry in paced(self.state.snapshot[Level.CODEX].entries)
            if entry.curated and entry.path.suffix.lower() == ".md"
            if not any(map(entry.path.is_relative_to, others))
            if not self.decisions.is_pinned(entry.block)
        ]

    @cached_property
    def identity(self) -> list[Document]:
        """A file that other projects load too is not bound by this one's conventions."""
        agent = self.state.agent
        return [
            document
            for document in self.state.snapshot[Level.IDENTITY].documents
            if document.curated and document.loaded
            if any(map(document.path.is_relative_to, (agent.project, agent.home)))
        ]

    @cached_property
    def outlets(self) -> Outlets:
        return Outlets(self.state, self.pad, self.decisions)

    def notes(self, document: Document) -> Iterator[Block]:
        """Those that a remedy may touch."""
        frame = {block.id for block in self.outline.frame}
        for block in paced(document.blocks):
            if block.is_note and block.id not in frame and not self.decisions.is_pinned(block):
                yield block

    def is_gap(self, note: Block) -> bool:
        """The gaps come last, so what is appended to the pad lands there, and may be none."""
        if note.path != self.pad.path or self.outline.part_of(note) is not Part.GAPS:
            return False
        if tells_of_a_gap(note.text):
            return True
        is_dated = any(map(opens_with_time, (note.text, *note.headings[1:])))
        said = said_in(note.text)
        return not (is_dated or any(decides(each) or is_plain_order(each) for each in said))

    def sections(self, document: Document) -> list[Section]:
        """A trim that was rejected hides no finding, but a pin does."""
        if document.path not in self._sections:
            pins = frozenset(map(pin_of, filter(self.decisions.is_pinned, document.blocks)))
            self._sections[document.path] = sections_of(
                document, Decisions(rejected=pins), Filed(())
            )
        return self._sections[document.path]


def gist(block: Block, length: int = 60) -> str:
    return excerpt(normalise(block.text).replace("**", ""), length)


def carries(draft: Draft, old: str, new: str) -> None:
    """Tell the receipt which statements `new` has word for word, with something around them."""
    forms = said_in(new)
    for said in set(said_in(old)).difference(forms):
        if form := next((form for form in forms if said in form), ""):
            draft.restated[said] = form
