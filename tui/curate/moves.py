"""The recipes that proposals are made of. Each works for a block of a file or a codex entry."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from ..language.headings import is_rules_heading
from ..model.blocks import Block, Kind, parse, without_marker
from ..model.errors import RefusedError, StaleError
from ..model.layers import Level
from ..model.paths import slug
from ..model.protocol import Part
from ..model.snapshot import Entry, NewEntry, Role
from ..model.text.links import is_pointer, pointer
from ..model.text.splice import as_bullet, join_blocks
from ..runtimes.base import Memory, Shelf
from ..runtimes.draft import Draft
from .days import day_of
from .proposal import Recipe

_SHELF_POINTERS = {
    Role.SESSION_LOG: ("Session log", "what happened in past sessions"),
    Role.VAULT: ("Vault", "set aside, but worth a search"),
}


def keep(memory: Memory, draft: Draft) -> None:
    """The text is where it belongs."""


def remove(note: Block) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        if note.kind is Kind.ENTRY:
            memory.remove_entry(draft, entry_now(draft, note))
        else:
            draft.replace({note: ""})

    return recipe


def succeed(gone: Block, kept: Block) -> Recipe:
    """Note that one block stands for another from now on."""
    return lambda _, draft: draft.lineage.successors.update({gone.text: kept.text})


def rewrite(replacements: Mapping[Block, str]) -> Recipe:
    return lambda _, draft: draft.replace(replacements)


def file_away(new: NewEntry, left_behind: Mapping[Block, str], pointer_at: Block) -> Recipe:
    """Move text to a new entry. The pointer follows what is left of `pointer_at`."""

    def recipe(memory: Memory, draft: Draft) -> None:
        line = memory.add_entry(draft, new, pointer_at.path)
        styled = {
            block: left if left in ("", block.text) else draft.styled(block.path, left, block)
            for block, left in left_behind.items()
        }
        if takes_pointers(draft, pointer_at.path):
            draft.replace(styled)
            add_to_index(draft, pointer_at.path, line)
            return
        left = styled.get(pointer_at, pointer_at.text)
        line = draft.styled(pointer_at.path, line, pointer_at, len(parse(left)))
        draft.replace({**styled, pointer_at: join_blocks([left, line]) if left else line})

    return recipe


def file_note(note: Block, subject: str) -> Recipe:
    """Start an entry on a subject, or join the one that an earlier note has started."""

    def recipe(memory: Memory, draft: Draft) -> None:
        entries = draft.snapshot[Level.CODEX].entries
        entry = next((e for e in entries if e.curated and slug(e.title) == slug(subject)), None)
        if entry and memory.shares_readers_with_codex(note.path) and not memory.refusal(entry.path):
            file_under(note, entry)(memory, draft)
        else:
            file_away(NewEntry(subject, "", note.text), {note: ""}, note)(memory, draft)

    return recipe


def file_under(note: Block, entry: Entry) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        leave_pointer(draft, note, memory.extend_entry(draft, entry, note.text, note.path))

    return recipe


def shelve(note: Block, role: Role) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        shelf = memory.shelf_for(draft, role, note.path, day_of(note, draft.today))
        line = put_on_shelf(draft, shelf, role, " › ".join(note.headings[-2:]), note.text)
        is_beside = note.path == shelf.index and draft.snapshot.document_of(note)
        if is_beside and not has_open_index(draft, note.path):
            draft.replace({note: draft.styled(note.path, line, note)})
        else:
            remove(note)(memory, draft)
            if line:
                add_to_index(draft, shelf.index, line)
        draft.destination = shelf.told

    return recipe


def put_on_shelf(draft: Draft, shelf: Shelf, role: Role, heading: str, text: str) -> str:
    """Returns the pointer that the shelf still needs, or ""."""
    title, hook = _SHELF_POINTERS[role]
    if not draft.blocks(shelf.path):
        draft.append(shelf.path, f"# {shelf.title or title}")
    if heading and draft.blocks(shelf.path)[-1].headings[-1:] != (heading,):
        draft.append(shelf.path, f"## {heading}")
    draft.append(shelf.path, text)
    return shelf_pointer(draft, shelf, title, hook)


def shelf_pointer(draft: Draft, shelf: Shelf, title: str, hook: str) -> str:
    if shelf.pointer is not None:
        return shelf.pointer
    line = pointer(title, shelf.link, hook) + shelf.aside
    return "" if shelf.link in draft.text(shelf.index) else line


def takes_pointers(draft: Draft, path: Path) -> bool:
    """Under the protocol every pointer goes in the index, unless that lies past the cut."""
    if (outline := draft.outline(path)) is None:
        return False
    end = outline.end_of(Part.INDEX)
    cuts = (doc.cut for _, doc in draft.snapshot.documents() if doc.path == path)
    return not any(cut and end and end.last_line >= cut.last_line for cut in cuts)


def leave_pointer(draft: Draft, note: Block, line: str, gone: Iterable[Block] = ()) -> None:
    """Remove a note, and the blocks `gone` with it. `line`, if any, says where they went."""
    is_indexed = bool(line) and takes_pointers(draft, note.path)
    left = "" if is_indexed else draft.styled(note.path, line, note)
    draft.replace({**dict.fromkeys(gone, ""), note: left})
    if is_indexed:
        add_to_index(draft, note.path, line)


def has_open_index(draft: Draft, path: Path) -> bool:
    """Where there is a cut, any line added higher up would push another past it."""
    if takes_pointers(draft, path):
        return True
    is_cut = any(doc.cut for _, doc in draft.snapshot.documents() if doc.path == path)
    return not is_cut and _index_end(draft, path) is not None


def add_to_index(draft: Draft, path: Path, line: str) -> None:
    last, outline = _index_end(draft, path), draft.outline(path)
    if last and not (outline and Part.INDEX in outline.headings):
        draft.insert(path, last.end, draft.styled(path, line, last, 1))
    elif not draft.add_under(path, Part.INDEX, line):
        draft.append(path, line)


def promote(note: Block, home: Path) -> Recipe:
    """Put a note among the rules of `home`. An entry stays, and its gist is copied there."""

    def recipe(memory: Memory, draft: Draft) -> None:
        if note.kind is Kind.ENTRY:
            entry = entry_now(draft, note)
            text = as_bullet(entry.summary or entry.content.partition("\n\n")[0])
        else:
            is_prose = note.kind in (Kind.PARAGRAPH, Kind.PASSAGE) and draft.form(home).takes_markup
            text = as_bullet(note.text) if is_prose else note.text
            draft.replace({note: ""})
        add_rule(draft, home, text)

    return recipe


def transfer(note: Block, home: Path) -> Recipe:
    """Promote a note to a file that may not exist yet, if the runtime would then load it."""

    def recipe(memory: Memory, draft: Draft) -> None:
        promote(note, home)(memory, draft)
        documents = memory.read(draft.reading).documents()
        if not any(document.path == home and document.loaded for _, document in documents):
            raise RefusedError(f"The agent would not load {home}.")

    return recipe


def merge(entries: Sequence[Entry], merged: NewEntry) -> Recipe:
    def recipe(memory: Memory, draft: Draft) -> None:
        memory.merge_entries(draft, [entry_now(draft, entry.block) for entry in entries], merged)

    return recipe


def in_place_of(block: Block, text: str) -> str:
    """`text` with the bullet, or the lack of one, that `block` has."""
    return block.text.removesuffix(without_marker(block.text)) + without_marker(text)


def entry_now(draft: Draft, block: Block) -> Entry:
    if (entry := draft.snapshot.entry_of(block)) is None:
        raise StaleError(f"The entry “{block.headings[-1]}” has changed.")
    return entry


def add_rule(draft: Draft, path: Path, text: str) -> None:
    if not draft.form(path).takes_markup:
        draft.append(path, text)
        return
    blocks = draft.blocks(path)
    headings = [block for block in blocks if block.kind is Kind.HEADING]
    own = (h for h in headings if h.headings[-1].lower() == draft.form(path).rules_title != "")
    rules = next(own, None) or next((h for h in headings if is_rules_heading(h.headings[-1])), None)
    if (outline := draft.outline(path)) and (Part.INVARIANTS in outline.headings or not rules):
        draft.add_under(path, Part.INVARIANTS, text)
        return
    if rules:
        last = rules
        for block in blocks[blocks.index(rules) + 1 :]:
            if block.kind is Kind.HEADING:
                break
            last = block if block.is_note else last
        draft.replace({last: join_blocks([last.text, draft.styled(path, text, last, 1)])})
        return
    text = draft.styled(path, text)
    # New rules go near the top, where no cut reaches, and above no text that isn't a rule.
    has_title = sum(heading.depth == 1 for heading in headings) == 1 and headings[0].depth == 1
    if sections := headings[has_title:]:
        draft.insert(path, sections[0].start, f"{'#' * sections[0].depth} Rules\n\n{text}\n")
    elif first := next((block for block in blocks if block.is_note), None):
        draft.replace({first: join_blocks([text, first.text])})
    else:
        draft.append(path, text)


def _index_end(draft: Draft, path: Path) -> Block | None:
    """The last line of a file's index, if it has pointers in a row."""
    pairs = pairwise(draft.blocks(path))
    return next((b for a, b in reversed(list(pairs)) if is_pointer(a) and is_pointer(b)), None)
