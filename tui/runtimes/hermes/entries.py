"""The form of Hermes's two memory files: entries, with a line of `§` between them."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ...model.blocks import Block, Kind, identified, parse
from ...model.change import Edit
from ...model.forms import Form
from ...model.text import splice
from ...model.text.lines import BOM, to_lf, with_ends
from ...model.text.removals import Part, Removal
from . import entries_history
from .entries_text import SIGN, entries_of, is_page, joined, opens_with_page, pieces


class Entries(Form):
    """An entry is one block. A page of Markdown, which Hermes takes for one entry, is many."""

    takes_markup = False

    def parse(self, text: str, path: Path = Path()) -> tuple[Block, ...]:
        found = list(pieces(text))
        first = next((piece for piece in found if piece.entry), None)
        blocks: list[Block] = []
        for piece, following in zip(found, [*found[1:], None], strict=True):
            for own in _blocks(piece.raw, piece is first):
                span = piece.start + own.start, piece.start + own.end
                lines = piece.first + own.line, piece.first + own.last_line
                blocks.append(
                    Block("", path, own.kind, own.text, *span, *lines, own.headings, own.depth)
                )
            if following:
                span, line = (piece.start + len(piece.raw), following.start), following.first
                blocks.append(Block("", path, Kind.DIVIDER, SIGN, *span, line, line))
        return identified(blocks)

    def replace(self, text: str, replacements: Mapping[Block, str]) -> str:
        """A delimiter goes with an entry, and never by itself."""
        own = {old: new for old, new in replacements.items() if old.text != SIGN}
        return self.settled(splice.replace_blocks(text, own), text)

    def append(self, text: str, addition: str) -> str:
        """As an entry. A file that is all one page keeps its look: its last list goes on."""
        entries = entries_of(text)
        if len(entries) != 1 or not opens_with_page(entries):
            return joined([*entries, *entries_of(splice.in_style_of(text, addition))], text)
        if (marker := splice.marker_of(parse(text)[-1])) and len(parse(addition)) == 1:
            addition = splice.with_marker(splice.as_bullet(addition), marker, 1)
        return self.settled(splice.append(text, addition), text)

    def insert(self, text: str, offset: int, lines: str) -> str:
        if not opens_with_page(entries_of(text)) or offset >= len(next(pieces(text)).raw):
            lines = f"{SIGN}\n{lines}\n{SIGN}"
        return self.settled(splice.insert_lines(text, offset, lines), text)

    def join(self, texts: Sequence[str]) -> str:
        return joined(texts, "")

    def settled(self, new: str, old: str) -> str:
        entries = entries_of(new)
        old = old if new.startswith(BOM) else old.removeprefix(BOM)
        return joined(entries, old) if old else joined(map(to_lf, entries), "")

    def removals(self, edit: Edit) -> list[Removal]:
        return entries_history.removals(edit, self)

    def restored(
        self, edit: Edit, current: bytes | None, parts: Collection[Part], *, is_whole: bool
    ) -> bytes | None:
        return entries_history.restored(edit, current, parts, is_whole=is_whole)


@lru_cache(maxsize=10_000)
def _blocks(raw: str, is_first: bool) -> tuple[Block, ...]:
    """Of one entry. Each change that is tried leaves most entries as they were."""
    blocks = parse(raw)
    if is_page(blocks, is_first=is_first):
        return blocks
    first, last = blocks[0], blocks[-1]
    body = "\n".join(line.rstrip("\r\n") for line in with_ends(raw[first.start : last.end]))
    # A dash that opens an entry is its own text, and no marker of a list that others follow.
    kind = first.kind if first is last and first.kind is not Kind.BULLET else Kind.PARAGRAPH
    return (Block("", first.path, kind, body, first.start, last.end, first.line, last.last_line),)


ENTRIES = Entries()
