"""A Textual screen as a PNG. Needs the fonts Fira Code and Noto Sans CJK."""

import html
import re
from pathlib import Path

import resvg_py
from rich.cells import split_graphemes

CELL_WIDTH = 12.2
_TEXT = re.compile(
    r'<text class="([^"]*)" x="([\d.]+)" y="([\d.]+)" textLength="[\d.]+"([^>]*)>([^<]*)</text>'
)


def _by_cell(found: re.Match[str]) -> str:
    """Rich sizes a run by its length, which makes wide characters overlap. Place each itself."""
    style, x, y, rest, text = found.groups()
    text = html.unescape(text)
    pieces, column = [], 0
    for start, stop, cells in split_graphemes(text)[0]:
        if glyph := text[start:stop].strip():
            at = float(x) + column * CELL_WIDTH
            pieces.append(
                f'<text class="{style}" x="{at:.1f}" y="{y}"{rest}>{html.escape(glyph)}</text>'
            )
        column += cells
    return "".join(pieces)


def save_png(svg: str, path: Path) -> None:
    svg = _TEXT.sub(_by_cell, svg).replace("font-family: arial", "font-family: Fira Code")
    path.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))
