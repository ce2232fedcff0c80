"""What moved text leaves in its file: the sentences that stay, and a pointer."""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...model.blocks import Block, Kind
from ...model.progress import pulse
from ...model.protocol import frame_of
from ...model.text.splice import join_blocks
from ...runtimes.draft import Draft, located
from ..moves import add_to_index

_TEXT = 7
"""Deeper than any heading."""


@dataclass
class Leavings:
    """Those of several moves can be gathered, so that a long file is rewritten only once."""

    left: dict[Block, str] = field(default_factory=dict)
    """What takes each block's place."""
    headings: list[Block] = field(default_factory=list)
    """These go, unless something has been written under them since."""
    pointers: list[tuple[Block, str]] = field(default_factory=list)
    """Each goes first under a heading, or where a block was."""
    index_lines: list[tuple[Path, str]] = field(default_factory=list)
    """The pointers of a file that keeps the protocol."""

    def write(self, draft: Draft) -> None:
        left: dict[Block, str] = {}
        for path in dict.fromkeys(block.path for block in self.left):
            left |= self._in(path, draft.blocks(path))
        draft.replace(left)
        for path, line in self.index_lines:
            add_to_index(draft, path, line)

    def _in(self, path: Path, blocks: Sequence[Block]) -> dict[Block, str]:
        """What takes the place of each of a file's present blocks."""
        pointers = [(place, line) for place, line in self.pointers if place.path == path]
        planned = (*self.left, *self.headings, *(place for place, _ in pointers))
        now = located((block for block in planned if block.path == path), blocks)
        left = {now[block]: text for block, text in self.left.items() if block in now}
        gone = {block.id for block, text in left.items() if not text}
        spare = list(emptied(blocks, {now[h].id for h in self.headings if h in now}, gone))
        left |= dict.fromkeys(spare, "")
        for place, line in ((now[place], line) for place, line in pointers):
            pulse()
            below = blocks[bisect_right(blocks, place.start, key=lambda block: block.start) :]
            first = next((block for block in below if left.get(block) != ""), None)
            if place.kind is not Kind.HEADING:
                # A paragraph right below a bullet would be read as the rest of it.
                is_tight = first and first.kind is Kind.PARAGRAPH and below[0].start == place.end
                left[place] = join_blocks([*filter(None, [left[place]]), line])
                left[place] += "\n" if is_tight else ""
            elif first and first.is_note:
                left[first] = join_blocks([line, left.get(first, first.text)])
            elif below and below[0].is_note:
                left[below[0]] = line
            else:
                gap = "\n" if place in left or (below and below[0].start == place.end) else "\n\n"
                left[place] = left.get(place, place.text) + gap + line
        return left


def emptied(
    blocks: Sequence[Block], headings: Container[str], gone: Container[str]
) -> Iterator[Block]:
    """Those of `headings` with nothing left under them. The last stays: agents append there."""
    ahead, frame = _TEXT, frame_of(blocks) if headings else ()
    for block in reversed(blocks if headings else ()):
        if block.kind is not Kind.HEADING:
            ahead = ahead if block.id in gone else _TEXT
        elif block.id in headings and block.id not in frame and ahead <= block.depth:
            yield block
        else:
            ahead = block.depth
