"""When a block came into its file, and what it replaced."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ...model.blocks import Block, Kind, normalise
from ...model.change import Change, Edit
from ...model.forms import MARKDOWN, Form
from ...model.history.operation import Author, Operation
from ...model.snapshot import Agent, Entry
from ...model.text.diff import hunks
from ...model.text.encodings import readable
from ...model.text.removals import records_of, removals

_MOST_STEPS = 12
_ALIKE = 60
_MARGIN = 200

#: The operations on a file that came before a given one, newest first, each with its edit to it.
Edits = Callable[[Path, int], Iterable[tuple[Operation, Edit]]]


@dataclass(frozen=True)
class Origin:
    """How one version of a text came to be."""

    path: Path
    text: str
    operation: Operation | None
    """None if it is older than the history."""
    replaced: tuple[str, ...] = ()
    moved_from: Path | None = None

    def told(self, agent: Agent) -> str:
        if self.operation is None:
            return "It is already there when the history begins."
        is_ours = self.operation.description.author is Author.SEVENFOLD
        who = f"your {self.operation.description.action}" if is_ours else "an outside edit"
        when = f"{datetime.fromtimestamp(self.operation.time):%Y-%m-%d %H:%M}"
        how = ", in place of:" if self.replaced else "."
        if self.moved_from:
            how = f", from {agent.label(self.moved_from)}."
        return f"It came on {when} with {who}, operation {self.operation.id}{how}"


def origins(
    block: Block,
    entry: Entry | None,
    edits: Edits,
    change_of: Callable[[int], Change],
    form: Form = MARKDOWN,
) -> list[Origin]:
    """Newest first: the block, then what it was before, for as long as that can be followed."""
    if entry is not None:
        return list(_entry_origins(entry, edits))
    found: list[Origin] = []
    path, text, before = block.path, block.text, 0
    while len(found) < _MOST_STEPS:
        came = next(((op, e) for op, e in edits(path, before) if _brings(e, text, form)), None)
        if came is None:
            return [*found, Origin(path, text, None)]
        operation, edit = came
        others = (e for e in change_of(operation.id).edits if e.path != path)
        source = next((e.path for e in others if _brings(e.reversed(), text, form)), None)
        replaced = () if source else _replaced(edit, normalise(text), form)
        found.append(Origin(path, text, operation, replaced, source))
        if not source and len(replaced) != 1:
            break
        path, text, before = source or path, text if source else replaced[0], operation.id
    return found


def _entry_origins(entry: Entry, edits: Edits) -> Iterator[Origin]:
    steps = 0
    for operation, edit in edits(entry.path, 0):
        old, new = (_record_of(entry, side) for side in (edit.before, edit.after))
        if old == new or new is None:
            continue
        replaced = tuple(removal.text for removal in removals(edit))
        yield Origin(entry.path, entry.title, operation, replaced)
        if old is None or (steps := steps + 1) == _MOST_STEPS:
            return
    yield Origin(entry.path, entry.title, None)


def _record_of(entry: Entry, data: bytes | None) -> object:
    """An entry's own part of its file."""
    if (records := records_of(entry.path, data)) is None:
        return data
    ids = ((key, item.get("id")) for key, item in records.items() if isinstance(item, dict))
    return next((key for key, number in ids if str(number) == entry.key), None)


def _brings(edit: Edit, text: str, form: Form) -> bool:
    # Parsing each version of a large file is slow, and most edits leave the block's surroundings.
    if (near := _surroundings(edit.after, text)) and near == _surroundings(edit.before, text):
        return False
    plain = normalise(text)
    return _holds(edit.after, plain, form) and not _holds(edit.before, plain, form)


def _surroundings(data: bytes | None, text: str) -> bytes:
    """Empty unless the text's first line is there exactly once."""
    first, whole = text.partition("\n")[0].encode(errors="replace"), text.encode(errors="replace")
    if data is None or data.count(first) != 1:
        return b""
    start = data.index(first)
    return data[max(start - _MARGIN, 0) : start + len(whole) + _MARGIN]


def _holds(data: bytes | None, plain: str, form: Form) -> bool:
    return any(normalise(block.text) == plain for block in form.parse(readable(data or b"")))


def _replaced(edit: Edit, plain: str, form: Form) -> tuple[str, ...]:
    """The block that is plainly its earlier wording, or else those that stood in its place."""
    from rapidfuzz import fuzz

    old, new = (
        [block for block in form.parse(readable(side or b"")) if block.kind is not Kind.DIVIDER]
        for side in (edit.before, edit.after)
    )
    texts = [normalise(block.text) for block in new]
    position, staying = texts.index(plain) if plain in texts else -1, set(texts)
    gone = [block.text for block in old if normalise(block.text) not in staying]
    likeness = {text: fuzz.ratio(normalise(text), plain) for text in gone}
    if gone and likeness[closest := max(gone, key=likeness.__getitem__)] >= _ALIKE:
        return (closest,)
    for hunk in hunks([normalise(block.text) for block in old], texts):
        if hunk.new_start <= position < hunk.new_stop:
            return tuple(
                block.text for block in old[hunk.start : hunk.stop] if block.text in likeness
            )
    return ()
