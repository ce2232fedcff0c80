"""The two things for which the client parses Markdown: comments to drop and imports to follow."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.paths import is_path
from ...model.patterns import lazy
from ..ceilings import PARAGRAPH_CHARACTERS
from .strings import SPACE, trim

if TYPE_CHECKING:
    from markdown_it.token import Token

#: Each line, with its number on disk.
Lines = list[tuple[int, str]]

_IMPORT = lazy(rf"(?<![^{SPACE}])@((?:[^{SPACE}\\]|\\ )+)")
_MIGHT_IMPORT = lazy(r"(?<![A-Za-z0-9])@[A-Za-z0-9._~/-]")
_PATH_START = lazy(r"~/|/.|[A-Za-z0-9._-]")
_PUNCTUATED = lazy(r"(.*\.md)[.,;:!?)\]}]+", re.IGNORECASE)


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
    from .dialect import LEADING_COMMENT, PARSER

    if _is_comment(token):
        yield _uncommented(token.content)
    elif token.type == "inline" and len(token.content) > PARAGRAPH_CHARACTERS:
        yield token.content
    elif token.type == "inline":
        if is_list_item:  # The client reads these raw as well, code spans and all.
            yield LEADING_COMMENT.sub("", token.content)
        text = ""
        for child in PARSER.inline.parse(token.content, PARSER, {}, []):
            escapes_nothing = child.info == "escape" and child.content == child.markup
            if child.type == "text":
                text += child.content
            else:
                text += child.markup if escapes_nothing or child.info == "entity" else "\n"
        yield text


def _paths(text: str) -> Iterator[str]:
    for spelled in _IMPORT.findall(text):
        path = spelled.partition("#")[0].replace("\\ ", " ")
        if _PATH_START.match(path) and is_path(path):
            yield bare[1] if (bare := _PUNCTUATED.fullmatch(path)) else path


def _is_comment(token: "Token") -> bool:
    text = token.content
    return token.type == "html_block" and text.lstrip().startswith("<!--") and "-->" in text


def _uncommented(text: str) -> str:
    kept, done = [], 0
    while (start := text.find("<!--", done)) >= 0 and (end := text.find("-->", start + 4)) >= 0:
        kept.append(text[done:start])
        done = end + 3
    return "".join(kept) + text[done:]


def _without_returns(lines: Lines) -> Lines:
    parted = (enumerate(line.removesuffix("\r").split("\r"), number) for number, line in lines)
    return [part for parts in parted for part in parts]


def _blocks(lines: Lines) -> list["Token"]:
    from .dialect import PARSER  # Slow to import, and most files never need it.

    return PARSER.block.parse("\n".join(line for _, line in lines), PARSER, {}, []) or []
