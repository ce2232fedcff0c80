"""Putting back what was removed from a file, around whatever it has gained since."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from .blocks import BOM, BULLET, Kind
from .change import Edit
from .diff import split_lines
from .errors import RefusedError
from .removals import Part, bare_lines, blocks_of, follow_lines, json_of, list_in, records_of

#: What a model writes in the place of text that it did not care to repeat.
PLACEHOLDER = re.compile(
    r"[\W_]*(?:(?:the |all )?(?:rest|remainder|remaining|existing|previous|other|everything else)\b"
    r"[\w ]{0,40}?\b(?:unchanged|the same|as before|omitted|preserved)(?: from above)?"
    r"|unchanged|(?:其余|其他|以下|以上).{0,8}(?:不变|省略|同上)"
    r"|(?:il )?resto\b.{0,30}invariato)[\W_]*",
    re.IGNORECASE,
)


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
    if not (_is_utf8(edit.before) and _is_utf8(current)):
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
    old, now = bare_lines(before), bare_lines(current)
    kept = follow_lines(old, now)
    old_header, header = _header_length(before), _header_length(current)
    # Two front matters, or two descriptions in one, would make it invalid.
    first = old_header if header else 0
    missing = {n for n in range(first, len(old)) if old[n] and n in parts and n not in kept}
    if not missing:
        return None
    inserted = _places(before, current, kept, missing)
    was = {place: number for number, place in kept.items()}
    mark, newline = BOM.encode(), b"\r\n" if b"\r\n" in (current or before) else b"\n"
    old_raw, raw = (split_lines(side.removeprefix(mark)) for side in (before, current))
    lines: list[bytes] = []
    latest: int | None = None
    for place in range(len(raw) + 1):
        for number in inserted[place]:
            lines += [newline] * (_gap(old, number) if lines and lines[-1].strip() else 0)
            lines.append(old_raw[number].rstrip(b"\r\n") + newline)
            latest = number
        if place < len(raw):
            if latest is not None and now[place] and place in was:
                lines += [newline] * (_gap(old, was[place]) - _gap(now, place))
            latest = None if now[place] else latest
            lines.append(
                raw[place] if raw[place].endswith((b"\n", b"\r")) else raw[place] + newline
            )
    data = mark * (current or before).startswith(mark) + b"".join(lines)
    ending = before if latest is not None and not any(old[latest + 1 :]) else current or before
    return data.rstrip(b"\r\n") + newline * len(split_lines(ending[len(ending.rstrip()) :]))


def _places(
    before: bytes, current: bytes, kept: dict[int, int], missing: set[int]
) -> dict[int, list[int]]:
    """By the line of `current` that they precede, the old lines to insert.

    Each follows the line that it used to follow. New lines keep their heading and their parent.
    """
    old, now, known = bare_lines(before), bare_lines(current), set(kept.values())
    old_headings, headings = _headings(before), _headings(current)
    places = defaultdict(list)
    place, is_fresh = _header_length(current), True
    for number, line in enumerate(old):
        if number in kept:
            place, is_fresh = kept[number] + 1, True
        elif number in missing:
            is_heading = number in old_headings
            for ahead in range(place, len(now) if is_heading or is_fresh else place):
                if not now[ahead]:
                    continue
                is_child = _indent(now[ahead]) > _indent(line)
                if ahead in known or ahead in headings or not (is_heading or is_child):
                    break
                place = ahead + 1
            ahead = next((n for n in range(place, len(now)) if now[n]), place)
            is_new = is_fresh and ahead < len(now) and ahead not in known
            if is_new and _gap(old, number) and _is_bullet(line) and _is_bullet(now[ahead]):
                place = ahead  # It joins the list that has taken its place.
            places[place].append(number)
            is_fresh = False
    return places


def _headings(data: bytes) -> set[int]:
    return {block.line - 1 for block in blocks_of(data) if block.kind is Kind.HEADING}


def _header_length(data: bytes) -> int:
    blocks = blocks_of(data) if data.removeprefix(BOM.encode()).startswith(b"---") else ()
    return next((block.last_line for block in blocks[:1] if block.kind is Kind.FRONT_MATTER), 0)


def _gap(lines: list[bytes], number: int) -> int:
    """How many blank lines stand before a line."""
    return next((n for n in range(number) if lines[number - 1 - n]), number)


def _is_bullet(line: bytes) -> bool:
    return bool(BULLET.match(line.decode("utf-8", "replace")))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _is_utf8(data: bytes | None) -> bool:
    return not data or (b"\0" not in data and data.decode("utf-8", "replace").encode() == data)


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
