"""The detail view: a layer's text, each block with its cost."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from ...curate.state import MemoryState
from ...model.blocks import Block, Kind, parse
from ...model.cut import Cut
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.passages import spoken
from ...model.paths import shown
from ...model.snapshot import Document, Entry, Item
from ...model.text.lines import line_count
from ...model.times import ago
from ...model.visible import excerpt
from .items import States, item_facts
from .outline import Subject, file_label
from .rows import Row, Tone, divider

_EMPTY = {
    Level.CONVERSATION: "No turns have been recorded.",
    Level.PAD: "The pad is empty. Notes appear here as the agent writes them.",
    Level.IDENTITY: "This agent has no identity file.",
    Level.CODEX: "No entries yet. Trimming the pad, or the verdict “topic”, makes them.",
    Level.LIBRARY: "This agent has no skills.",
    Level.NETWORK: "This agent works alone.",
    Level.WORLD: "No searches, pages or links have been found.",
}
_LONGEST_ITEM = 20_000
_PIN = "⚑ "


@dataclass
class Detail:
    title: str
    rows: list[Row] = field(default_factory=list)
    blocks: dict[str, Block] = field(default_factory=dict)
    """The rows that stand for a block of a file, by key."""
    passages: dict[str, str] = field(default_factory=dict)
    """The rows that stand for a part of the conversation, by key."""


def detail_of(
    state: MemoryState,
    states: States,
    level: Level,
    subject: Subject | None,
    by_cost: bool,
    new: Container[str],
    decisions: Decisions | None = None,
) -> Detail:
    layer = state.snapshot[level]
    if isinstance(subject, Entry):
        detail = _entry(state, subject, by_cost)
    elif isinstance(subject, Item):
        detail = _item(state, states, level, subject)
    elif subject is not None:
        detail = _documents(state, level, by_cost, new)
    else:
        detail = Detail(level.title, [Row(_why_empty(state, level))])
    if decisions and decisions.rejected:
        _show_pins(detail, subject, decisions)
    if not layer.is_absent:
        detail.rows += [Row(), Row(f"{level.purpose} {layer.remark}".strip(), Tone.QUIET)]
    return detail


def _show_pins(detail: Detail, subject: Subject | None, decisions: Decisions) -> None:
    if isinstance(subject, Entry) and decisions.is_pinned(subject.block):
        detail.rows.insert(0, Row(f"{_PIN}Pinned: it is never proposed", Tone.ACCENT))
    for number, row in enumerate(detail.rows):
        if row.key in detail.blocks and decisions.is_pinned(detail.blocks[row.key]):
            detail.rows[number] = replace(row, lead=((_PIN, Tone.ACCENT),))


def _item(state: MemoryState, states: States, level: Level, item: Item) -> Detail:
    if level is not Level.CONVERSATION:
        rows = [Row(item.text[:_LONGEST_ITEM]), Row(), *item_facts(state, states, item)]
        return Detail(f"{level.title} · {excerpt(item.label, 30)}", rows)
    blocks = parse(spoken(item))
    title = item.label.partition(":")[0] + (f" · {ago(item.time)}" if item.time else "")
    detail = Detail(title, passages={block.id: block.text for block in blocks})
    for number, block in enumerate(blocks):
        if number and block.line > blocks[number - 1].last_line + 1:
            detail.rows.append(Row())
        detail.rows.append(_block_row(state, block, True, False, block.text[:_LONGEST_ITEM]))
    return detail


def _why_empty(state: MemoryState, level: Level) -> str:
    layer = state.snapshot[level]
    if level is Level.PAD and not layer.documents:
        return f"There is no pad to read at {shown(state.memory.pads[0], state.agent.project)}."
    return layer.remark if level is Level.CODEX and layer.remark else _EMPTY[level]


def _documents(state: MemoryState, level: Level, by_cost: bool, new: Container[str]) -> Detail:
    documents = state.snapshot[level].documents
    placed = [(document, block) for document in documents for block in document.blocks]
    name = file_label(state, documents[0]) if len(documents) == 1 else f"{len(documents)} files"
    detail = Detail(f"{level.title} · {name}", blocks={block.id: block for _, block in placed})
    if by_cost:
        placed.sort(key=lambda pair: -state.tokenizer.count(pair[1].text))
        detail.rows += (
            _block_row(state, b, doc.loads(b), b.id in new) for doc, b in placed if b.is_note
        )
        return detail
    for document in documents:
        if len(documents) > 1:
            detail.rows.append(divider(file_label(state, document), Tone.ACCENT))
        if not state.owns(document.path):
            detail.rows.append(Row(state.label(document.path), Tone.WARNING))
        detail.rows += _cuts_for_others(state, document)
        detail.rows += _with_reasons(document, _in_file_order(state, level, document, new))
    return detail


def _cuts_for_others(state: MemoryState, document: Document) -> Iterator[Row]:
    for name, cut in state.company.cuts(document.path):
        yield Row(f"For {name}, {document.loss_by(cut)}.", Tone.WARNING)


def _with_reasons(document: Document, rows: Iterable[Row]) -> Iterator[Row]:
    """Below each block that the runtime withholds, why it does."""
    for row in rows:
        yield row
        if reason := document.withheld.get(row.key):
            yield Row(f"Not sent: {reason}.", Tone.BAD, lead=(("! ", Tone.BAD),))


def _in_file_order(
    state: MemoryState, level: Level, document: Document, new: Container[str]
) -> Iterator[Row]:
    cut, previous = document.cut, None
    start = _cut_start(state, level, document)
    end = [divider("loaded again below", Tone.GOOD)] if cut and cut.resumes_at else []
    for block in document.blocks:
        if previous and block.line > previous.last_line + 1 and previous.kind is not Kind.HEADING:
            yield Row()
        previous = block
        if cut is None or block.last_line <= cut.last_line or not (start or end):
            yield _block_row(state, block, document.loads(block), block.id in new)
            continue
        lines = enumerate(block.text.split("\n"), block.line)
        for (side, is_dropped), run in groupby(lines, lambda each: _side_of(cut, each[0])):
            if side >= 0:
                yield from start
                start = []
            if side > 0:
                yield from end
                end = []
            numbers, texts = zip(*run, strict=True)
            if numbers[0] == block.line:
                yield _block_row(state, block, not is_dropped, block.id in new, "\n".join(texts))
            else:
                tone = Tone.QUIET if is_dropped else Tone.PLAIN
                yield Row("\n".join(texts), tone, lead=(("  ", Tone.QUIET),))
    yield from start


def _side_of(cut: Cut, line: int) -> tuple[int, bool]:
    """Before, inside or after the cut, as -1, 0 or 1; and whether the line is dropped."""
    is_after = cut.resumes_at is not None and line >= cut.resumes_at
    return -1 if line <= cut.last_line else int(is_after), cut.drops(line)


def _cut_start(state: MemoryState, level: Level, document: Document) -> list[Row]:
    if (cut := document.cut) is None:
        return []
    lines = max(line_count(document.text), 1)
    is_in_a_line = cut.last_line >= (lines if cut.resumes_at is None else cut.resumes_at - 1)
    where = "cut inside this line" if is_in_a_line else "not loaded below"
    lost = state.figure(state.tokenizer.count(state.snapshot[level].cut_from(document)))
    return [
        divider(f"{where}: {cut.reason}", Tone.BAD),
        Row(f"{cut.extent(lines).capitalize()}: {lost} tokens.", Tone.BAD),
    ]


def _entry(state: MemoryState, entry: Entry, by_cost: bool) -> Detail:
    file = state.reading.file(entry.path) if entry.key == str(entry.path) else None
    blocks = list(file.blocks if file else parse(entry.block.text, entry.path))
    if by_cost:
        blocks.sort(key=lambda block: -state.tokenizer.count(block.text))
    detail = Detail(entry.title, blocks={block.id: block for block in blocks} if file else {})
    tone = Tone.QUIET if state.owns(entry.path) else Tone.WARNING
    detail.rows.append(Row(state.label(entry.path), tone))
    if entry.remark:
        detail.rows.append(Row(entry.remark[0].upper() + entry.remark[1:], Tone.WARNING))
    if file and (written := state.snapshot.modified.get(entry.path)):
        detail.rows.append(Row(f"Written {ago(written)}", Tone.QUIET))
    if last_read := state.last_read(entry):
        detail.rows.append(Row(f"Last read: {last_read}", Tone.QUIET))
    if entry.index_text:
        cost = ((f"{state.figure(state.tokenizer.count(entry.index_text)):>6}", Tone.ACCENT),)
        detail.rows += [
            divider("sent on every turn", Tone.ACCENT),
            Row(entry.index_text, tail=cost),
        ]
    detail.rows.append(divider("stored, and read on demand"))
    detail.rows += (_block_row(state, block, True, False) for block in blocks)
    return detail


def _block_row(state: MemoryState, block: Block, loaded: bool, is_new: bool, part: str = "") -> Row:
    tone = (
        Tone.HEADING if block.kind is Kind.HEADING else Tone.PLAIN if block.is_note else Tone.QUIET
    )
    cost = f"{state.figure(state.tokenizer.count(block.text)):>5}"
    return Row(
        part or block.text,
        tone if loaded else Tone.QUIET,
        block.id,
        lead=(("+ " if is_new else "  ", Tone.GOOD),),
        tail=((f" {cost}", Tone.QUIET),),
    )
