"""The kinds of block, and the lines that each takes up."""

from enum import StrEnum

from .patterns import lazy

BULLET = lazy(r"([ \t]*)(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)")
_HEADING = lazy(r" {0,3}(#{1,6})(?:[ \t]+(.*))?$")
_UNDERLINE = lazy(r" {0,3}(={3,}|-{3,})[ \t]*$")
_FENCE = lazy(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_DIVIDER = lazy(r" {0,3}(?:(?:[-*_][ \t]*+){3,}+|§)$")
_YAML_KEY = lazy(r"[\w-]+[ \t]*:")
_SENTENCE_ENDS = tuple(".!?。！？")
# A wrapped line is about this wide. Outside the range, its author chose to end it there.
WRAPPED_WIDTHS = range(60, 131)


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


def heading_of(lines: list[str]) -> tuple[int, str]:
    if marked := _HEADING.match(lines[0]):
        return len(marked[1]), (marked[2] or "").strip()
    return (1 if "=" in lines[1] else 2), lines[0].strip()


def extent(lines: list[str], first: int) -> tuple[Kind, int]:
    """The kind of the block that opens at `first`, and the line after its last."""
    line = lines[first]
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


def front_matter_end(lines: list[str]) -> int:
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
    return line[0].islower() and unfinished and len(previous) in WRAPPED_WIDTHS


def _continues_paragraph(previous: str, line: str) -> bool:
    if not line.strip() or line.lstrip().startswith(("|", "<!--")):
        return False
    if any(opener.match(line) for opener in (_HEADING, _FENCE, _DIVIDER, BULLET)):
        return False
    # Agents often write one note per line, with no bullet and no blank line between.
    return columns(previous) in WRAPPED_WIDTHS or not previous.rstrip().endswith(_SENTENCE_ENDS)


def columns(line: str) -> int:
    """How wide it was to whoever wrapped it. A Han character takes two."""
    return len(line) + sum(char >= "\u2e80" for char in line)
