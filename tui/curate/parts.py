"""Puts new text in the place of a note, or of one statement of a block or a codex entry."""

import json
import re

from ..model.blocks import Block, Kind, normalise, parse
from ..model.errors import StaleError
from ..model.patterns import lazy
from ..model.snapshot import Entry, NewEntry
from ..model.text.links import is_pointer
from ..model.text.splice import join_blocks, replace_blocks
from ..model.text.statements import sentences
from ..runtimes.base import Memory
from ..runtimes.draft import Draft
from . import moves
from .proposal import Recipe

_SUMMARY = lazy(r"^description[ \t]*:.*(?:\n+[ \t]+\S.*)*", re.MULTILINE)


def revise(part: Block, text: str, record: str = "") -> Recipe:
    """`record` follows the text, and says what it replaced."""

    def recipe(memory: Memory, draft: Draft) -> None:
        holder = draft.snapshot.notes.get(part.id, part)
        if entry := draft.snapshot.entry_of(part):
            _revise_entry(memory, draft, entry, part.text, normalise(text), record)
        elif holder.text == part.text:
            is_prose = parse(text)[-1].kind in (Kind.BULLET, Kind.PARAGRAPH)
            whole = f"{text}{' ' if is_prose else chr(10) * 2}{record}" if record else text
            has_marker = part.kind is Kind.BULLET or draft.form(part.path).takes_markup
            draft.replace({part: moves.in_place_of(part, whole) if has_marker else whole})
        else:
            draft.replace({holder: _swapped(holder, part.text, normalise(text), record)})

    return recipe


def _revise_entry(
    memory: Memory, draft: Draft, entry: Entry, old: str, new: str, record: str
) -> None:
    is_summary, is_file = old == entry.summary, entry.path.suffix != ".json"
    text = draft.text(entry.path) if is_file else entry.content
    holder = next((block for block in parse(text) if _holds(block, old)), None)
    if holder:
        text = replace_blocks(text, {holder: _swapped(holder, old, new, record)})
    elif not is_summary:
        raise StaleError(f"The entry “{entry.title}” has changed.")
    # A summary is paid for on every turn, so its record goes in the body.
    addition = f"{new} {record}" if record and not holder else ""
    if not is_file:
        content = join_blocks(list(filter(None, (text, addition))))
        revised = NewEntry(entry.title, new if is_summary else entry.summary, content)
        memory.merge_entries(draft, [entry], revised)
        return
    if is_summary and new != old:
        field = f"description: {json.dumps(new, ensure_ascii=False)}"
        headers = (block for block in parse(text) if block.kind is Kind.FRONT_MATTER)
        text = replace_blocks(text, {b: _SUMMARY.sub(lambda _: field, b.text) for b in headers})
    draft.write(entry.path, text)
    if addition:
        draft.append(entry.path, addition)
    listed = entry.index_text.split("\n")
    lines = (b for pad in memory.pads for b in draft.blocks(pad) if b.text.split("\n")[0] in listed)
    draft.replace(
        {b: _swapped(b, old, new, "") for b in lines if is_pointer(b) and entry.hook == old}
    )


def _holds(block: Block, part: str) -> bool:
    if not block.is_note or part not in (plain := normalise(block.text)):
        return False
    return plain == part or any(each.text == part for each in sentences(block.text))


def _swapped(holder: Block, old: str, new: str, record: str) -> str:
    wrapped = r"\s+".join(map(re.escape, old.split()))
    found = re.search(rf"(?<![A-Za-z0-9]){wrapped}(?![A-Za-z0-9])", holder.text)
    if found is None:
        raise StaleError(f"The text at line {holder.line} of {holder.path} has changed.")
    before, after = holder.text[: found.start()], holder.text[found.end() :]
    if holder.kind is not Kind.TABLE:
        return before + f"{found[0] if new == old else new} {record}".rstrip() + after
    # Prose can't stand in a row, so it goes below the table.
    if new == old:
        return join_blocks([holder.text, record])
    return join_blocks([before.rstrip() + after, f"{new} {record}".rstrip()])
