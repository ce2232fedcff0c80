"""Edits to a file's text that leave every other character, line ends included, as it was."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from ..blocks import BULLET, Block, Kind, parse, without_marker
from ..patterns import lazy
from .lines import BOM, to_lf, usual_end, with_ends

_BLANK_LINES = lazy(r"(?:[ \t]*+(?:\r\n?|\n))*+")
_NUMBER = lazy(r"\d+")
_ENDS = ("\n", "\r")


def in_style_of(text: str, addition: str) -> str:
    """`addition` with the line ends that `text` mostly uses."""
    return to_lf(addition).replace("\n", usual_end(text))


def replace_blocks(text: str, replacements: Mapping[Block, str]) -> str:
    """Put new text in the place of each block. An empty one removes the block."""
    newline = usual_end(text)
    pieces: list[str] = []
    position = 0
    after_gap = True
    for block in sorted(replacements, key=lambda block: block.start):
        if kept := text[position : block.start]:
            pieces.append(kept)
            last_line = to_lf(kept).removesuffix("\n").rpartition("\n")[2]
            after_gap = not last_line.strip(BOM + " \t")
        position = block.end
        if new := replacements[block]:
            pieces += _ended_like(text[block.start : block.end], new, newline)
            after_gap = False
        elif after_gap and (gap := _BLANK_LINES.match(text, position)):
            position = gap.end()
    return _joined([*pieces, text[position:]])


def insert_lines(text: str, offset: int, lines: str) -> str:
    """Insert whole lines at the start of a line, or at the end of the text."""
    head = text[:offset]
    opening = "\n" if head.removeprefix(BOM) and not head.endswith(_ENDS) else ""
    return _joined([head, in_style_of(text, f"{opening}{lines}\n"), text[offset:]])


def append(text: str, addition: str) -> str:
    """Add a block at the end, after a blank line unless it carries on a list."""
    whole = to_lf(text.removeprefix(BOM))
    body = whole.rstrip()
    has_gap = not body or whole.count("\n", len(body)) > 1
    joins = has_gap or _both_bullets(body.rpartition("\n")[2], addition)
    return insert_lines(text, len(text), addition if joins else "\n" + addition)


def marker_of(block: Block) -> str:
    """A bullet's marker with the blank after it, such as "* " or "2. ". Else ""."""
    found = BULLET.match(block.text.partition("\n")[0]) if block.kind is Kind.BULLET else None
    return found[0].strip() + ("\t" if found[0].endswith("\t") else " ") if found else ""


def usual_marker(blocks: Iterable[Block]) -> str:
    """Numbers count only in a file that has no other bullets. "" if it has none at all."""
    markers = Counter(_NUMBER.sub("1", marker) for marker in map(marker_of, blocks) if marker)
    return max(markers, key=lambda marker: (marker[0] != "1", markers[marker]), default="")


def with_marker(text: str, marker: str, skip: int = 0) -> str:
    """A list with another marker, counting on from it if it is a number. Other text stays."""
    items = parse(text := to_lf(text))
    markers = [marker_of(item) for item in items]
    is_sequence = sum(bool(_NUMBER.match(old)) for old in markers) > 1
    if not marker or not all(markers) or is_sequence:
        return text
    number, lines = _NUMBER.match(marker), text.split("\n")
    for place, item in enumerate(items, skip):
        new = f"{int(number[0]) + place}{marker[number.end() :]}" if number else marker
        lines[item.line - 1] = new + without_marker(lines[item.line - 1])
    return "\n".join(lines)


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


def _ended_like(old: str, new: str, newline: str) -> list[str]:
    """The lines of `new`. One that `old` has too keeps its own end."""
    ends = defaultdict(list)
    for line in reversed(with_ends(old)):
        bare = line.rstrip("\r\n")
        ends[bare].append(line[len(bare) :] or newline)
    lines = [x + (ends[x].pop() if ends[x] else newline) for x in to_lf(new).split("\n")]
    return lines if old.endswith(_ENDS) else [*lines[:-1], lines[-1].rstrip("\r\n")]


def _joined(pieces: Iterable[str]) -> str:
    """A lone CR and a blank line's LF must not meet, or they would be one line end."""
    pairs = pairwise(["", *filter(None, pieces)])
    return "".join("\n" * (a.endswith("\r") and b.startswith("\n")) + b for a, b in pairs)
