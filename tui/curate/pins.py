"""Which blocks a pin covers, and which are pinned."""

from ..model.blocks import Block, Kind, section_of
from ..model.history.decisions import Decisions
from ..model.layers import Level
from ..model.snapshot import Snapshot


def covered(snapshot: Snapshot, block: Block) -> list[Block]:
    """A note; the notes of a heading's section; or the entry whose file it is in."""
    document = snapshot.document_of(block)
    if block.kind is Kind.ENTRY:
        found = [block]
    elif document is None:
        found = [entry.block for entry in snapshot[Level.CODEX].entries if entry.path == block.path]
    elif block.kind is Kind.HEADING:
        below = (other for other in document.blocks if other.start > block.start)
        found = section_of(block, below)
    else:
        found = [block]
    return [note for note in found if note.id in snapshot.notes]


def pinned(snapshot: Snapshot, decisions: Decisions) -> list[Block]:
    return list(filter(decisions.is_pinned, snapshot.notes.values())) if decisions.rejected else []
