"""The text of a `codex.json`, edited entry by entry so that the others keep their bytes."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...model.splice import in_style_of
from ...model.three_way import Merged, merge_sequences

EMPTY = '{\n  "version": 1,\n  "entries": []\n}'
_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class CodexText:
    head: str
    """Up to and including the list's opening bracket."""
    records: tuple[str, ...]
    tail: str
    padding: tuple[str, str]
    """The blanks inside the brackets, before the first record and after the last."""
    separator: str

    @classmethod
    def parse(cls, text: str) -> "CodexText":
        """Raises ValueError unless it is an object with a list of entries."""
        try:
            whole = json.loads(text)
        except RecursionError as error:
            raise ValueError("nested too deeply") from error
        entries = whole.get("entries") if isinstance(whole, dict) else None
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise ValueError("it has no list of entries")
        position = text.index("{") + 1
        while True:
            key, position = _DECODER.raw_decode(text, _skip(text, position))
            position = _skip(text, position)
            if key == "entries" and text[position] == "[":
                break
            position = _DECODER.raw_decode(text, position)[1]
        opening = end = position + 1
        spans = []
        while text[start := _skip(text, end)] != "]":
            end = _DECODER.raw_decode(text, start)[1]
            spans.append((start, end))
        if spans:
            padding = text[opening : spans[0][0]], text[end:start]
        else:
            padding = in_style_of(text, "\n    "), in_style_of(text, "\n  ")
        separator = text[spans[0][1] : spans[1][0]] if len(spans) > 1 else "," + padding[0]
        records = tuple(text[first:last] for first, last in spans)
        return cls(text[:opening], records, text[start:], padding, separator)

    def with_records(self, records: Sequence[str]) -> str:
        inside = self.padding[0] + self.separator.join(records) + self.padding[1] if records else ""
        return self.head + inside + self.tail

    def format(self, record: Mapping[str, Any]) -> str:
        """A record laid out like its neighbours."""
        if "\n" not in self.padding[0]:
            return json.dumps(record, ensure_ascii=False)
        margin = self.padding[0].rpartition("\n")[2]
        text = json.dumps(record, ensure_ascii=False, indent=margin[: len(margin) // 2] or 2)
        return in_style_of(self.head, text.replace("\n", "\n" + margin))


def merge_codex(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """By entry, since a merge by line would misplace commas."""
    try:
        sides = [CodexText.parse(side.decode() or EMPTY) for side in (base, ours, theirs)]
    except ValueError:
        return Merged(theirs, clean=False)
    # The kernel reformats the whole file when it saves, so records are compared by value.
    texts = {_canonical(record): record for side in sides for record in side.records}
    keys, clean = merge_sequences(*([_canonical(r) for r in side.records] for side in sides))
    return Merged(sides[2].with_records([texts[key] for key in keys]).encode(), clean)


def _canonical(record: str) -> str:
    return json.dumps(json.loads(record), sort_keys=True)


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position
