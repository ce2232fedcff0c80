"""A row as lines of a given width. All text is made visible here, on its way to the screen."""

import re
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from ...model.blocks import BULLET
from ...model.visible import visible
from ..presenters.rows import Row, Span, Tone, width_of

# A line may break after a space, or on either side of a Chinese or Japanese character.
_PIECE = re.compile(
    r"[\u2e80-\u9fff\uff00-\uffef][，。；：、！？）”]* *|[^ \u2e80-\u9fff\uff00-\uffef]+ *| +"
)

Line = tuple[Span, ...]


def lay_out(row: Row, width: int) -> list[Line]:
    lead, tail = _clean(row.lead), _clean(row.tail)
    room = width - width_of(lead) - width_of(tail)
    if row.is_divider:
        label = _clip(visible(row.text).replace("\n", " "), width - 4)
        return [((f"── {label} " + "─" * (width - 4 - cell_len(label)), row.tone),)]
    if room < 0:
        lead, room = _clip_spans(lead, max(width - width_of(tail), 0)), 0
    if row.wrap and room > 1:
        first, *rest = wrap(row.text, room)
    else:
        first, rest = _clip(_printable(row.text[: 4 * width + 4]).replace("\n", " "), room), []
    margin = (" " * width_of(lead), Tone.PLAIN)
    return [(*lead, (set_cell_size(first, room), row.tone), *tail)] + [
        (margin, (line, row.tone)) for line in rest
    ]


def height_of(row: Row, width: int) -> int:
    if row.is_divider or not row.wrap:
        return 1
    room = width - width_of(_clean(row.lead)) - width_of(_clean(row.tail))
    return len(wrap(row.text, room)) if room > 1 else 1


@lru_cache(maxsize=50_000)
def wrap(text: str, width: int) -> tuple[str, ...]:
    lines: list[str] = []
    for line in _printable(text).split("\n"):
        lines += [line] if cell_len(line) <= width else _wrap_line(line, width)
    return tuple(lines)


def _wrap_line(line: str, width: int) -> list[str]:
    marker = BULLET.match(line)
    hang = " " * min(marker.end() if marker else len(line) - len(line.lstrip(" ")), width // 3)
    lines, current, used = [], "", 0
    room = width - len(hang)
    for piece in _PIECE.findall(line):
        for part in [piece] if cell_len(piece.rstrip(" ")) <= room else chop_cells(piece, room):
            if used + cell_len(part.rstrip(" ")) > width:
                lines += [current.rstrip(" ")] if current.strip() else []
                current, used = hang, len(hang)
            current, used = current + part, used + cell_len(part)
    return [*lines, current.rstrip(" ")]


def _printable(text: str) -> str:
    return visible(text).expandtabs(4)


def _clip(text: str, width: int) -> str:
    return (
        text
        if cell_len(text) <= width
        else set_cell_size(text, width - 1) + "…"
        if width > 0
        else ""
    )


def _clip_spans(spans: Line, width: int) -> Line:
    kept = []
    for text, tone in spans:
        kept.append((clipped := _clip(text, width), tone))
        width -= cell_len(clipped)
    return tuple(kept)


def _clean(spans: Line) -> Line:
    return tuple((_printable(text).replace("\n", " "), tone) for text, tone in spans)
