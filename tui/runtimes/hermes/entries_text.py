"""A memory file as a list of entries, and the list as a file that Hermes takes for its own."""

from collections.abc import Iterable, Iterator, Sequence

from ...model.blocks import Block, Kind, parse
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.lines import BOM, usual_end, with_ends

SIGN = "§"
_DELIMITER_END = lazy(rf"{SIGN}(\r\n?|\n)")
#: With this many blocks, a text is a page of notes, however it opens.
_PAGE_BLOCKS = 5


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
    # Hermes blocks the entry that has a byte-order mark, so no other may inherit it.
    keeps_mark = (
        like.startswith(BOM) and with_ends(like[1:].strip() + end)[:1] == with_ends(body + end)[:1]
    )
    return BOM * keeps_mark + body + ending if body else ""


def is_page(blocks: Sequence[Block], *, is_first: bool) -> bool:
    """Whether an entry is a file of Markdown that someone wrote, with many notes in it.

    To Hermes such a file is one entry, which stays the first. What follows it must not matter,
    or an entry that Hermes adds would turn all its notes into a new one.
    """
    notes = sum(block.is_note for block in blocks)
    if not notes or not is_first:
        return not notes
    if blocks[0].kind is Kind.PARAGRAPH and blocks[0].text.rstrip("*_ ").endswith((":", "：")):
        return False  # It introduces the rest.
    has_heading = any(block.kind is Kind.HEADING for block in blocks)
    return has_heading or (blocks[0].kind is Kind.BULLET and notes > 1) or notes >= _PAGE_BLOCKS


def opens_with_page(entries: Sequence[str]) -> bool:
    return bool(entries) and is_page(parse(entries[0]), is_first=True)
