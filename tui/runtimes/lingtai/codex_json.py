"""The text of a `codex.json`, edited entry by entry so that the others keep their bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...model.patterns import lazy
from ...model.progress import pulse
from ...model.quick import dataclass
from ...model.text.lines import BOM, to_lf
from ...model.text.splice import in_style_of
from ..files import dig, parse_json

if TYPE_CHECKING:
    from ...model.text.three_way import Merged

EMPTY = '{\n  "version": 1,\n  "entries": []\n}'
NO_ENTRIES = "it has no list of entries"
OPENS_WITH_MARK = "it opens with a byte-order mark"
_STRING = lazy(r'"(?:[^"\\]|\\.)*+"')
_DECODER = json.JSONDecoder()
_BETWEEN = lazy(r"[\s,:]*")


@dataclass(frozen=True)
class CodexText:
    head: str
    """Up to and including the list's opening bracket."""
    records: tuple[str, ...]
    tail: str
    padding: tuple[str, str]
    """The blanks inside the brackets, before the first record and after the last."""
    separator: str
    values: tuple[dict[str, Any], ...]
    """Of the records. They are shared, so never change one."""

    @classmethod
    def parse(cls, text: str) -> CodexText:
        """Raises ValueError unless it is an object with a list of entries."""
        if text.startswith(BOM):
            raise ValueError(OPENS_WITH_MARK)
        entries = dig(parse_json(text), "entries", expect=list)
        if entries is None or not all(isinstance(entry, dict) for entry in entries):
            raise ValueError(NO_ENTRIES)
        end = opening = start = text.index("{") + 1
        spans: list[tuple[int, int]] = []
        while text[at := _skip(text, end)] != "}":
            key, end = _DECODER.raw_decode(text, at)
            if key == "entries" and text[at := _skip(text, end)] == "[":  # The last one counts.
                opening, spans = at + 1, _spans(text, at + 1)
                start = _skip(text, spans[-1][1] if spans else opening)
                end = start + 1
            else:
                end = _DECODER.raw_decode(text, _skip(text, end))[1]
        if spans:
            padding = text[opening : spans[0][0]], text[spans[-1][1] : start]
        else:
            padding = in_style_of(text, "\n    "), in_style_of(text, "\n  ")
        separator = text[spans[0][1] : spans[1][0]] if len(spans) > 1 else "," + padding[0]
        records = tuple(text[first:last] for first, last in spans)
        return cls(text[:opening], records, text[start:], padding, separator, tuple(entries))

    def with_records(self, records: Sequence[str]) -> str:
        inside = self.padding[0] + self.separator.join(records) + self.padding[1] if records else ""
        return self.head + inside + self.tail

    def format(self, record: Mapping[str, Any]) -> str:
        """A record laid out like its neighbours."""
        _, is_indented, margin = to_lf(self.padding[0]).rpartition("\n")
        if not is_indented:
            return _spelt(record)
        text = _spelt(record, indent=margin[: len(margin) // 2] or 2)
        return in_style_of(self.head + self.padding[0], text.replace("\n", "\n" + margin))


def merge_codex(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """By entry, since a merge by line would misplace commas."""
    from ...model.text.three_way import Merged, merge_sequences

    try:
        sides = [CodexText.parse(side.decode() or EMPTY) for side in (base, ours, theirs)]
    except ValueError:
        return Merged(theirs, clean=False)
    # The kernel reformats the whole file when it saves, so records are compared by value.
    texts = {_canonical(record): record for side in sides for record in side.records}
    keys, clean = merge_sequences(*([_canonical(r) for r in side.records] for side in sides))
    return Merged(sides[2].with_records([texts[key] for key in keys]).encode(), clean)


def with_strings(text: str, rewrite: Callable[[str], str]) -> str:
    """Valid JSON with each string rewritten. One that stays the same keeps its bytes."""

    def respelt(found: re.Match[str]) -> str:
        old = json.loads(found[0])
        return found[0] if (new := rewrite(old)) == old else _spelt(new)

    return _STRING.sub(respelt, text)


def _spelt(value: object, indent: str | int | None = None) -> str:
    """Half a character can be written only as an escape."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return text.encode("utf-8", "backslashreplace").decode()


def _canonical(record: str) -> str:
    return json.dumps(json.loads(record), sort_keys=True)


def _spans(text: str, end: int) -> list[tuple[int, int]]:
    """Where the items lie of the list that opens before `end`."""
    spans = []
    while text[start := _skip(text, end)] != "]":
        pulse()
        end = _DECODER.raw_decode(text, start)[1]
        spans.append((start, end))
    return spans


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position
