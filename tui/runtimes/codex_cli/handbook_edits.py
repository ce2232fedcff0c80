"""Adding, extending, removing and merging task groups, in the shape that consolidation writes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from ...model.blocks import Block, Kind, parse
from ...model.errors import RefusedError, StaleError
from ...model.patterns import lazy
from ...model.snapshot import Entry, NewEntry
from ...model.text.links import pointer, short_pointer, split_pointer
from ...model.text.splice import as_bullet, join_blocks
from .handbook import ANY_FOLDER, GROUP_PREFIX, TASK, Group, groups, label_of
from .home import HANDBOOK_NAME, SUMMARY_NAME

if TYPE_CHECKING:
    from ..draft import Draft

_KNOWLEDGE = "Reusable knowledge"
_SECTIONS = ("User preferences", _KNOWLEDGE, "Failures and how to do differently")
_ANYWHERE = f"cwd={ANY_FOLDER}; reuse_rule=general"
_NUMBERED = lazy(r"(?:(?<=\[)|(?<=^## )|^)Task (\d{1,6})(?=[\]:])", re.MULTILINE)


def add(draft: Draft, path: Path, new: NewEntry) -> str:
    title = " ".join(new.title.split())
    task = f"## Task 1: {title}\n\n### keywords\n\n- {title}"
    body = f"## {_KNOWLEDGE}\n\n{_lowered(new.content, without=title)}"
    draft.append(path, _rendered(title, new.summary or title, _ANYWHERE, [task, body]))
    draft.destination = f"a new task group in {HANDBOOK_NAME}"
    return short_pointer(title, HANDBOOK_NAME, new.summary)


def extend(draft: Draft, entry: Entry, text: str) -> str:
    group = _now(draft, entry)
    known = [block for block in group.blocks if block.headings[1:2] == (_KNOWLEDGE,)]
    opening = [f"## {_KNOWLEDGE}"] * (group.is_task_group and not known)
    last = (known or group.blocks)[-1]
    draft.replace({last: join_blocks([last.text, *opening, _lowered(text)])})
    draft.destination = f"the task group “{entry.title}” in {HANDBOOK_NAME}"
    is_listed = any(_pointers(draft, [entry]))
    return "" if is_listed else short_pointer(entry.title, HANDBOOK_NAME, entry.summary)


def remove(draft: Draft, entry: Entry) -> None:
    draft.replace(dict.fromkeys([*_now(draft, entry).blocks, *_pointers(draft, [entry])], ""))


def merge(draft: Draft, entries: Sequence[Entry], merged: NewEntry) -> None:
    """The tasks are numbered on, and the notes that cite them follow."""
    members = [_now(draft, entry) for entry in entries]
    if len({member.folder for member in members} - {""}) > 1:
        raise RefusedError("These task groups apply to different folders, so they stay apart.")
    lasts = (max(map(int, TASK.findall(member.tasks)), default=0) for member in members)
    shifts = [0, *accumulate(lasts)][:-1]
    draft.relinks += (partial(_shifted, by=by) for by in shifts[1:])
    tasks = [_shifted(member.tasks, by) for member, by in zip(members, shifts, strict=True)]
    applies_to = "\napplies_to: ".join(dict.fromkeys(m.applies_to for m in members if m.applies_to))
    sections = _regrouped(merged, shifts)
    title = " ".join(merged.title.split())
    # A task group in the place of a plain section would swallow the sections that follow it.
    first = min(members, key=lambda member: (not member.is_task_group, member.blocks[0].start))
    if first.is_task_group:
        parts = [*tasks, *(f"## {name}\n\n{text}" for name, text in sections.items())]
        text = _rendered(title, merged.summary or title, applies_to or _ANYWHERE, parts)
    else:
        fields = {"scope": merged.summary * (merged.summary != title), "applies_to": applies_to}
        head = "\n".join(f"{name}: {value}" for name, value in fields.items() if value)
        parts = [f"{'#' * (first.blocks[0].depth or 2)} {title}", head, *sections.values()]
        text = "\n\n".join(filter(None, parts))
    edits = {block: "" for member in members for block in member.blocks} | {first.blocks[0]: text}
    if lines := list(_pointers(draft, entries)):
        edits |= dict.fromkeys(lines, "")
        edits[lines[0]] = pointer(title, HANDBOOK_NAME, merged.summary)
    draft.replace(edits)
    draft.destination = (
        f"one {'task group' if first.is_task_group else 'section'} in {HANDBOOK_NAME}"
    )


def _now(draft: Draft, entry: Entry) -> Group:
    draft.text(entry.path)  # Refuses a file that can't be edited.
    file = draft.reading.file(entry.path)
    group = next((g for g in (file.derive(groups) if file else ()) if g.key == entry.key), None)
    if group is None:
        raise StaleError(f"The task group “{entry.title}” is no longer in {entry.path}.")
    return group


def _pointers(draft: Draft, entries: Sequence[Entry]) -> Iterator[Block]:
    wanted = {(label_of(entry.title), HANDBOOK_NAME) for entry in entries}
    for block in draft.blocks(entries[0].path.with_name(SUMMARY_NAME)):
        if block.kind is Kind.BULLET and (split_pointer(block.text) or ())[:2] in wanted:
            yield block


def _rendered(title: str, scope: str, applies_to: str, sections: Sequence[str]) -> str:
    fields = f"scope: {' '.join(scope.split())}\napplies_to: {applies_to}"
    return "\n\n".join(filter(None, [f"# {GROUP_PREFIX}{title}", fields, *sections]))


def _lowered(text: str, without: str = "") -> str:
    """With its headings below a group's sections, so that none of them opens another entry."""
    blocks = parse(text)
    if len(blocks) > 1 and blocks[0].depth and blocks[0].headings[-1] == without:
        text = text[blocks[0].end :]
        blocks = parse(text)
    headings = [block for block in blocks if block.depth]
    shift = max(3 - min((block.depth for block in headings), default=3), 0)
    for block in reversed(headings):
        line = f"{'#' * min(block.depth + shift, 6)} {block.headings[-1]}\n"
        text = text[: block.start] + line + text[block.end :]
    return text.strip("\n")


def _shifted(text: str, by: int) -> str:
    return _NUMBERED.sub(lambda found: f"Task {int(found[1]) + by}", text)


def _regrouped(merged: NewEntry, shifts: Sequence[int]) -> dict[str, str]:
    """A draft has a section for each member. A group has one for each kind of note."""
    blocks, member = parse(merged.content), -1
    has_all_members = sum(block.depth == 2 for block in blocks) == len(shifts)
    sections: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    for block in blocks:
        member += has_all_members and block.depth == 2
        name = next((heading for heading in block.headings if heading in sections), _KNOWLEDGE)
        is_opening = block.kind is Kind.PARAGRAPH and len(block.headings) == 1
        if is_opening and block.text in merged.summary:
            continue  # A member's scope, which the new scope says.
        if not block.depth:
            text = as_bullet(block.text) if block.kind is Kind.PARAGRAPH else block.text
            sections[name].append(_shifted(text, shifts[max(member, 0)]))
        elif block.headings[-1] not in sections and not (has_all_members and block.depth == 2):
            sections[name].append(f"{'#' * max(block.depth, 3)} {block.headings[-1]}")
    return {name: join_blocks(texts) for name, texts in sections.items() if texts}
