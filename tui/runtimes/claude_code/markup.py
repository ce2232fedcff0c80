"""The two things for which the client parses Markdown: comments to drop and imports to follow."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from .strings import SPACE, trim

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

#: Each line, with its number on disk.
Lines = list[tuple[int, str]]

_IMPORT = re.compile(rf"(?<![^{SPACE}])@((?:[^{SPACE}\\]|\\ )+)")
_MIGHT_IMPORT = re.compile(r"(?<![A-Za-z0-9])@[A-Za-z0-9._~/-]")
_PATH_START = re.compile(r"~/|/.|[A-Za-z0-9._-]")
_PUNCTUATED = re.compile(r"(.*\.md)[.,;:!?)\]}]+", re.IGNORECASE)
_LEADING_COMMENT = re.compile(r"^ *<!--.*?-->", re.MULTILINE)
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+) *")
_ENDS_HEADING = re.compile(r"\s*$|(?:[*+-]|\d+[.)]) | {4}| {0,3}(?:[\t>#]|```|~~~|<[^>]+>$)")
_LONGEST_HEADING = 100


def without_comments(lines: Lines) -> Lines:
    """Drop the comments that open a top-level block. If one goes, so does every CR."""
    if not any("<!--" in line for _, line in lines):
        return lines
    plain = _without_returns(lines)
    comments = [token for token in _blocks(plain) if token.level == 0 and _is_comment(token)]
    kept: Lines = []
    done = 0
    for comment in comments:
        first, stop = comment.map or (0, 0)
        kept += plain[done:first]
        done = stop
        if trim(rest := _uncommented(comment.content.removesuffix("\n"))):
            kept += ((plain[stop - 1][0], line) for line in rest.split("\n"))
        else:
            while done < len(plain) and not plain[done][1]:
                done += 1
    return kept + plain[done:] if comments else lines


def imports(lines: Lines) -> list[str]:
    """Each path that the text imports, as it is spelled."""
    if not any(_MIGHT_IMPORT.search(line) for _, line in lines):
        return []
    found: list[str] = []
    parents: list[str] = []
    for token in _blocks(_without_returns(lines)):
        if token.nesting:
            parents = [*parents, token.type] if token.nesting > 0 else parents[:-1]
        elif "@" in token.content:
            is_item = parents[-2:] == ["list_item_open", "paragraph_open"]
            found += (path for text in _prose(token, is_item) for path in _paths(text))
    return list(dict.fromkeys(found))


def _prose(token: "Token", is_list_item: bool) -> Iterator[str]:
    if _is_comment(token):
        yield _uncommented(token.content)
    elif token.type == "inline":
        if is_list_item:  # The client reads these raw as well, code spans and all.
            yield _LEADING_COMMENT.sub("", token.content)
        parser, text = _parser(), ""
        for child in parser.inline.parse(token.content, parser, {}, []):
            escapes_nothing = child.info == "escape" and child.content == child.markup
            if child.type == "text":
                text += child.content
            else:
                text += child.markup if escapes_nothing or child.info == "entity" else "\n"
        yield text


def _paths(text: str) -> Iterator[str]:
    for spelled in _IMPORT.findall(text):
        path = spelled.partition("#")[0].replace("\\ ", " ")
        if _PATH_START.match(path) and "\0" not in path:
            yield bare[1] if (bare := _PUNCTUATED.fullmatch(path)) else path


def _is_comment(token: "Token") -> bool:
    text = token.content
    return token.type == "html_block" and text.lstrip().startswith("<!--") and "-->" in text


def _uncommented(text: str) -> str:
    rest, done = "", 0
    while (start := text.find("<!--", done)) >= 0 and (end := text.find("-->", start + 4)) >= 0:
        rest, done = rest + text[done:start], end + 3
    return rest + text[done:]


def _without_returns(lines: Lines) -> Lines:
    return [(n, part) for n, line in lines for part in line.removesuffix("\r").split("\r")]


def _blocks(lines: Lines) -> list["Token"]:
    parser = _parser()
    return parser.block.parse("\n".join(line for _, line in lines), parser, {}, []) or []


@cache
def _parser() -> "MarkdownIt":
    """CommonMark, but for what the client does not let interrupt a paragraph."""
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import blockquote, html_block

    def html(state: "StateBlock", line: int, end: int, is_probe: bool) -> bool:
        interrupts = is_probe and state.parentType == "paragraph" and state.level == 0
        # In a list item a comment is text, so that an unindented line can carry the item on.
        in_item = 0 < state.blkIndent <= state.sCount[line]
        if in_item and _LEADING_COMMENT.match(_line(state, line)):
            return False
        if not html_block(state, line, end, is_probe):
            return False
        return not (interrupts and (state.sCount[line] or _is_underlined(state, line, end)))

    def quote(state: "StateBlock", line: int, end: int, is_probe: bool) -> bool:
        ends_list_item = is_probe and state.sCount[line] < state.blkIndent
        return not ends_list_item and blockquote(state, line, end, is_probe)

    parser = MarkdownIt("commonmark")
    interrupted = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", html, {"alt": interrupted})
    parser.block.ruler.at("blockquote", quote, {"alt": [*interrupted, "list"]})
    return parser


def _is_underlined(state: "StateBlock", first: int, end: int) -> bool:
    """Whether a line belongs to a heading of several lines, which may hold HTML."""
    for number in range(first, min(end, first + _LONGEST_HEADING)):
        line = _line(state, number)
        if _ENDS_HEADING.match(line):
            break
        if _UNDERLINE.fullmatch(line):
            return True
    return False


def _line(state: "StateBlock", number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]]
