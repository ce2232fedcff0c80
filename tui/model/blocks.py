"""Markdown as blocks, the unit of curation. Each block knows where it lies in its file."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate, takewhile
from pathlib import Path

from .text.annotations import unannotated
from .text.lines import BOM as BOM
from .text.lines import with_ends

BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?$")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*$")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_DIVIDER = re.compile(r" {0,3}(?:(?:[-*_][ \t]*+){3,}+|§)$")
_YAML_KEY = re.compile(r"[\w-]+[ \t]*:")
_SENTENCE_ENDS = tuple(".!?。！？")
# A wrapped line is about this wide. Outside the range, its author chose to end it there.
_WRAPPED_WIDTHS = range(60, 131)


class Kind(StrEnum):
    FRONT_MATTER = "front matter"
    HEADING = "heading"
    BULLET = "bullet"
    PARAGRAPH = "paragraph"
    TABLE = "table"
    FENCE = "fence"
    COMMENT = "comment"
    DIVIDER = "divider"
    ENTRY = "entry"
    PASSAGE = "passage"
    """Text from the conversation. It is in no file yet, and its path is the pad's."""


_STRUCTURE = {Kind.FRONT_MATTER, Kind.HEADING, Kind.COMMENT, Kind.DIVIDER}


@dataclass(frozen=True, slots=True)
class Block:
    id: str
    """Its file, its normalised text and which repeat of that text it is. Never a position."""
    path: Path
    kind: Kind
    text: str
    """With LF line ends and no last newline."""
    start: int = 0
    end: int = 0
    """Offsets in the file's text. They include the last line's end."""
    line: int = 1
    last_line: int = 1
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first. A heading ends its own list."""
    depth: int = 0
    """A heading's level."""

    @property
    def is_note(self) -> bool:
        """Whether it says something, as opposed to giving the file its shape."""
        return self.kind not in _STRUCTURE


def digest(*parts: object) -> str:
    joined = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.sha256(joined).hexdigest()[:20]


def without_marker(text: str) -> str:
    marker = BULLET.match(text)
    return text[marker.end() :] if marker else text


def unwrapped(text: str) -> str:
    """The text apart from its bullet and its wrapping. Ids are made of this."""
    return " ".join(without_marker(text).split())


def normalise(text: str) -> str:
    """What the text says: it is unwrapped, and without its annotations."""
    return unwrapped(unannotated(text))


def is_caption(blocks: Sequence[Block]) -> bool:
    """Whether these open with one short line above a heading, which titles the file."""
    kinds = [block.kind for block in blocks[:2]]
    is_placed = kinds == [Kind.PARAGRAPH, Kind.HEADING] and blocks[0].line == blocks[0].last_line
    return is_placed and len(blocks[0].text) < _WRAPPED_WIDTHS.stop


def parse(text: str, path: Path = Path()) -> tuple[Block, ...]:
    """Split a file into blocks. Only blank lines and a byte-order mark lie between them."""
    body_start = int(text.startswith(BOM))
    lines = with_ends(text[body_start:])
    offsets = list(accumulate(map(len, lines), initial=body_start))
    lines = [line.rstrip("\r\n") for line in lines]

    blocks = []
    trail: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    repeats: Counter[str] = Counter()
    name = str(path)
    first = 0
    while first < len(lines):
        if not lines[first].strip():
            first += 1
            continue
        kind, stop = _extent(lines, first)
        depth = 0
        if kind is Kind.HEADING:
            depth, title = _heading(lines[first:stop])
            trail = [*(step for step in trail if step[0] < depth), (depth, title)]
            headings = tuple(title for _, title in trail)
        body = "\n".join(lines[first:stop])
        plain = unwrapped(body)
        block_id = digest(name, plain, repeats[plain])
        repeats[plain] += 1
        span = offsets[first], offsets[stop]
        blocks.append(Block(block_id, path, kind, body, *span, first + 1, stop, headings, depth))
        first = stop
    return tuple(blocks)


