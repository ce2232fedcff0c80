"""Box-drawing and block characters as shapes that fill their cell, so that neighbours join."""

import unicodedata

from PIL import Image, ImageDraw

_ARMS = {"HORIZONTAL": ("LEFT", "RIGHT"), "VERTICAL": ("UP", "DOWN")}
_ARMS |= {arm: (arm,) for arm in ("LEFT", "RIGHT", "UP", "DOWN")}
_STROKES = {"LIGHT": 2, "HEAVY": 6, "DOUBLE": 6}
_SHADES = {"░": 56, "▒": 120, "▓": 184}
#: Left, top, right and bottom, in eighths of a cell.
_BLOCKS = {"▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8), "▔": (0, 0, 8, 1), "▕": (7, 0, 8, 8)}
_BLOCKS |= {glyph: (0, 7 - n, 8, 8) for n, glyph in enumerate("▁▂▃▄▅▆▇█")}
_BLOCKS |= {glyph: (0, 0, n + 1, 8) for n, glyph in enumerate("▏▎▍▌▋▊▉")}
_OVERSAMPLING = 8


def shape(glyph: str, width: int, height: int) -> Image.Image | None:
    """Its mask, or None if it is one for a font to draw."""
    if glyph in _SHADES:
        return Image.new("L", (width, height), _SHADES[glyph])
    if glyph in _BLOCKS:
        mask = Image.new("L", (width, height))
        sides = zip(_BLOCKS[glyph], (width, height) * 2, strict=True)
        mask.paste(255, tuple(round(eighths * side / 8) for eighths, side in sides))
        return mask
    words = unicodedata.name(glyph[0], "").split()
    if words[:2] != ["BOX", "DRAWINGS"] or words[2] not in _STROKES or "DIAGONAL" in words:
        return None
    arms = {arm for word in words for arm in _ARMS.get(word, ())}
    if "ARC" in words:
        return _arc(arms, width, height)
    mask = Image.new("L", (width, height))
    stroke = _STROKES[words[2]]
    _draw_arms(mask, arms, stroke, 255)
    if "DASH" in words:
        for gap in (0, 1):
            x, y = gap * width // 2, gap * height // 2
            mask.paste(0, (x, 0, x + 2, height) if "LEFT" in arms else (0, y, width, y + 4))
    elif words[2] == "DOUBLE":
        _draw_arms(mask, arms, _STROKES["LIGHT"], 0)
    return mask


def _draw_arms(mask: Image.Image, arms: set[str], stroke: int, ink: int) -> None:
    left, top = (mask.width - stroke) // 2, (mask.height - stroke) // 2
    right, bottom = left + stroke, top + stroke
    boxes = {
        "LEFT": (0, top, right, bottom),
        "RIGHT": (left, top, mask.width, bottom),
        "UP": (left, 0, right, bottom),
        "DOWN": (left, top, right, mask.height),
    }
    for arm in arms:
        mask.paste(ink, boxes[arm])


def _arc(arms: set[str], width: int, height: int) -> Image.Image:
    """The top left corner of a rounded frame, drawn large, and then turned to fit."""
    scale, stroke = _OVERSAMPLING, _STROKES["LIGHT"]
    left, top = (width - stroke) // 2, (height - stroke) // 2
    large = Image.new("L", (width * scale, height * scale))
    frame = left * scale, top * scale, 4 * large.width, 4 * large.height
    radius = (width - left) * scale
    ImageDraw.Draw(large).rounded_rectangle(frame, radius, outline=255, width=stroke * scale)
    mask = large.reduce(scale)
    if "LEFT" in arms:
        mask = mask.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return mask.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if "UP" in arms else mask
