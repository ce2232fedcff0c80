"""The recipes that store a parcel upward. Each writes it whole, then takes it from its place."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ...model.blocks import Block, Kind, parse
from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.protocol import frame_of
from ...model.snapshot import Entry, NewEntry, Role, Snapshot
from ...model.text.links import pointer
from ...model.text.splice import join_blocks
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from .parcel import Parcel, body_below, under_heading

_READERS = {"project": "everyone in the project", "user": "all your projects"}


def to_identity(parcel: Parcel, path: Path, memory: Memory, draft: Draft) -> None:
    if not draft.form(path).takes_markup:
        draft.append(path, f"{parcel.heading}:\n{parcel.text}" if parcel.heading else parcel.text)
    elif parcel.heading:
        _add_section(draft, path, parcel)
    else:
        moves.add_rule(draft, path, parcel.text + _link_note(draft, parcel, path))
    _take(parcel, "", path, memory, draft)
    after = memory.read(draft.reading)
    document = next((d for d in after[Level.IDENTITY].documents if d.path == path), None)
    if document is None or not document.loaded:
        raise RefusedError(f"The agent would not load {path}.")
    gained = document.readers - draft.snapshot.readers_of(parcel.notes[0])
    wider = "".join(f", where it reaches {_READERS[r]}" for r in gained if r in _READERS)
    draft.destination = f"the identity, {after.agent.label(path)}{wider}"


def to_entry(parcel: Parcel, entry: Entry, memory: Memory, draft: Draft) -> None:
    last = [block.headings[-1] for block in parse(entry.content) if block.depth][-1:]
    is_under_it = parcel.heading in (last or [entry.title])
    text = body_below(parcel, 2) if is_under_it else under_heading(parcel, 2)
    text += _link_note(draft, parcel, entry.path)
    line = memory.extend_entry(draft, entry, text, _loaded_source(parcel, memory))
    _take(parcel, line, entry.path, memory, draft)


def to_new_entry(parcel: Parcel, card: NewEntry, memory: Memory, draft: Draft) -> None:
    new = replace(card, content=under_heading(parcel, 1))
    _take(parcel, memory.add_entry(draft, new, _loaded_source(parcel, memory)), None, memory, draft)


def to_vault(parcel: Parcel, memory: Memory, draft: Draft) -> None:
    shelf = memory.shelf(Role.VAULT, _loaded_source(parcel, memory))
    text = body_below(parcel, 2) + _link_note(draft, parcel, shelf.path)
    line = moves.put_on_shelf(draft, shelf, Role.VAULT, parcel.heading, text)
    is_in_place = shelf.index == parcel.path and not moves.has_open_index(draft, shelf.index)
    _take(parcel, line * is_in_place, shelf.path, memory, draft)
    if line and not is_in_place:
        moves.add_to_index(draft, shelf.index, line)
    draft.destination = f"the vault, {shelf.link}"


def to_skill(
    parcel: Parcel,
    card: NewEntry,
    memory: Memory,
    draft: Draft,
    left: Mapping[Block, str] | None = None,
) -> None:
    """The catalog points to it. A shared file keeps a pointer too, for readers that have none.

    `left` is what stays loaded of some of its blocks.
    """
    skill = replace(card, content=under_heading(parcel, 1))
    path = memory.add_skill(draft, skill, parcel.path)
    if note := _link_note(draft, parcel, path):
        draft.append(path, note.strip())
    readers = draft.snapshot.readers_of(parcel.notes[0])
    is_shared = "project" in readers or (bool(readers) and not memory.lacks(Role.TOPIC))
    line = pointer(parcel.heading or card.title, memory.link_to(path, parcel.path))
    if left:
        draft.replace({note: left.get(note, "") for note in parcel.notes})
    else:
        _take(parcel, line * is_shared, path, memory, draft)
    after = memory.read(draft.reading)
    library = after[Level.LIBRARY]
    listed = next((entry for entry in library.entries if entry.path == path), None)
    if listed is None or not listed.index_text:
        cause = listed.remark if listed else library.remark or "it does not look there"
        raise RefusedError(f"The runtime would not list a skill at {path}: {cause}.")
    draft.destination += f" ({listed.remark})" * bool(listed.remark)
    if (more := overhead(after) - overhead(draft.snapshot)) > 0:
        draft.destination += (
            f". With a first skill, the runtime also adds ≈{more:,} tokens of its own instructions "
            "to every turn, which the saving leaves out"
        )


def overhead(snapshot: Snapshot) -> int:
    """The tokens of the runtime's own text that are known only as a figure."""
    return sum(fixed.guessed_tokens for fixed in snapshot.telemetry.fixed)


def _add_section(draft: Draft, path: Path, parcel: Parcel) -> None:
    """At the end of the section of that name, or else in a new one."""
    blocks = draft.blocks(path)
    own = [b for b in blocks if b.headings[-1:] == (parcel.heading,) and b.kind is not Kind.DIVIDER]
    note = _link_note(draft, parcel, path)
    if own:
        depth = next(block.depth for block in own if block.depth)
        text = draft.styled(path, body_below(parcel, depth), own[-1], 1) + note
        draft.replace({own[-1]: join_blocks([own[-1].text, text])})
    else:
        is_flat = sum(block.depth == 1 for block in blocks) > 1
        draft.append(path, under_heading(parcel, 1 if is_flat else 2) + note)


def _take(parcel: Parcel, line: str, heir: Path | None, memory: Memory, draft: Draft) -> None:
    """`line` points to where it went, and must be loaded."""
    blocks = draft.blocks(parcel.path)
    frame = frame_of(blocks) if parcel.entry is None else frozenset()
    gone = {block: "" for block in parcel.leaving(blocks) if block.id not in frame}
    if parcel.entry is None:
        if line and not moves.takes_pointers(draft, parcel.path):
            gone.pop(parcel.blocks[0], None)
        moves.leave_pointer(draft, parcel.notes[0], line, gone)
        return
    if parcel.is_whole_entry:
        memory.remove_entry(draft, moves.entry_now(draft, parcel.entry.block), heir)
    else:
        draft.replace(gone)
    if line:
        moves.add_to_index(draft, memory.pads[0], line)


def _loaded_source(parcel: Parcel, memory: Memory) -> Path:
    return memory.pads[0] if parcel.entry else parcel.path


def _link_note(draft: Draft, parcel: Parcel, to: Path) -> str:
    return draft.link_note(parcel.text, parcel.path, to.parent)
