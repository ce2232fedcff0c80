"""A memory file as a list of entries, and the list as a file that Hermes takes for its own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...model.blocks import Block, Kind, parse
from ...model.lines import BOM, to_lf, usual_end, with_ends

SIGN = "§"
_DELIMITER_END = re.compile(rf"{SIGN}(\r\n?|\n)")
#: With this many blocks, a text is a page of notes, however it opens.
_PAGE_BLOCKS = 8


@dataclass(frozen=True, slots=True)
class Piece:
    """What lies between two delimiters."""

    raw: str
    start: int
    first: int
    """The index of its first line in the file."""

    @property
    def lines(self) -> range:
        return range(self.first, self.first + len(with_ends(self.raw)))

    @property
    def entry(self) -> str:
        """Without the blanks around it. A sign that those hid would then be a second delimiter."""
        lines = with_ends(self.raw)
        said = [n for n, line in enumerate(lines) if line.strip() not in ("", SIGN)]
        return "".join(lines[said[0] : said[-1] + 1]).strip() if said else ""


def pieces(text: str) -> Iterator[Piece]:
    """Blank ones too, so that a delimiter lies between each and the next."""
    start = position = int(text.startswith(BOM))
    first = 0
    for number, line in enumerate(with_ends(text[start:])):
        if line.rstrip("\r\n") == SIGN:
            yield Piece(text[start:position], start, first)
            start, first = position + len(line), number + 1
        position += len(line)
    yield Piece(text[start:], start, first)


def entries_of(text: str) -> list[str]:
    return [entry for piece in pieces(text) if (entry := piece.entry)]


def joined(entries: Iterable[str], like: str) -> str:
    """With the mark, the line ends and the ending of `like`. Hermes's own files have LF alone."""
    own = _DELIMITER_END.search(like)
    end = own[1] if own else usual_end(like)
    body = f"{end}{SIGN}{end}".join(entries)
    ending = like[len(like.rstrip()) :] if like.removeprefix(BOM).strip() else ""
    return BOM * like.startswith(BOM) + body + ending if body else ""


def is_page(blocks: Sequence[Block], *, is_first: bool, is_alone: bool) -> bool:
    """Whether an entry is a file of Markdown that someone wrote, with many notes in it.

    To Hermes such a file is one entry, and it stays the first when Hermes adds others.
    """
    notes = sum(block.is_note for block in blocks)
    if not notes or not is_first:
        return not notes
    headings = [block for block in blocks if block.kind is Kind.HEADING]
    opens_with_heading = not blocks[0].is_note and bool(headings)
    if len(headings) > 1 or (opens_with_heading and headings[0].depth == 1):
        return True
    is_list = blocks[0].kind is Kind.BULLET and notes > 1
    return is_alone and (bool(headings) or is_list or notes >= _PAGE_BLOCKS)


def opens_with_page(entries: Sequence[str]) -> bool:
    blocks = parse(to_lf(entries[0])) if entries else ()
    return bool(blocks) and is_page(blocks, is_first=True, is_alone=len(entries) == 1)
