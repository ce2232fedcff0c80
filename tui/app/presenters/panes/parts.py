"""The parts of a text in the detail view. Each becomes a row, with its cost, when it is drawn."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ....model.blocks import Block, Kind
from ....model.masking.secrets import masked
from ..rows import Row, Tone
from .sight import Sight

#: A longer block is shown in pieces, so that no frame has to wrap all of it.
LONGEST_ROW = 6_000
_PIECE_LENGTH = 1_000
PIN = "⚑ "


class Piece(NamedTuple):
    """A block, or a stretch of one."""

    block: Block
    is_loaded: bool = True
    text: str = ""
    """The stretch, if it is not the whole."""
    number: int = 0
    """Which stretch of a long block it is. Only the first has the cost."""

    @property
    def key(self) -> str:
        return f"{self.block.id}+{self.number}" if self.number else self.block.id


class Late(NamedTuple):
    """A row with a figure in it."""

    make: Callable[[Sight], Row]
    key: str = ""


Part = Row | Piece | Late


def pieces(block: Block, is_loaded: bool = True, text: str = "", first: int = 0) -> Iterator[Piece]:
    if len(text or block.text) <= LONGEST_ROW:
        yield Piece(block, is_loaded, text, first)
        return
    # Masked before it is divided, since half of a secret would not be found.
    text, start = masked(text or block.text), 0
    while start < len(text):
        stop = start + _PIECE_LENGTH
        gaps = (text.rfind(gap, start + 1, stop) for gap in "\n ")
        gap = next((at for at in gaps if at > 0), None) if stop < len(text) else None
        yield Piece(block, is_loaded, text[start : gap or stop], first + start)
        start = gap + 1 if gap else stop


def row_of(part: Part, sight: Sight, in_file: bool) -> Row:
    if not isinstance(part, Piece):
        return part if isinstance(part, Row) else part.make(sight)
    block = part.block
    tone = Tone.PLAIN if block.is_note else Tone.QUIET
    tone = Tone.HEADING if block.kind is Kind.HEADING else tone
    lead = "+ " if block.id in sight.new else "  ", Tone.GOOD
    if in_file and sight.decisions and sight.decisions.rejected:
        lead = (PIN, Tone.ACCENT) if sight.decisions.is_pinned(block) else lead
    cost = "" if part.number else sight.figure(block.text)
    return Row(
        part.text or block.text,
        tone if part.is_loaded else Tone.QUIET,
        part.key,
        lead=(lead,),
        tail=((f" {cost:>5}", Tone.QUIET),),
        is_verbatim=True,
    )
