"""The detail view: a layer's text, each block with its cost."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from ....model.blocks import Block, Kind, parse
from ....model.cut import Cut
from ....model.layers import Level
from ....model.passages import spoken
from ....model.progress import paced
from ....model.snapshot import Document, Entry, Item
from ....model.text.lines import line_count
from ....model.times import ago
from ....model.visible import excerpt
from ..lazy_rows import Lazy, LazyRows
from ..rows import Row, Tone, divider
from .guidance import about_layer, empty_layer
from .items import States, item_facts
from .outline import Subject, file_label
from .parts import LONGEST_ROW as LONGEST_ROW
from .parts import PIN, Late, Part, Piece, pieces, row_of
from .sight import Sight

if TYPE_CHECKING:
    from ....curate.state import MemoryState

_BLANK = Row()
_LONGEST_ITEM = 20_000


class Detail:
    def __init__(
        self, title: str, parts: Iterable[Part], *, in_file: bool = False, is_by_cost: bool = False
    ) -> None:
        """With `in_file`, its blocks are those of a memory file."""
        self.title, self.parts = title, list(parts)
        self.keys = [part.key for part in self.parts]
        self.in_file, self.is_by_cost = in_file, is_by_cost

    def block_at(self, number: int | None) -> Block | None:
        part = None if number is None else self.parts[number]
        return part.block if isinstance(part, Piece) else None

    def rows(self, sight: Sight) -> LazyRows:
        return Lazy(self.keys, lambda number: row_of(self.parts[number], sight, self.in_file))


def placeholder(level: Level) -> Detail:
    return Detail(level.title, [Row("  Reading a long text…", Tone.QUIET)])


def detail_of(
    state: "MemoryState", states: States, level: Level, subject: Subject | None, by_cost: bool
) -> Detail:
    if subject is None:
        return Detail(level.title, empty_layer(state, level))
    about = about_layer(state, level)
    parts: list[Part]
    if isinstance(subject, Entry):
        file = state.reading.file(subject.path) if subject.key == str(subject.path) else None
        blocks = file.blocks if file else parse(subject.block.text, subject.path)
        body = (x for b in (_by_cost(state, blocks) if by_cost else blocks) for x in pieces(b))
        stored: list[Part] = [divider("stored, and read on demand"), *body]
        sent = _sent_of(subject)
        # A catalog's lines only repeat the start of the text, and would push it out of view.
        both = [*stored, *sent] if "\n" in subject.index_text.strip() else [*sent, *stored]
        parts = [*_about_entry(state, subject, bool(file)), *both, *about]
        return Detail(subject.title, parts, in_file=bool(file), is_by_cost=by_cost)
    if isinstance(subject, Item) and level is Level.CONVERSATION:
        title = subject.label.partition(":")[0] + (
            f" · {ago(subject.time)}" if subject.time else ""
        )
        return Detail(title, [*_turn(subject), *about])
    if isinstance(subject, Item):
        text = Row(subject.text[:_LONGEST_ITEM], lead=(("  ", Tone.PLAIN),), is_verbatim=True)
        parts = [text, _BLANK, *map(_indented, item_facts(state, states, subject)), *about]
        return Detail(f"{level.title} · {excerpt(subject.label, 30)}", parts)
    documents = state.snapshot[level].documents
    name = file_label(state, documents[0]) if len(documents) == 1 else f"{len(documents)} files"
    parts = [*(_costliest_first if by_cost else _files)(state, level), *about]
    return Detail(f"{level.title} · {name}", parts, in_file=True, is_by_cost=by_cost)


def _indented(row: Row) -> Row:
    lead = (("  ", Tone.PLAIN), *row.lead)
    return row if row.is_divider else Row(row.text, row.tone, lead=lead)


def _by_cost(state: "MemoryState", blocks: Iterable[Block]) -> list[Block]:
    costs = [(state.tokenizer.count(block.text), block) for block in paced(blocks)]
    return [block for _, block in sorted(costs, key=lambda pair: -pair[0])]


def _turn(item: Item) -> Iterator[Part]:
    last_line = 0
    for block in parse(spoken(item)):
        if last_line and block.line > last_line + 1:
            yield _BLANK
        last_line = block.last_line
        yield from pieces(block)


def _costliest_first(state: "MemoryState", level: Level) -> Iterator[Part]:
    documents = state.snapshot[level].documents
    loaded = {b.id for document in documents for b in paced(document.blocks) if document.loads(b)}
    for block in paced(_by_cost(state, (b for d in documents for b in d.blocks if b.is_note))):
        yield from pieces(block, block.id in loaded)


def _files(state: "MemoryState", level: Level) -> list[Part]:
    documents, parts = state.snapshot[level].documents, list[Part]()
    for document in documents:
        if len(documents) > 1:
            parts.append(divider(file_label(state, document), Tone.ACCENT))
        if not state.owns(document.path):
            parts.append(Row(state.label(document.path), Tone.WARNING))
        for name, cut in state.company.cuts(document.path):
            parts.append(Row(f"For {name}, {document.loss_by(cut)}.", Tone.WARNING))
        parts += _in_file_order(state, level, document)
    return parts


def _in_file_order(state: "MemoryState", level: Level, document: Document) -> Iterator[Part]:
    cut, heading, next_line = document.cut, Kind.HEADING, None
    start = _cut_start(state, level, document)
    end = [divider("loaded again below", Tone.GOOD)] if cut and cut.resumes_at else []
    is_plain = not (cut or document.withheld)
    for block in paced(document.blocks):
        if next_line and block.line > next_line:
            yield _BLANK
        next_line = None if block.kind is heading else block.last_line + 1
        if is_plain and len(block.text) <= LONGEST_ROW:
            yield Piece(block, document.loaded)
            continue
        if cut is None or block.last_line <= cut.last_line or not (start or end):
            yield from pieces(block, document.loads(block))
        else:
            lines, done = enumerate(block.text.split("\n"), block.line), 0
            for (side, is_dropped), run in groupby(lines, lambda each: _side_of(cut, each[0])):
                if side >= 0:
                    yield from start
                    start = []
                if side > 0:
                    yield from end
                    end = []
                text = "\n".join(text for _, text in run)
                yield from pieces(block, not is_dropped, text or " ", done)
                done += 2 * len(text) + 1
        if reason := document.withheld.get(block.id):
            yield Row(f"Not sent: {reason}.", Tone.BAD, lead=(("! ", Tone.BAD),))
    yield from start


def _side_of(cut: Cut, line: int) -> tuple[int, bool]:
    """Before, inside or after the cut, as -1, 0 or 1; and whether the line is dropped."""
    is_after = cut.resumes_at is not None and line >= cut.resumes_at
    return -1 if line <= cut.last_line else int(is_after), cut.drops(line)


def _cut_start(state: "MemoryState", level: Level, document: Document) -> list[Part]:
    if (cut := document.cut) is None:
        return []
    lines = max(line_count(document.text), 1)
    is_in_a_line = cut.last_line >= (lines if cut.resumes_at is None else cut.resumes_at - 1)
    where = "cut inside this line" if is_in_a_line else "not loaded below"
    extent, dropped = cut.extent(lines).capitalize(), state.snapshot[level].cut_from(document)

    def loss(sight: Sight) -> Row:
        tokens = sight.figure(dropped)
        return Row(f"{extent}: {tokens} tokens." if tokens else f"{extent}.", Tone.BAD)

    return [divider(f"{where}: {cut.reason}", Tone.BAD), Late(loss)]


def _about_entry(state: "MemoryState", entry: Entry, is_a_file: bool) -> Iterator[Part]:
    yield Late(partial(_place, entry))
    if entry.remark:
        yield _indented(Row(entry.remark[0].upper() + entry.remark[1:], Tone.WARNING))
    if is_a_file and (written := state.snapshot.modified.get(entry.path)):
        yield _indented(Row(f"Written {ago(written)}", Tone.QUIET))
    if last_read := state.last_read(entry):
        yield _indented(Row(f"Last read: {last_read}", Tone.QUIET))


def _sent_of(entry: Entry) -> list[Part]:
    sent: list[Part] = [divider("sent on every turn", Tone.ACCENT), Late(partial(_index, entry))]
    return sent if entry.index_text else []


def _place(entry: Entry, sight: Sight) -> Row:
    state, decisions = sight.state, sight.decisions
    place = state.label(entry.path)
    if decisions and decisions.rejected and decisions.is_pinned(entry.block):
        return Row(
            f"Pinned: it is never proposed\n{place}", Tone.ACCENT, lead=((PIN, Tone.ACCENT),)
        )
    return _indented(Row(place, Tone.QUIET if state.owns(entry.path) else Tone.WARNING))


def _index(entry: Entry, sight: Sight) -> Row:
    cost = ((f" {sight.figure(entry.index_text):>5}", Tone.ACCENT),)
    text = entry.index_text.replace(f"{sight.state.agent.project}{os.sep}", f"...{os.sep}")
    return Row(text, lead=(("  ", Tone.PLAIN),), tail=cost, is_verbatim=True)
