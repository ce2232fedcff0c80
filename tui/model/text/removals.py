"""What an edit removed, in the pieces that can be brought back one by one."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..blocks import Kind, digest
from ..change import Edit
from ..quick import dataclass
from .alignment import Version, align, bare_lines

#: A place in a file's old content: a line's index, or a JSON record in its canonical form.
Part = int | str


@dataclass(frozen=True)
class Removal:
    """A block or a record that went, or the part of a block that did."""

    path: Path
    text: str
    parts: frozenset[Part]
    context: frozenset[Part] = frozenset()
    """Its headings and its block's frame. They come back with it if they went too."""
    line: int = 0

    @property
    def id(self) -> str:
        return digest(self.path, self.line, self.text)[:8]


def line_counts(data: bytes | None) -> Counter[bytes]:
    return Counter(filter(None, bare_lines(data)))


def records_of(path: Path, data: bytes | None) -> dict[str, Any] | None:
    """The items of a JSON file's list, by their canonical form. None for any other file."""
    whole = json_of(data) if path.suffix == ".json" else None
    items = list_in(whole)
    return None if items is None else {json.dumps(item, sort_keys=True): item for item in items}


def json_of(data: bytes | None) -> Any:
    try:
        return json.loads(data or b"")
    except (ValueError, RecursionError):
        return None


def list_in(whole: Any) -> list[Any] | None:
    values = whole.values() if isinstance(whole, dict) else [whole]
    return next((value for value in values if isinstance(value, list)), None)


def removals(edit: Edit) -> list[Removal]:
    if (records := records_of(edit.path, edit.before)) is None:
        return list(_removed_blocks(edit))
    left = records_of(edit.path, edit.after) or {}
    gone = {key: record for key, record in records.items() if key not in left}
    return [Removal(edit.path, _spelled(record), frozenset([key])) for key, record in gone.items()]


def _removed_blocks(edit: Edit) -> Iterator[Removal]:
    version = Version(edit.before)
    old, kept = version.lines, align(version, Version(edit.after))
    headings: dict[tuple[str, ...], range] = {}
    for block in version.blocks:
        span = version.span(block)
        if block.kind is Kind.HEADING:
            headings[block.headings] = span
        if gone := [n for n in span if old[n] and n not in kept]:
            trail = (block.headings[: depth + 1] for depth in range(len(block.headings)))
            context = {n for above in trail for n in headings.get(above, ())} | {span[0]}
            # Part of a fence or of a table is nothing without its frame.
            context |= {n for n in span if old[n] and version.is_scaffolding(n)}
            text = b"\n".join(old[n] for n in gone).decode("utf-8", "replace")
            yield Removal(edit.path, text, frozenset(gone), frozenset(context), gone[0] + 1)


def _spelled(record: Any) -> str:
    values = record.values() if isinstance(record, dict) else [record]
    return " · ".join(str(value) for value in values if value)
