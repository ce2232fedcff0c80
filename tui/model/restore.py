"""Putting back what was removed from a file, around whatever it has gained since."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path
from typing import Any

from .blocks import BULLET, Kind
from .change import Edit
from .diff import split_lines
from .encodings import is_utf8_text
from .errors import RefusedError
from .lines import BOM, usual_end
from .removals import Part, bare_lines, blocks_of, follow_lines, json_of, list_in, records_of

_MARK = BOM.encode()
#: What a model writes in the place of text that it did not care to repeat.
PLACEHOLDER = re.compile(
    r"[\W_]*(?:(?:the |all )?(?:rest|remainder|remaining|existing|previous|other|everything else)\b"
    r"[\w ]{0,40}?\b(?:unchanged|the same|as before|omitted|preserved)(?: from above)?"
    r"|unchanged|(?:其余|其他|以下|以上).{0,8}(?:不变|省略|同上)"
    r"|(?:il )?resto\b.{0,30}invariato)[\W_]*",
    re.IGNORECASE,
)


class _Text:
    def __init__(self, data: bytes) -> None:
        self.raw, self.bare = split_lines(data.removeprefix(_MARK)), bare_lines(data)
        blocks = blocks_of(data)
        self.headings = {block.line - 1 for block in blocks if block.kind is Kind.HEADING}
        self.header = next((b.last_line for b in blocks[:1] if b.kind is Kind.FRONT_MATTER), 0)

    def gap(self, number: int) -> int:
        """How many blank lines stand before a line."""
        return next((n for n in range(number) if self.bare[number - 1 - n]), number)

    def next_from(self, start: int) -> int | None:
        return next((n for n in range(start, len(self.bare)) if self.bare[n]), None)


def is_placeholder(line: bytes) -> bool:
    return len(line) < 200 and bool(PLACEHOLDER.fullmatch(line.decode("utf-8", "replace")))


def restored(
    edit: Edit, current: bytes | None, parts: Collection[Part], *, is_whole: bool
) -> bytes | None:
    """`current` with those `parts` of the edit's old content that it lacks.

    When the whole comes back, a placeholder that the edit left for it goes.
    """
    if is_whole and not (current or b"").strip():
        return edit.before
    if (records := records_of(edit.path, edit.before)) is not None:
        return _with_records(edit.path, records, current or _emptied(edit.before), parts)
    if not all(is_utf8_text(side or b"") for side in (edit.before, current)):
        raise RefusedError(
            f"{edit.path} is not UTF-8 in both versions, so its lines can't be mixed.",
            "Undo the operation instead.",
        )
    added = set(bare_lines(edit.after)) - set(bare_lines(edit.before)) if is_whole else ()
    lines = zip(split_lines(current), bare_lines(current), strict=False)
    cleared = b"".join(raw for raw, bare in lines if not (bare in added and is_placeholder(bare)))
    return _with_lines(edit.before or b"", cleared, parts) or current


def _with_lines(before: bytes, current: bytes, parts: Collection[Part]) -> bytes | None:
    """None if nothing is missing."""
    old, now = _Text(before), _Text(current)
    kept = follow_lines(old.bare, now.bare)
    # Two front matters, or two descriptions in one, would make it invalid.
    numbers = range(old.header if now.header else 0, len(old.bare))
    missing = {n for n in numbers if old.bare[n] and n in parts and n not in kept}
    if not missing:
        return None
    inserted, was = _places(old, now, kept, missing), {new: n for n, new in kept.items()}
    style = current or before
    newline = usual_end(style.decode()).encode()
    lines: list[bytes] = []

    def add(line: bytes, gap: int = 0) -> None:
        present = sum(1 for _ in takewhile(lambda above: not above.strip(), reversed(lines)))
        lines.extend([newline] * (gap - present if lines else 0))
        lines.append(line if line.endswith((b"\n", b"\r")) else line + newline)

    latest: int | None = None
    for place in range(len(now.raw) + 1):
        for latest, gap in inserted[place]:
            add(old.raw[latest].rstrip(b"\r\n"), gap)
        if latest is not None and place in was and old.next_from(latest + 1) == was[place]:
            while not lines[-1].strip():  # Old neighbours again, with the gap that they had.
                lines.pop()
        if place < len(now.raw):
            add(now.raw[place], old.gap(was[place]) if latest is not None and place in was else 0)
            latest = None if now.bare[place] else latest
    ending = before if latest is not None and not any(old.bare[latest + 1 :]) else style
    end = newline * len(split_lines(ending[len(ending.rstrip()) :]))
    return _MARK * style.startswith(_MARK) + b"".join(lines).rstrip(b"\r\n") + end


def _places(
    old: _Text, now: _Text, kept: dict[int, int], missing: set[int]
) -> dict[int, list[tuple[int, int]]]:
    """By the present line that they precede: the old lines, each with the blank lines above it.

    Each follows the line that it used to follow. New lines keep their heading and their parent.
    """
    places, known = defaultdict(list), set(kept.values())
    place, above, is_first = now.header, -1, True
    for number, line in enumerate(old.bare):
        if number in kept:
            place, above, is_first = kept[number] + 1, number, True
        elif number in missing:
            is_heading, gap = number in old.headings, old.gap(number)
            while (is_heading or is_first) and (ahead := now.next_from(place)) is not None:
                is_child = _indent(now.bare[ahead]) > _indent(line)
                if ahead in known or ahead in now.headings or not (is_heading or is_child):
                    break
                place = ahead + 1
            if above in old.headings:
                gap = max(gap, old.gap(old.next_from(above + 1) or number))
            ahead = now.next_from(place) if is_first and gap and _is_bullet(line) else None
            if ahead is not None and _is_bullet(now.bare[ahead]) and now.gap(ahead) <= gap:
                place = ahead  # It opens the list that is there.
            places[place].append((number, gap))
            above, is_first = number, False
    return places


def _is_bullet(line: bytes) -> bool:
    return bool(BULLET.match(line.decode("utf-8", "replace")))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _with_records(
    path: Path, records: dict[str, Any], current: bytes, parts: Collection[Part]
) -> bytes:
    whole, present = json_of(current), records_of(path, current)
    if (items := list_in(whole)) is None or present is None:
        raise RefusedError(
            f"{path} is damaged, so it is left alone.", "Undo the operation instead."
        )
    ids = [item["id"] for item in items if isinstance(item, dict) and "id" in item]
    place, length = 0, len(items)
    for key, record in records.items():
        if key in present:
            place = items.index(record) + 1
        # A record that was rewritten under its id can't stand twice.
        elif key in parts and not (isinstance(record, dict) and record.get("id") in ids):
            items.insert(place, record)
            place += 1
    return current if len(items) == length else _dumped(whole)


def _emptied(data: bytes | None) -> bytes:
    whole = json_of(data)
    (list_in(whole) or []).clear()
    return _dumped(whole)


def _dumped(whole: Any) -> bytes:
    return json.dumps(whole, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace")
