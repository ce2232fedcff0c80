"""Edits to a file's text that leave every other character, line ends included, as it was."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from .blocks import BOM, BULLET, Block

_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")


def in_style_of(text: str, addition: str) -> str:
    """`addition`, which has LF line ends, with the ones that `text` mostly uses."""
    mostly_crlf = text.count("\r\n") * 2 > text.count("\n")
    return addition.replace("\n", "\r\n") if mostly_crlf else addition


def replace_blocks(text: str, replacements: Mapping[Block, str]) -> str:
    """Put new text in the place of each block. An empty one removes the block."""
    newline = in_style_of(text, "\n")
    pieces: list[str] = []
    position = 0
    after_gap = True
    for block in sorted(replacements, key=lambda block: block.start):
        if kept := text[position : block.start]:
            pieces.append(kept)
            last_line = kept.removesuffix("\n").rpartition("\n")[2]
            after_gap = not last_line.strip(BOM + " \t\r")
        position = block.end
        if new := replacements[block]:
            ended = text.endswith("\n", 0, block.end)
            pieces.append((new + "\n" * ended).replace("\n", newline))
            after_gap = False
        elif after_gap and (gap := _BLANK_LINES.match(text, position)):
            position = gap.end()
    return "".join(pieces) + text[position:]


def insert_lines(text: str, offset: int, lines: str) -> str:
    """Insert whole lines at the start of a line, or at the end of the text."""
    head = text[:offset]
    opening = "\n" if head.removeprefix(BOM) and not head.endswith("\n") else ""
    return head + in_style_of(text, f"{opening}{lines}\n") + text[offset:]


def append(text: str, addition: str) -> str:
    """Add a block at the end, after a blank line unless it carries on a list."""
    body = text.removeprefix(BOM).rstrip()
    has_gap = not body or text.count("\n", len(text.rstrip())) > 1
    joins = has_gap or _both_bullets(body.rpartition("\n")[2], addition)
    return insert_lines(text, len(text), addition if joins else "\n" + addition)


def join_blocks(texts: Sequence[str]) -> str:
    """Blocks as one text: lists stay tight, and all else is set apart by a blank line."""
    pieces = list(texts[:1])
    for previous, text in pairwise(texts):
        pieces += ["\n" if _both_bullets(previous, text) else "\n\n", text]
    return "".join(pieces)


def as_bullet(text: str) -> str:
    if BULLET.match(text):
        return text
    return "- " + re.sub(r"\n(?=.)", "\n  ", text)


def _both_bullets(first: str, second: str) -> bool:
    return bool(BULLET.match(first) and BULLET.match(second))
