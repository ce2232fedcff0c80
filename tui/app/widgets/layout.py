"""A row as lines of a given width. All text is masked and made visible here."""

from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from ...model.blocks import BULLET
from ...model.masking.secrets import masked_parts, secrets_known
from ...model.patterns import lazy
from ...model.visible import spelled
from ..look.dressing import dressed
from ..presenters.rows import Row, Span, Tone, width_of

# A line may break after a space, or on either side of a Chinese or Japanese character.
_WORD = lazy(r"[^ ]+ *| +")
_PIECE = lazy(
    r"[\u2e80-\u9fff\uff00-\uffef][，。；：、！？）”]* *|[^ \u2e80-\u9fff\uff00-\uffef]+ *| +"
)

_LONGEST_KEPT = 1_000

Line = tuple[Span, ...]


def lay_out(row: Row, width: int) -> list[Line]:
    """The result is shared, so it must not be changed."""
    is_long = len(row.text) > _LONGEST_KEPT
    return (_long_lines if is_long else _short_lines)(row, width, secrets_known())


def height_of(row: Row, width: int) -> int:
    return len(lay_out(row, width))


def _lines(row: Row, width: int, _known: int) -> list[Line]:
    lead, text, tail = _printable(row)
    room = width - width_of(lead) - width_of(tail)
    if row.is_divider:
        label = _clip(text.replace("\n", " "), width - 4)
        rule = Tone.FRAME if row.tone is Tone.QUIET else row.tone
        return [
            (("── ", rule), (f"{label} ", row.tone), ("─" * (width - 4 - cell_len(label)), rule))
        ]
    if room < 0:
        lead, room = _clip_spans(lead, max(width - width_of(tail), 0)), 0
    if row.wrap and room > 1:
        first, *rest = wrap(text, room)
    else:
        first, rest = _clip(text[: 4 * width + 4].replace("\n", " "), room), []
    margin = (" " * width_of(lead), Tone.PLAIN)
    lines = [(*lead, (set_cell_size(first, room), row.tone), *tail)] + [
        (margin, (line, row.tone)) for line in rest
    ]
    return dressed(row, text, lines, width) if row.is_verbatim else lines


_short_lines, _long_lines = lru_cache(800)(_lines), lru_cache(50)(_lines)


def wrap(text: str, width: int) -> tuple[str, ...]:
    lines: list[str] = []
    for line in text.split("\n"):
        lines += [line] if cell_len(line) <= width else _wrap_line(line, width)
    return tuple(lines)


def _wrap_line(line: str, width: int) -> list[str]:
    marker = BULLET.match(line)
    hang = " " * min(marker.end() if marker else len(line) - len(line.lstrip(" ")), width // 3)
    lines, current, used = [], "", 0
    room, cells = width - len(hang), len if line.isascii() else cell_len
    for piece in (_PIECE if max(line) >= "\u2e80" else _WORD).findall(line):
        for part in [piece] if cells(piece.rstrip(" ")) <= room else chop_cells(piece, room):
            if used + cells(part.rstrip(" ")) > width:
                lines += [current.rstrip(" ")] if current.strip() else []
                current, used = hang, len(hang)
            current, used = current + part, used + cells(part)
    return [*lines, current.rstrip(" ")]


def _printable(row: Row) -> tuple[Line, str, Line]:
    """Masked as a whole, before any of it is cut or wrapped."""
    lead = masked_parts([*(text for text, _ in row.lead), row.text])
    tail = masked_parts([text for text, _ in row.tail])
    return _inline(lead[:-1], row.lead), _plain(lead[-1]), _inline(tail, row.tail)


def _plain(text: str) -> str:
    return spelled(text).replace("\r\n", "\n").expandtabs(4)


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


def _inline(parts: list[str], spans: Line) -> Line:
    pairs = zip(parts, spans, strict=True)
    return tuple((_plain(part).replace("\n", " "), tone) for part, (_, tone) in pairs)
