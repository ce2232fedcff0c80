"""What an edit removed, in the pieces that can be brought back one by one."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .blocks import Block, Kind, digest, parse
from .change import Edit
from .diff import hunks, split_lines
from .encodings import is_utf8_text, readable
from .lines import BOM

#: A place in a file's old content: a line's index, or a JSON record in its canonical form.
Part = int | str
_SCAFFOLDING = re.compile(rb"\s*+(?:```|~~~|[-|:=*\s]*$)")


@dataclass(frozen=True)
class Removal:
    """A block or a record that went, or the part of a block that did."""

    path: Path
    text: str
    parts: frozenset[Part]
    context: frozenset[Part] = frozenset()
    """Its headings and its block's first line. They come back with it if they went too."""
    line: int = 0

    @property
    def id(self) -> str:
        return digest(self.path, self.line, self.text)[:8]


def bare_lines(data: bytes | None) -> list[bytes]:
    """In UTF-8, without line ends or a byte-order mark: a change of those removes nothing."""
    data = data or b""
    text = data if is_utf8_text(data) else readable(data).encode(errors="replace")
    return [line.rstrip() for line in split_lines(text.removeprefix(BOM.encode()))]


def line_counts(data: bytes | None) -> Counter[bytes]:
    return Counter(filter(None, bare_lines(data)))


def follow_lines(old: list[bytes], new: list[bytes]) -> dict[int, int]:
    """For each line of `old` that is still in `new`, moved or not, where. Blanks don't count."""
    sources, places = ([n for n, line in enumerate(side) if line] for side in (old, new))
    differences = hunks([old[n] for n in sources], [new[n] for n in places])
    went = [n for hunk in differences for n in sources[hunk.start : hunk.stop]]
    came = [n for hunk in differences for n in places[hunk.new_start : hunk.new_stop]]
    stayed = sorted(set(sources) - set(went)), sorted(set(places) - set(came))
    found = dict(zip(*stayed, strict=True))
    elsewhere: dict[bytes, list[int]] = {}
    for number in reversed(came):
        elsewhere.setdefault(new[number], []).append(number)
    for number in went:
        # A fence or a table's rule elsewhere is another fence, or another table's.
        if elsewhere.get(old[number]) and not _SCAFFOLDING.match(old[number]):
            found[number] = elsewhere[old[number]].pop()
    return found


def blocks_of(data: bytes | None) -> tuple[Block, ...]:
    return parse(readable(data or b""))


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
    old = bare_lines(edit.before)
    kept = follow_lines(old, bare_lines(edit.after))
    headings: dict[tuple[str, ...], range] = {}
    for block in blocks_of(edit.before):
        span = range(block.line - 1, min(block.last_line, len(old)))
        if block.kind is Kind.HEADING:
            headings[block.headings] = span
        if gone := [n for n in span if old[n] and n not in kept]:
            trail = (block.headings[: depth + 1] for depth in range(len(block.headings)))
            context = {n for above in trail for n in headings.get(above, ())} | {span[0]}
            text = b"\n".join(old[n] for n in gone).decode("utf-8", "replace")
            yield Removal(edit.path, text, frozenset(gone), frozenset(context), gone[0] + 1)


def _spelled(record: Any) -> str:
    values = record.values() if isinstance(record, dict) else [record]
    return " · ".join(str(value) for value in values if value)
