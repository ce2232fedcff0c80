"""Line differences, and the unified diff that a person approves."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from .change import Edit

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_CONTEXT = 2


@dataclass(frozen=True, slots=True)
class Hunk:
    """Old lines `start:stop` became new lines `new_start:new_stop`."""

    start: int
    stop: int
    new_start: int
    new_stop: int


def split_lines(data: bytes | None) -> list[bytes]:
    return _LINE.findall(data or b"")


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    from rapidfuzz.distance import Indel

    # rapidfuzz compares hashes; small integers rule out a collision.
    numbers: dict[Hashable, int] = {}
    left, right = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new))
    found: list[Hunk] = []
    for step in Indel.opcodes(left, right):
        if step.tag == "equal":
            continue
        start, new_start = step.src_start, step.dest_start
        if found and (found[-1].stop, found[-1].new_stop) == (start, new_start):
            touching = found.pop()
            start, new_start = touching.start, touching.new_start
        found.append(Hunk(start, step.src_end, new_start, step.dest_end))
    return found


def changed_lines(edit: Edit) -> tuple[list[str], list[str]]:
    """The lines that an edit removes, and those that it adds."""
    old, new = _text_lines(edit.before), _text_lines(edit.after)
    found = hunks(old, new)
    removed = [line for hunk in found for line in old[hunk.start : hunk.stop]]
    return removed, [line for hunk in found for line in new[hunk.new_start : hunk.new_stop]]


def unified(edit: Edit, label: str) -> str:
    old_name = "/dev/null" if edit.before is None else label
    new_name = "/dev/null" if edit.after is None else label
    return "\n".join([f"--- {old_name}", f"+++ {new_name}", *diff_lines(edit)]) + "\n"


def diff_lines(edit: Edit) -> Iterator[str]:
    """The body of a unified diff: lines that open with `@`, a space, `-` or `+`."""
    old, new = _text_lines(edit.before), _text_lines(edit.after)
    groups: list[list[Hunk]] = []
    for hunk in hunks(split_lines(edit.before), split_lines(edit.after)):
        if not groups or hunk.start - groups[-1][-1].stop > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(hunk)
    for group in groups:
        lead = min(_CONTEXT, group[0].start)
        tail = min(_CONTEXT, len(old) - group[-1].stop)
        old_range = _range(group[0].start - lead, group[-1].stop + tail)
        new_range = _range(group[0].new_start - lead, group[-1].new_stop + tail)
        yield f"@@ -{old_range} +{new_range} @@"
        position = group[0].start - lead
        for hunk in group:
            yield from (" " + line for line in old[position : hunk.start])
            yield from ("-" + line for line in old[hunk.start : hunk.stop])
            yield from ("+" + line for line in new[hunk.new_start : hunk.new_stop])
            position = hunk.stop
        yield from (" " + line for line in old[position : position + tail])


def _range(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"


def _text_lines(data: bytes | None) -> list[str]:
    return [line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in split_lines(data)]
