"""What a person picked to store upward: a block, a section, an entry or a part of one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ...model.blocks import Block, Kind, normalise, parse, section_of
from ...model.errors import RefusedError, StaleError, UsageError
from ...model.layers import Level
from ...model.protocol import frame_of
from ...model.quick import dataclass
from ...model.snapshot import Document, Entry
from ...model.text.links import is_pointer
from ...model.text.splice import join_blocks
from ...model.text.statements import statements
from ...model.visible import excerpt
from ..state import MemoryState


@dataclass(frozen=True)
class Parcel:
    path: Path
    heading: str
    """Its section's, or "" if it stands under none but its file's title."""
    text: str
    blocks: tuple[Block, ...]
    """As they stand in their file, headings included. A whole entry has none."""
    entry: Entry | None = None
    """The entry that it is, or is a part of."""

    @property
    def notes(self) -> tuple[Block, ...]:
        """What must still be there when it is approved."""
        return (self.entry.block,) if self.entry else tuple(b for b in self.blocks if b.is_note)

    def leaving(self, now: Sequence[Block]) -> list[Block]:
        """A heading stays while anything stands under it, which the agent may have just added."""
        own = {(block.text, block.headings) for block in self.blocks}
        staying = (b for b in now if b.is_note and (b.text, b.headings) not in own)
        standing = {b.headings[: depth + 1] for b in staying for depth in range(len(b.headings))}
        return [b for b in self.blocks if b.kind is not Kind.HEADING or b.headings not in standing]

    @property
    def is_whole_entry(self) -> bool:
        return not self.blocks

    @property
    def gist(self) -> str:
        said = (s for s in statements(self.text[:4000]) if not s.startswith(("```", "~~~", "|")))
        own = self.entry.summary if self.entry and self.is_whole_entry else ""
        return own or next(said, "")

    @property
    def title(self) -> str:
        is_lone = len(self.blocks) == 1
        return excerpt(normalise(self.text) if is_lone else self.heading or self.gist, 60)


def parcel_of(state: MemoryState, subject: Block | Entry) -> Parcel:
    """A heading stands for its section, subsections included."""
    if isinstance(subject, Entry):
        return _whole(subject)
    if (document := state.snapshot.document_of(subject)) is None:
        entries = state.snapshot[Level.CODEX].entries
        entry = next((e for e in entries if e.key == str(subject.path)), None)
        if entry is None or not entry.curated:
            raise UsageError("Only text of the pad, the identity or a topic entry can be stored.")
        if subject.kind is Kind.FRONT_MATTER:
            return _whole(entry)
        blocks = state.draft().blocks(entry.path)
        picked = _picked(blocks, subject)
        if sum(b.is_note for b in picked) == sum(b.is_note for b in blocks):
            return _whole(entry)
        return _parcel(blocks, picked, subject, entry)
    if not document.curated:
        raise RefusedError(f"{state.agent.label(document.path)} is only quoted here, not curated.")
    picked = _picked(document.blocks, subject)
    frame = frame_of(document.blocks)
    if subject.is_note and subject.id in frame:
        raise RefusedError("This records the protocol (P8), so it stays.")
    picked = [block for block in picked if not (block.is_note and block.id in frame)]
    free = [block for block in picked if not _leads_on(document, block)]
    if any(block.is_note for block in picked) and not any(block.is_note for block in free):
        raise RefusedError(
            "Something else is reached through this text, so it stays.",
            "To store what an index line points to, pick its entry.",
        )
    return _parcel(document.blocks, free, subject)


def _whole(entry: Entry) -> Parcel:
    if not entry.curated:
        raise UsageError(f"“{entry.title}” is not an entry that can be moved.")
    text = entry.block.text
    hook = [entry.hook] * (entry.hook not in text)
    return Parcel(entry.path, entry.title, "\n\n".join([*hook, text]), (), entry)


def _picked(blocks: tuple[Block, ...], subject: Block) -> list[Block]:
    if subject not in blocks:
        raise StaleError(f"The text at line {subject.line} of {subject.path} has changed.")
    if subject.kind is not Kind.HEADING:
        return [subject]
    below = blocks[blocks.index(subject) + 1 :]
    return [subject, *section_of(subject, below)]


def _leads_on(document: Document, block: Block) -> bool:
    names_a_file = any(sign in block.text for sign in (".md", "[[", "@"))
    return block.id in document.anchored and (is_pointer(block) or names_a_file)


def _parcel(
    blocks: tuple[Block, ...], picked: list[Block], subject: Block, entry: Entry | None = None
) -> Parcel:
    if not any(block.is_note for block in picked):
        raise UsageError(f"There is no note to store at line {subject.line}.")
    tops = [block for block in blocks if block.depth == 1]
    is_titled = len(tops) == 1 and subject.headings == tops[0].headings
    is_section = subject.kind is Kind.HEADING
    heading = "".join(subject.headings[-1:]) * (is_section or not is_titled)
    text = as_written(picked[is_section:])
    return Parcel(subject.path, heading or (entry.title if entry else ""), text, (*picked,), entry)


def as_written(blocks: list[Block]) -> str:
    parts = [blocks[0].text]
    for above, block in pairwise(blocks):
        parts += ["\n" if block.line == above.last_line + 1 else "\n\n", block.text]
    return "".join(parts)


def under_heading(parcel: Parcel, depth: int) -> str:
    """Its text as a section, with its own headings below that section's."""
    if not parcel.heading:
        return parcel.text
    return join_blocks([f"{'#' * depth} {parcel.heading}", body_below(parcel, depth)])


def body_below(parcel: Parcel, depth: int) -> str:
    blocks = [b for b in parse(parcel.text) if b.depth != 1 or b.headings != (parcel.heading,)]
    shift = depth + 1 - min((block.depth for block in blocks if block.depth), default=0)
    lowered = [
        replace(b, text=f"{'#' * min(b.depth + shift, 6)} {b.headings[-1]}") if b.depth else b
        for b in blocks
    ]
    return as_written(lowered) if lowered else ""
