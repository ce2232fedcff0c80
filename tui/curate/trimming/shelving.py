"""Putting the notes of a trim in the session log or the vault, each on its own day's shelf."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from pathlib import Path

from ...model.blocks import Block
from ...model.protocol import Part
from ...model.snapshot import Role
from ...runtimes.base import Memory, Shelf
from ...runtimes.draft import Draft
from ..days import day_of
from ..moves import shelf_pointer
from .sentences import Note


def shelve_notes(
    memory: Memory,
    draft: Draft,
    notes: Sequence[Note],
    role: Role,
    naming: tuple[str, str],
    content_of: Callable[[Container[Block]], str],
) -> str:
    """Returns the pointer to leave, or "". `naming` is the shelf's title and its pointer's hook."""
    (title, hook), source = naming, notes[0].block.path
    groups = _by_shelf(memory, draft, notes, role)
    for shelf, own in groups.items():
        content = content_of({note.block for note in own})
        if not draft.blocks(shelf.path):
            content = f"# {shelf.title or title}\n\n{content}"
        elif not own[0].block.headings:
            content = f"## {title}\n\n{content}"
        draft.append(shelf.path, content)
    *earlier, shelf = sorted(groups, key=lambda each: each.path)
    draft.destination = shelf.told
    if earlier:
        draft.destination = f"{len(groups)} files from {earlier[0].link} to {shelf.told}"
    return _pointer(draft, shelf, source, shelf_pointer(draft, shelf, title, hook))


def _by_shelf(
    memory: Memory, draft: Draft, notes: Sequence[Note], role: Role
) -> dict[Shelf, list[Note]]:
    """A list or a fence goes with the line that introduces it."""
    shelves: dict[object, Shelf] = {}
    groups: dict[Shelf, list[Note]] = defaultdict(list)
    for note in notes:
        parent = note.lines[0].parent
        if (day := day_of(parent.block if parent else note.block, draft.today)) is None:
            day = day_of(note.block, draft.today)
        if day not in shelves:
            shelves[day] = memory.shelf_for(draft, role, note.block.path, day)
        groups[shelves[day]].append(note)
    return groups


def _pointer(draft: Draft, shelf: Shelf, source: Path, line: str) -> str:
    if not line or shelf.index == source:
        return line
    if not draft.add_under(shelf.index, Part.INDEX, line):
        draft.append(shelf.index, line)
    return ""
