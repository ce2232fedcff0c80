"""Which text a model is given to condense, and the file with its answer in that place."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from textwrap import indent

from ...model.blocks import BULLET, Block, Kind, parse, section_of, without_marker
from ...model.errors import RefusedError, StaleError, UsageError
from ...model.history.decisions import Decisions
from ...model.quick import dataclass
from ...model.text.links import is_pointer
from ...model.text.removals import json_of, list_in
from ...model.text.splice import as_bullet, join_blocks
from ...runtimes.draft import Draft
from ..editing import passage_of
from ..moves import entry_now
from ..records import with_records
from ..state import MemoryState

#: Each is one call of the model.
MOST_STRETCHES = 12


@dataclass(frozen=True)
class Stretch:
    """Notes under one heading, or the content of an entry that has no file of its own."""

    blocks: tuple[Block, ...]
    text: str
    is_apart: bool = False
    """The file's own delimiters lie between its notes, which the model is shown as a list."""

    @property
    def path(self) -> Path:
        return self.blocks[0].path

    @cached_property
    def heading(self) -> str:
        return " › ".join(self.blocks[0].headings[-2:])

    def shaped(self, text: str) -> str:
        """A list stays a list, though the model wrote prose."""
        is_list = all(block.kind is Kind.BULLET for block in self.blocks)
        if not is_list or BULLET.match(text):
            return text
        own = parse(text)
        return join_blocks([as_bullet(b.text) if b.kind is Kind.PARAGRAPH else b.text for b in own])


def stretches(state: MemoryState, decisions: Decisions, chosen: Sequence[Block]) -> list[Stretch]:
    """A heading stands for its section. What is pinned, or leads to another file, stays out."""
    first = chosen[0]
    passage_of(state, first.path)  # Refuses a file that is not ours to change.
    if decisions.is_pinned(first) and len(chosen) == 1:
        raise UsageError("This is pinned, so it is never proposed.", "Unpin it first.")
    if first.kind is Kind.ENTRY and first.path.suffix == ".json":
        return [Stretch((first,), entry_now(state.draft(), first).content)]
    notes = [n for n in _notes(state, chosen) if not decisions.is_pinned(n) and not is_pointer(n)]
    runs = [tuple(run) for _, run in groupby(notes, lambda note: note.headings)]
    if not runs:
        raise UsageError(
            "There is nothing here to condense.",
            "Pinned blocks, index lines, imports and quoted files are left as they are.",
        )
    if len(runs) > MOST_STRETCHES:
        raise UsageError(
            f"That is {len(runs)} sections, and a draft can have {MOST_STRETCHES}.", "Choose less."
        )
    return [_stretch(state, run) for run in runs]


def _stretch(state: MemoryState, run: tuple[Block, ...]) -> Stretch:
    draft, path = state.draft(), run[0].path
    between = (block for block in draft.blocks(path) if run[0].start < block.start < run[-1].start)
    is_apart = not draft.form(path).takes_markup and any(b.kind is Kind.DIVIDER for b in between)
    texts = ["- " + indent(b.text, "  ").lstrip() if is_apart else b.text for b in run]
    return Stretch(run, join_blocks(texts), is_apart)


def _as_written(draft: Draft, stretch: Stretch, text: str) -> str:
    """Where a file takes no bullets of ours, each item of the model's list is a note."""
    form, first, blocks = draft.form(stretch.path), stretch.blocks[0], parse(text)
    is_lone = len(blocks) == 1 and not BULLET.match(first.text)
    if form.takes_markup or not (stretch.is_apart or is_lone):
        return draft.styled(stretch.path, text, first)
    items = (without_marker(block.text).replace("\n  ", "\n") for block in blocks)
    return form.join(list(items))


def condensed(state: MemoryState, texts: Mapping[Stretch, str]) -> bytes:
    """The file as it is now, with these in place. Raises StaleError if one has changed."""
    draft, first = state.draft(), next(iter(texts))
    path = first.path
    if first.blocks[0].kind is Kind.ENTRY:
        key, old = entry_now(draft, first.blocks[0]).key, state.snapshot.files[path]
        records = [
            each | {"content": texts[first]}
            if isinstance(each, dict) and str(each.get("id")) == key
            else each
            for each in list_in(json_of(old)) or ()
        ]
        return state.memory.merge(path, old, with_records(old, records), old).data
    replacements: dict[Block, str] = {}
    for stretch, text in texts.items():
        if not _is_closed(text):
            raise RefusedError("The draft can't be used: it leaves a fence or a comment open.")
        replacements |= dict.fromkeys(stretch.blocks, "")
        replacements[stretch.blocks[0]] = _as_written(draft, stretch, text)
    try:
        draft.replace(replacements)
    except StaleError:
        raise StaleError("The text changed while the model worked on it.", "Ask again.") from None
    return draft.text(path).encode()


def _notes(state: MemoryState, chosen: Sequence[Block]) -> list[Block]:
    first, snapshot = chosen[0], state.snapshot
    document = snapshot.document_of(first)
    if not any(note.path == first.path for note in snapshot.notes.values()):
        return []
    blocks = document.blocks if document else state.draft().blocks(first.path)
    ids = {block.id for block in (blocks if first.kind is Kind.ENTRY else chosen)}
    if first.kind is Kind.HEADING and len(chosen) == 1:
        below = (block for block in blocks if block.start > first.start)
        ids.update(block.id for block in section_of(first, below))
    ids -= document.anchored if document else set()
    return [block for block in blocks if block.id in ids and block.is_note]


def _is_closed(text: str) -> bool:
    """An open one would swallow the rest of the file."""
    is_fence_closed = parse(f"{text}\n\n# next")[-1].text == "# next"
    return is_fence_closed and text.rfind("<!--") <= text.rfind("-->")
