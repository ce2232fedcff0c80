"""A file as entries, each with the comments above it and the annotations that end it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from ...model.blocks import BULLET, Block, Kind, normalise, parse
from ...model.patterns import lazy
from ...model.quick import dataclass
from ...model.text.annotations import split_annotations
from ...model.text.links import split_pointer
from ...model.text.statements import statements

PROMOTION = lazy(r"\s*<!--\s*openclaw-memory-promotion:(.*?)\s*-->\s*$", re.IGNORECASE)
LINEAGE = lazy(r"\s*<!--\s*openclaw-memory-lineage:(.*?)\s*-->\s*$", re.IGNORECASE)
SECTION = lazy(r"## (Consolidated Memory|Promoted From Short-Term Memory) \(([^)]+)\)\s*$")
#: USER.md sets this one apart from its directive by a blank line.
_OBSERVED = lazy(r"\s*<!--\s*observed:")
#: Such a comment opens or closes a region, and belongs to no one entry.
_FENCE = lazy(r"<!--\s*(?:/|(?:begin|start|end)\b)|[\s:](?:begin|start|end)\s*-->", re.I)
_INDENTED_COMMENT = lazy(r"[ \t]+<!--(?:(?!-->).)*-->\s*")


@dataclass(frozen=True, eq=False)
class Item:
    """A bullet without its children, or any other note."""

    block: Block
    first: int
    """The index of its first line in the block."""
    text: str
    lead: tuple[Block, ...]
    """The comments above it."""
    trail: tuple[Block, ...] = ()
    """Those directly below it that are above no other."""

    @cached_property
    def said(self) -> tuple[str, ...]:
        return tuple(statements(self.bare.lstrip()))

    @cached_property
    def plain(self) -> str:
        return normalise(self.bare)

    @property
    def tail(self) -> tuple[str, ...]:
        return self._split[1]

    @property
    def bare(self) -> str:
        """Without its tail and its foot."""
        return self._split[0]

    @property
    def foot(self) -> tuple[str, ...]:
        """Its last lines, where each is an indented comment."""
        return self._split[2]

    @cached_property
    def _split(self) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        if not self.is_prose:
            return self.text, (), ()
        lines = self.text.split("\n")
        last = len(lines) - 1
        while last and _INDENTED_COMMENT.fullmatch(lines[last]):
            last -= 1
        said, tail = split_annotations(lines[last], any_comment=True)
        return "\n".join([*lines[:last], said]), tail, tuple(lines[last + 1 :])

    @property
    def comments(self) -> tuple[str, ...]:
        return tuple(comment.text for comment in self.lead)

    @property
    def is_prose(self) -> bool:
        return self.block.kind in (Kind.BULLET, Kind.PARAGRAPH) and "```" not in self.block.text

    @property
    def is_pointer(self) -> bool:
        return split_pointer(self.text) is not None


@lru_cache(maxsize=64)
def read(text: str) -> tuple[tuple[Block, ...], tuple[Item, ...]]:
    blocks = parse(text)
    items = (
        item
        for number, block in enumerate(blocks)
        if block.is_note
        for item in _items(block, _lead(blocks, number), _trail(blocks, number))
    )
    return blocks, tuple(items)


def above(comments: Sequence[str]) -> str:
    """The lines that go before an entry."""
    return "".join(text + ("\n\n" if _OBSERVED.match(text) else "\n") for text in comments)


def _lead(blocks: Sequence[Block], number: int) -> tuple[Block, ...]:
    first = number
    while first and (comment := blocks[first - 1]).kind is Kind.COMMENT:
        gap = blocks[first].line - comment.last_line - 1
        is_fence = _FENCE.search(comment.text) and not PROMOTION.match(comment.text)
        if is_fence or gap > bool(_OBSERVED.match(comment.text)):
            break
        first -= 1
    return tuple(blocks[first:number])


def _trail(blocks: Sequence[Block], number: int) -> tuple[Block, ...]:
    stop = number + 1
    while stop < len(blocks) and (comment := blocks[stop]).kind is Kind.COMMENT:
        is_apart = comment.line > blocks[stop - 1].last_line + 1
        if is_apart or any(each.search(comment.text) for each in (_FENCE, PROMOTION, LINEAGE)):
            break
        stop += 1
    below = next((n for n in range(stop, len(blocks)) if blocks[n].kind is not Kind.COMMENT), 0)
    taken = _lead(blocks, below) if below and blocks[below].is_note else ()
    return tuple(comment for comment in blocks[number + 1 : stop] if comment not in taken)


def _items(block: Block, lead: tuple[Block, ...], trail: tuple[Block, ...]) -> Iterator[Item]:
    lines, starts = block.text.split("\n"), [0]
    if block.kind in (Kind.BULLET, Kind.PARAGRAPH):
        starts += (
            number
            for number, (a, b) in enumerate(pairwise(lines), 1)
            if BULLET.match(b) or (split_annotations(a)[1] and not _INDENTED_COMMENT.fullmatch(b))
        )
    for start, stop in pairwise([*starts, len(lines)]):
        if text := "\n".join(lines[start:stop]).rstrip("\n"):
            yield Item(block, start, text, *(((), ()) if start else (lead, trail)))
