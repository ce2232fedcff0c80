"""The client's Markdown: CommonMark, with other rules for what ends a paragraph."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, html_block, lheading

from ...model.blocks import BULLET
from ...model.patterns import lazy

LEADING_COMMENT = lazy(r"^ *<!--.*?-->", re.MULTILINE)
_LIKE_A_BLOCK = lazy(r" ?#| {4}")
_HASH_OR_TAG = lazy(r" ?(?:#|<[A-Za-z].*>)")
_UNDERLINE = lazy(r" {0,3}(?:=+|-+) *")
_ENDS_HEADING = lazy(r"\s*$|(?:[*+-]|\d+[.)]) | {4}| {0,3}(?:[\t>#]|```|~~~|<[^>]+>$)")
_LOOK_AROUND = 100
"""Lines or tokens. It keeps the parser linear."""


def _html(state: StateBlock, line: int, end: int, is_probe: bool) -> bool:
    # In a list item a comment is text, so that an unindented line can carry the item on.
    if 0 < state.blkIndent <= state.sCount[line] and LEADING_COMMENT.match(_text(state, line)):
        return False
    if not html_block(state, line, end, is_probe):
        return False
    interrupts = is_probe and state.parentType == "paragraph" and state.level == 0
    return not (interrupts and (state.sCount[line] or state.env.get("in_heading")))


def _quote(state: StateBlock, line: int, end: int, is_probe: bool) -> bool:
    would_end_item = is_probe and state.sCount[line] < state.blkIndent
    return not would_end_item and blockquote(state, line, end, is_probe)


def _heading(state: StateBlock, line: int, end: int, is_probe: bool) -> bool:
    state.env["in_heading"] = state.level > 0 or _is_underlined(state, line, end)
    is_one = bool(state.env["in_heading"]) and lheading(state, line, end, is_probe)
    state.env["in_heading"] = False
    return is_one


def _ends_item(state: StateBlock, line: int, end: int, is_probe: bool) -> bool:
    """Where CommonMark lets an unindented line carry a list item on, and the client does not."""
    if not is_probe or not state.blkIndent or state.sCount[line] > 1:
        return False
    opened = (t for t in reversed(state.tokens[-_LOOK_AROUND:]) if t.level == 1 and t.map)
    item = next(opened, None)
    if item is None or item.map is None or item.type != "list_item_open":
        return False
    if _HASH_OR_TAG.match(_text(state, line)):
        return True
    marker = BULLET.match(_text(state, item.map[0]))
    if marker and _LIKE_A_BLOCK.match(_text(state, line - 1)[marker.end() :]):
        return True
    return any(map(state.isEmpty, range(max(item.map[0], line - _LOOK_AROUND), line)))


def _is_underlined(state: StateBlock, first: int, end: int) -> bool:
    """Whether a heading starts here. It can run over several lines, and hold HTML."""
    for line in range(first, min(end, first + _LOOK_AROUND)):
        if _ENDS_HEADING.match(text := _text(state, line)):
            break
        if _UNDERLINE.fullmatch(text):
            return True
    return False


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] : state.eMarks[line]]


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    rules, ended = parser.block.ruler, ["paragraph", "reference", "blockquote"]
    rules.at("html_block", _html, {"alt": ended})
    rules.at("blockquote", _quote, {"alt": [*ended, "list"]})
    rules.at("lheading", _heading)
    rules.before("paragraph", "ends_item", _ends_item, {"alt": ended})
    return parser


PARSER = _parser()
