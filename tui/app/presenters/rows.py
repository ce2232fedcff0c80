"""The row: what presenters make and widgets draw."""

from collections.abc import Iterable
from enum import StrEnum

from rich.cells import cell_len, set_cell_size

from ...model.quick import dataclass
from ...model.visible import visible


class Tone(StrEnum):
    """A meaning, which the stylesheet gives a colour."""

    PLAIN = "plain"
    STRONG = "strong"
    QUIET = "quiet"
    FRAME = "frame"
    HEADING = "heading"
    FOCUS = "focus"
    ACCENT = "accent"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"
    CHOSEN = "chosen"
    ADDED = "added"
    REMOVED = "removed"
    ADDED_WORD = "added-word"
    REMOVED_WORD = "removed-word"
    MOVED = "moved"
    KEY = "key"


Span = tuple[str, Tone]
LABEL_WIDTH = 9


@dataclass(frozen=True, slots=True)
class Row:
    text: str = ""
    tone: Tone = Tone.PLAIN
    key: str = ""
    """Only a row with a key can be selected. The selection follows the key, not the position."""
    lead: tuple[Span, ...] = ()
    tail: tuple[Span, ...] = ()
    """Drawn at the right edge."""
    wrap: bool = True
    is_divider: bool = False
    is_verbatim: bool = False
    """The text is a memory's own, so its symbols stay even where ours are drawn in ASCII."""
    against: str = ""
    """Another version of a verbatim text. The words that it lacks are picked out."""


def divider(text: str, tone: Tone = Tone.QUIET) -> Row:
    return Row(text, tone, is_divider=True)


def bar(fill: float, width: int, tone: Tone) -> tuple[Span, ...]:
    cells = min(width, max(round(fill * width), fill > 0))
    return ("━" * cells, tone), ("─" * (width - cells), Tone.FRAME)


def labelled(label: str, text: str, tone: Tone = Tone.PLAIN, width: int = LABEL_WIDTH) -> Row:
    return Row(text, tone, lead=((label.ljust(width), Tone.QUIET),))


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in spans)


def elided(text: str, width: int) -> str:
    """Names and paths differ at their ends, so it is the middle that goes."""
    text = " ".join(visible(text).split())
    if cell_len(text) <= width:
        return text
    start, end = set_cell_size(text, width // 3), set_cell_size(text[::-1], width - width // 3 - 1)
    return f"{start.rstrip()}…{end.rstrip()[::-1]}"


def column(text: str, width: int) -> str:
    return set_cell_size(elided(text, width), width)
