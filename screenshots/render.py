"""A Textual screenshot drawn cell by cell, as a terminal would draw it.

Needs the fonts Fira Code, DejaVu Sans Mono and Noto Sans CJK.
"""

import html
import re
from collections import Counter
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import split_graphemes
from shapes import shape

#: In pixels. Both sides of a cell are even, so that a line has the same room on each side.
WIDTH, HEIGHT, MARGIN, _BASELINE = 12, 26, 12, 19
#: The regular file, the bold one, the face within them, and the size. The first that has a glyph.
_FONTS = (
    ("FiraCode-Regular.ttf", "FiraCode-Bold.ttf", 0, 19.5),
    ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf", 0, 19.5),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc", 2, 21),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", 0, 17),
)
#: Where a screen sets no background, as with NO_COLOR.
_TERMINAL_GROUND = "#14161d"
_NO_GLYPH = "\U0010fffd"
#: A cell of Rich's SVG.
_SVG_WIDTH, _SVG_HEIGHT = 12.2, 24.4
_SIZE = re.compile(r'clip-terminal">\s*<rect x="0" y="0" width="([\d.]+)" height="([\d.]+)"')
_STYLE = re.compile(r"\.(terminal-\d+-r\d+) \{ fill: (#\w+)(.*?)\}")
_GROUND = re.compile(r'<rect fill="(#\w+)" x="([\d.]+)" y="([\d.]+)" width="([\d.]+)"')
_TEXT = re.compile(r'<text class="(terminal-\d+-r\d+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)<')


def save_png(svg: str, path: Path) -> None:
    picture(svg).save(path, optimize=True)


def picture(svg: str) -> Image.Image:
    """`svg` is what `App.export_screenshot` gives."""
    width, height = _SIZE.findall(svg)[0]
    columns, rows = _cells(width), round(float(height) / _SVG_HEIGHT)
    grounds = _GROUND.findall(svg)
    areas = Counter({_TERMINAL_GROUND: columns * rows})
    for colour, _, _, length in grounds:
        areas[colour] += _cells(length)
        areas[_TERMINAL_GROUND] -= _cells(length)
    size = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, areas.most_common(1)[0][0])
    for colour, x, y, length in grounds:
        left, top = _across(x), _down(y)
        image.paste(colour, (left, top, left + _cells(length) * WIDTH, top + HEIGHT))
    styles = {name: (colour, rest) for name, colour, rest in _STYLE.findall(svg)}
    for name, x, y, text in _TEXT.findall(svg):
        _write(image, html.unescape(text), _across(x), _down(y), *styles[name])
    return image


def _cells(length: str) -> int:
    return round(float(length) / _SVG_WIDTH)


def _across(x: str) -> int:
    return MARGIN + _cells(x) * WIDTH


def _down(y: str) -> int:
    return MARGIN + int(float(y) / _SVG_HEIGHT) * HEIGHT


def _write(image: Image.Image, text: str, left: int, top: int, colour: str, style: str) -> None:
    for start, stop, cells in split_graphemes(text)[0]:
        if glyph := text[start:stop].strip():
            image.paste(colour, (left - WIDTH, top), _mask(glyph, cells, "bold" in style))
        for word, y in (("underline", _BASELINE + 3), ("line-through", HEIGHT // 2)):
            if word in style:
                image.paste(colour, (left, top + y, left + cells * WIDTH, top + y + 1))
        left += cells * WIDTH


@cache
def _mask(glyph: str, cells: int, is_bold: bool) -> Image.Image:
    """With a cell to spare on each side, since some glyphs overhang."""
    mask = Image.new("L", ((cells + 2) * WIDTH, HEIGHT))
    if drawn := shape(glyph, WIDTH, HEIGHT):
        mask.paste(drawn, (WIDTH, 0))
    else:
        fonts = _fonts(is_bold)
        font = next((font for font in fonts if _has(font, glyph)), fonts[0])
        ImageDraw.Draw(mask).text((mask.width // 2, _BASELINE), glyph, 255, font, anchor="ms")
    return mask


def _has(font: ImageFont.FreeTypeFont, glyph: str) -> bool:
    return bytes(font.getmask(glyph)) != bytes(font.getmask(_NO_GLYPH))


@cache
def _fonts(is_bold: bool) -> list[ImageFont.FreeTypeFont]:
    found = []
    for *files, face, size in _FONTS:
        try:
            found.append(ImageFont.truetype(files[is_bold], size, face))
        except OSError:
            raise SystemExit(
                f"The font {files[is_bold]} is not installed. "
                "On Debian: apt install fonts-firacode fonts-dejavu-core fonts-noto-cjk"
            ) from None
    return found
