"""Putting back what was removed from a file, around whatever it has gained since."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..blocks import Kind
from ..change import Edit
from ..errors import RefusedError
from .alignment import Version, align, bare_lines
from .diff import split_lines
from .encodings import is_utf8_text
from .lines import BOM, usual_end
from .placeholders import is_placeholder
from .removals import Part, json_of, list_in, records_of, removals

_MARK = BOM.encode()
# A shorter field of a record is one statement, and its old wording can't stand beside the new.
_PROSE_LENGTH = 200


def restored(
    edit: Edit, current: bytes | None, parts: Collection[Part], *, is_whole: bool
) -> bytes | None:
    """`current` with those `parts` of the edit's old content that it lacks.

    When the whole comes back, a placeholder that the edit left for it goes.
    """
    if is_whole and (
        not (current or b"").strip() or (current == edit.after and _only_removes(edit))
    ):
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


def _only_removes(edit: Edit) -> bool:
    old = iter(split_lines(edit.before))
    return all(line in old for line in split_lines(edit.after))


def _with_lines(before: bytes, current: bytes, parts: Collection[Part]) -> bytes | None:
    """None if nothing is missing."""
    old, now = Version(before), Version(current)
    kept = align(old, now, in_place=parts)
    if not (missing := _missing(old, now, kept, parts)):
        return None
    old_raw, raw = (split_lines(side.removeprefix(_MARK)) for side in (before, current))
    inserted, was = _places(old, now, kept, missing), {new: n for n, new in kept.items()}
    style = current or before
    newline = usual_end(style.decode()).encode()
    lines: list[bytes] = []

    def add(line: bytes, gap: int = 0) -> None:
        present = sum(1 for _ in takewhile(lambda above: not above.strip(), reversed(lines)))
        lines.extend([newline] * (gap - present if lines else 0))
        lines.append(line if line.endswith((b"\n", b"\r")) else line + newline)

    latest: int | None = None
    for place in range(len(raw) + 1):
        for latest, gap in inserted[place]:
            add(old_raw[latest].rstrip(b"\r\n"), gap)
        if latest is not None and place in was and old.next_from(latest + 1) == was[place]:
            while not lines[-1].strip():  # Old neighbours again, with the gap that they had.
                lines.pop()
        if place < len(raw):
            add(raw[place], old.gap(was[place]) if latest is not None and place in was else 0)
            latest = None if now.lines[place] else latest
    ending = before if latest is not None and not any(old.lines[latest + 1 :]) else style
    end = newline * len(split_lines(ending[len(ending.rstrip()) :]))
    return _MARK * style.startswith(_MARK) + b"".join(lines).rstrip(b"\r\n") + end


def _missing(old: Version, now: Version, kept: dict[int, int], parts: Collection[Part]) -> set[int]:
    first = _header_length(old) if _header_length(now) else 0  # A file has one front matter.
    found = {n for n in old.block_at if n >= first and n in parts and n not in kept}
    # A heading whose text all stands under a new one was only renamed.
    known = {-1, *kept.values()}
    renamed = _trails(old, (n for n, place in kept.items() if now.section(place) not in known))
    renamed -= _trails(old, (n for n in found if not old.is_heading(n)))
    return {n for n in found if not (old.is_heading(n) and old.trail(n) in renamed)}


def _trails(version: Version, numbers: Iterable[int]) -> set[tuple[str, ...]]:
    """Every heading that has one of these lines below it."""
    trails = set(map(version.trail, numbers))
    return {trail[: depth + 1] for trail in trails for depth in range(len(trail))}


def _places(
    old: Version, now: Version, kept: dict[int, int], missing: set[int]
) -> dict[int, list[tuple[int, int]]]:
    """By the present line that they precede: the old lines, each with the blank lines above it.

    Each follows the line that it used to follow. New lines keep their heading and their block.
    """
    places, known = defaultdict(list), set(kept.values())
    place, above, is_first = _header_length(now), None, True
    section: int | None = -1
    for number, block in old.block_at.items():
        # A line that has moved to another section leads nothing there.
        if number in kept and (
            old.is_heading(number) or section in (None, now.section(kept[number]))
        ):
            place, section = kept[number] + 1, now.section(kept[number])
            above, is_first = number, True
        elif number in missing:
            gap = old.gap(number)
            while (
                number == block.line - 1
                and now.goes_on(place)
                and now.next_from(place) not in known
            ):
                place += 1
            while old.is_heading(number) and (ahead := now.next_from(place)) is not None:
                if now.is_heading(ahead) or not known.isdisjoint(now.span(now.block_at[ahead])):
                    break
                place = now.span(now.block_at[ahead]).stop
            if above is not None and old.is_heading(above):
                gap = max(gap, old.gap(old.next_from(above + 1) or number))
            ahead = now.next_from(place) if is_first and gap and block.kind is Kind.BULLET else None
            if (
                ahead is not None
                and now.block_at[ahead].kind is Kind.BULLET
                and now.gap(ahead) <= gap
            ):
                place = ahead  # It opens the list that is there.
            places[place].append((number, gap))
            above, is_first = number, False
        elif old.section(number) == number:
            section = None  # It has been renamed, and its text tells to what.
    return places


def _header_length(version: Version) -> int:
    return next((b.last_line for b in version.blocks[:1] if b.kind is Kind.FRONT_MATTER), 0)


def _with_records(
    path: Path, records: dict[str, Any], current: bytes, parts: Collection[Part]
) -> bytes:
    whole, present = json_of(current), records_of(path, current)
    if (items := list_in(whole)) is None or present is None:
        raise RefusedError(
            f"{path} is damaged, so it is left alone.", "Undo the operation instead."
        )
    by_id = {str(item["id"]): item for item in items if isinstance(item, dict) and "id" in item}
    place = 0
    for key, record in records.items():
        if key in present:
            place = items.index(record) + 1
        elif (
            key in parts and isinstance(record, dict) and (same := by_id.get(str(record.get("id"))))
        ):
            same.update(_fields_restored(record, same))
        elif key in parts:
            items.insert(place, record)
            place += 1
    return current if whole == json_of(current) else _dumped(whole)


def _fields_restored(old: dict[str, Any], now: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A record that was rewritten under its id can't stand twice, so it is mended in place."""
    for name, text in old.items():
        if isinstance(text, str) and isinstance(present := now.get(name, ""), str):
            edit = Edit(Path(), text.encode(errors="replace"), present.encode(errors="replace"))
            if text == present:
                continue
            if not present or len(text) > _PROSE_LENGTH or is_placeholder(edit.after or b""):
                parts = {part for removal in removals(edit) for part in removal.parts}
                yield name, (restored(edit, edit.after, parts, is_whole=True) or b"").decode()


def _emptied(data: bytes | None) -> bytes:
    whole = json_of(data)
    (list_in(whole) or []).clear()
    return _dumped(whole)


def _dumped(whole: Any) -> bytes:
    return json.dumps(whole, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace")
