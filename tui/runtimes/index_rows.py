"""An index that is not a list of pointers: a table, a nested list, or lines of bare names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.again import once
from ..model.blocks import BULLET, Block, Kind
from ..model.patterns import lazy
from ..model.quick import dataclass
from ..model.snapshot import Document
from ..model.text.links import LINK, escape_target, file_targets
from ..model.text.statements import statements
from . import pad_links
from .files import File

if TYPE_CHECKING:
    from .draft import Draft

_BORDER = lazy(r"((?<!\\)\|)")
_NAME = r"[*_`]{0,3}(?:\[[^\[\]]*\]\([^()]+\)|\[\[[^\[\]]+\]\]|[\w./-]+\.md)[*_`]{0,3}"
_NAMED_LINE = lazy(rf"({BULLET.pattern})({_NAME})(\s*[—–:：-]\s*|\s*$)(.*)")


@dataclass(frozen=True)
class IndexRow:
    block: Block
    line: int
    """Within its block, from 0."""
    cells: tuple[str, ...]
    """Joined, they are the line."""
    name_at: int
    hook_at: int | None

    @property
    def text(self) -> str:
        return "".join(self.cells)

    @property
    def hook(self) -> str:
        return "" if self.hook_at is None else self.cells[self.hook_at].strip()

    def is_loaded_by(self, pad: Document) -> bool:
        return pad.loaded and (pad.cut is None or self.block.line + self.line <= pad.cut.last_line)


def by_path(pad: File) -> Mapping[Path, list[IndexRow]]:
    """The rows that stand for one file each."""
    return _by_path(pad.derive(pad_links.naming_blocks))


@once
def _by_path(naming: list[Block]) -> Mapping[Path, list[IndexRow]]:
    found: dict[Path, list[IndexRow]] = defaultdict(list)
    for block in naming:
        if not pad_links.indexed_by(block):
            for row in _rows(block):
                if len(paths := pad_links.named(block.path, row.text)) == 1:
                    found[paths[0]].append(row)
    return dict(found)


def merge_rows(draft: Draft, rows: Sequence[IndexRow], title: str, summary: str) -> None:
    """The first row stays, and takes in the others' cells. Its link follows with all the rest."""
    first, *others = rows
    cells = list(first.cells)
    for place, cell in enumerate(cells):
        alike = (row.cells[place].strip() for row in rows if len(row.cells) == len(cells))
        if place == first.name_at:
            cells[place] = LINK.sub(lambda link: _relabelled(link, title), cell)
        elif place == first.hook_at:
            cells[place] = _filled(cell, summary, first.block)
        elif first.block.kind is Kind.TABLE and place % 2 == 0 and cell.strip():
            cells[place] = f" {'; '.join(dict.fromkeys(filter(None, alike)))} "
    new = "".join(cells)
    _replace_rows(draft, {first: new} | dict.fromkeys(others, ""))
    for row in rows:
        # What the summary leaves out of a hook is in the merged entry.
        moved = [said for said in statements(row.hook) if said not in summary]
        for old in statements(row.text)[:1]:
            draft.restated[old] = [*moved, *statements(new), old][0]


def add_row(draft: Draft, last: IndexRow, title: str, link: str, hook: str) -> None:
    """One more row for a table, with the cells that can't be known left empty."""
    inner = range(2, len(last.cells) - 1, 2)
    cells = [" " if place in inner else cell for place, cell in enumerate(last.cells)]
    label = re.sub(r"[\[\]]", "", title)
    cells[last.name_at] = _filled(" ", f"[{label}]({escape_target(link)})", last.block)
    if last.hook_at is not None:
        cells[last.hook_at] = _filled(" ", hook, last.block)
    _replace_rows(draft, {last: f"{last.text}\n{''.join(cells)}"})


def _rows(block: Block) -> Iterator[IndexRow]:
    lines = block.text.split("\n")
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if block.kind is Kind.TABLE:
            cells = _BORDER.split(line)
            filled = [n for n in range(0, len(cells), 2) if cells[n].strip()]
            if names := [n for n in filled if re.fullmatch(_NAME, cells[n].strip())]:
                rest = (n for n in filled if n not in names)
                hook_at = max(rest, key=lambda n: len(cells[n]), default=None)
                yield IndexRow(block, number, tuple(cells), names[0], hook_at)
        elif block.kind is Kind.BULLET and (found := _NAMED_LINE.fullmatch(line)):
            then = BULLET.match(below)
            # A line that is wrapped, or has children, is more than a row.
            if not below or (then and len(then[1]) <= len(found[2])):
                parts = found[1], found[3], found[4], found[5]
                yield IndexRow(block, number, parts, 1, 3 if found[5] else None)


def _relabelled(link: re.Match[str], title: str) -> str:
    """A label that is the file's name follows with the link."""
    if link["label"].strip("`") in file_targets(link[0]):
        return link[0]
    label = re.sub(r"[\[\]|]", "", title)
    return f"[{label}{link[0][len(link['label']) + 1 :]}"


def _filled(cell: str, text: str, block: Block) -> str:
    text = " ".join(text.split())
    if block.kind is not Kind.TABLE:
        return text
    return " " + _BORDER.sub(r"\\|", text) + " " if text else cell


def _replace_rows(draft: Draft, new: Mapping[IndexRow, str]) -> None:
    lines: dict[Block, list[str | None]] = {}
    for row, text in new.items():
        lines.setdefault(row.block, [*row.block.text.split("\n")])[row.line] = text or None
    draft.replace({b: "\n".join(x for x in own if x is not None) for b, own in lines.items()})