def identified(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """A file's blocks with the ids that their texts give them, after some were regrouped."""
    repeats: Counter[str] = Counter()
    found = []
    for block in blocks:
        plain = unwrapped(block.text)
        found.append(replace(block, id=digest(block.path, plain, repeats[plain])))
        repeats[plain] += 1
    return tuple(found)


def _heading(lines: list[str]) -> tuple[int, str]:
    if marked := _HEADING.match(lines[0]):
        return len(marked[1]), (marked[2] or "").strip()
    return (1 if "=" in lines[1] else 2), lines[0].strip()


def _extent(lines: list[str], first: int) -> tuple[Kind, int]:
    """The kind of the block that opens at `first`, and the line after its last."""
    line = lines[first]
    if first == 0 and (stop := _front_matter_end(lines)):
        return Kind.FRONT_MATTER, stop
    if _HEADING.match(line):
        return Kind.HEADING, first + 1
    if _FENCE.match(line):
        return Kind.FENCE, _fence_end(lines, first)
    if line.lstrip(" ").startswith("<!--") and (stop := _comment_end(lines, first)):
        return Kind.COMMENT, stop
    if _DIVIDER.match(line):
        return Kind.DIVIDER, first + 1
    if BULLET.match(line):
        return Kind.BULLET, _bullet_end(lines, first)
    stop = first + 1
    if line.lstrip().startswith("|"):
        while stop < len(lines) and lines[stop].lstrip().startswith("|"):
            stop += 1
        return Kind.TABLE, stop
    if stop < len(lines) and _UNDERLINE.match(lines[stop]):
        return Kind.HEADING, stop + 1
    while stop < len(lines) and _continues_paragraph(lines[stop - 1], lines[stop]):
        stop += 1
    return Kind.PARAGRAPH, stop


def _front_matter_end(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    close = next((n for n in range(1, len(lines)) if lines[n].rstrip() == "---"), 0)
    return close + 1 if close and any(map(_YAML_KEY.match, lines[1:close])) else 0


def _comment_end(lines: list[str], first: int) -> int:
    """Zero unless the comment closes with nothing after it."""
    for number in range(first, len(lines)):
        if "-->" in lines[number]:
            return 0 if lines[number].partition("-->")[2].strip() else number + 1
        if number > first and "<!--" in lines[number]:
            break
    return 0


def _fence_end(lines: list[str], first: int) -> int:
    opening = _FENCE.match(lines[first])
    assert opening
    for number in range(first + 1, len(lines)):
        closing = lines[number].strip()
        if closing.startswith(opening[1]) and not closing.strip(opening[1][0]):
            return number + 1
    stop = len(lines)
    while not lines[stop - 1].strip():
        stop -= 1
    return stop


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _bullet_end(lines: list[str], first: int) -> int:
    own = _indent(lines[first])
    stop = number = first + 1
    while number < len(lines):
        line = lines[number]
        if not line.strip():
            number += 1
        elif _indent(line) > own:
            stop = number = _fence_end(lines, number) if _FENCE.match(line) else number + 1
        elif number == stop and _is_unindented_wrap(lines[number - 1], line):
            stop = number = number + 1
        else:
            break
    return stop


def _is_unindented_wrap(previous: str, line: str) -> bool:
    unfinished = not previous.rstrip().endswith(_SENTENCE_ENDS)
    return line[0].islower() and unfinished and len(previous) in _WRAPPED_WIDTHS


def _continues_paragraph(previous: str, line: str) -> bool:
    if not line.strip() or line.lstrip().startswith(("|", "<!--")):
        return False
    if any(opener.match(line) for opener in (_HEADING, _FENCE, _DIVIDER, BULLET)):
        return False
    # Agents often write one note per line, with no bullet and no blank line between.
    return columns(previous) in _WRAPPED_WIDTHS or not previous.rstrip().endswith(_SENTENCE_ENDS)


def columns(line: str) -> int:
    """How wide it was to whoever wrapped it. A Han character takes two."""
    return len(line) + sum(char >= "\u2e80" for char in line)


def section_of(heading: Block, below: Iterable[Block]) -> list[Block]:
    """Those of the blocks after a heading that are in its section, subsections included."""
    return list(takewhile(lambda block: not 0 < block.depth <= heading.depth, below))
