"""What moved text leaves in its file: the sentences that stay, and a pointer."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..model.blocks import Block, Kind
from ..model.errors import StaleError
from ..model.splice import join_blocks
from ..runtimes.draft import Draft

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

    def write(self, draft: Draft) -> None:
        left = dict(self.left)
        for path in dict.fromkeys(block.path for block in self.left):
            self._finish(draft, path, left)
        draft.replace(left)

    def _finish(self, draft: Draft, path: Path, left: dict[Block, str]) -> None:
        blocks = draft.blocks(path)
        # The file may have shifted since the move was planned, and a block's id has not.
        planned = {block.id: block for block in (*left, *self.headings)}
        gone = {block.id for block, text in left.items() if not text}
        for heading in list(emptied(blocks, {block.id for block in self.headings}, gone)):
            left[planned[heading.id]] = ""
            gone.add(heading.id)
        numbers = {block.id: number for number, block in enumerate(blocks)}
        for place, line in (pointer for pointer in self.pointers if pointer[0].path == path):
            if place.kind is not Kind.HEADING:
                left[place] = join_blocks([left[place], line]) if left[place] else line
                continue
            if (number := numbers.get(place.id)) is None:
                raise StaleError(f"The heading at line {place.line} of {path} has changed.")
            heading, *below = blocks[number:]
            first = next((block for block in below if block.id not in gone), None)
            if first and first.is_note:
                first = planned.get(first.id, first)
                left[first] = join_blocks([line, left.get(first, first.text)])
            elif below and below[0].id in gone and below[0].is_note:
                first = planned[below[0].id]
                left[first] = line
                gone.remove(first.id)
            else:
                gap = "\n" if below and below[0].line == heading.last_line + 1 else "\n\n"
                before = "\n" if heading in left else gap
                left[heading] = left.get(heading, heading.text) + before + line


def emptied(
    blocks: Sequence[Block], headings: Container[str], gone: Container[str]
) -> Iterator[Block]:
    """Those of `headings` with nothing left under them. The last stays: agents append there."""
    ahead = _TEXT
    for block in reversed(blocks):
        if block.kind is not Kind.HEADING:
            ahead = ahead if block.id in gone else _TEXT
        elif block.id in headings and ahead <= block.depth:
            yield block
        else:
            ahead = block.depth
