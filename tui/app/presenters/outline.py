"""What a pane lists: a file's sections, a codex's entries, or a layer's items."""

import time
from collections.abc import Container
from dataclasses import dataclass

from ...curate.state import MemoryState
from ...model.blocks import Block, Kind, normalise
from ...model.layers import Level
from ...model.meters import rounded
from ...model.snapshot import Document, Entry, Item
from ...model.text.lines import line_count
from ...model.times import short_age
from ...model.visible import excerpt
from .items import States, branches, item_row
from .rows import Row, Span, Tone, bar

Subject = Block | Entry | Item


@dataclass(frozen=True)
class Line:
    key: str
    subject: Subject
    label: str
    tokens: int
    tone: Tone = Tone.PLAIN


def outline(state: MemoryState, level: Level, by_cost: bool) -> list[Line]:
    layer, count = state.snapshot[level], state.tokenizer.count
    lines = [line for document in layer.documents for line in _sections(state, level, document)]
    for entry in layer.entries:
        tone = Tone.WARNING if entry.is_hidden else Tone.PLAIN if entry.index_text else Tone.QUIET
        lines.append(Line(entry.key, entry, entry.title, count(entry.block.text), tone))
    lines += (Line(item.key, item, item.label, count(item.text)) for item in layer.items)
    is_sorted = by_cost and level is not Level.NETWORK  # A tree keeps its shape.
    return sorted(lines, key=lambda line: -line.tokens) if is_sorted else lines


def outline_rows(
    state: MemoryState, states: States, lines: list[Line], marked: Container[str]
) -> list[Row]:
    most = max((line.tokens for line in lines), default=0) or 1
    stems = branches([line.subject for line in lines if isinstance(line.subject, Item)])
    rows = []
    for line in lines:
        if isinstance(line.subject, Item):
            rows.append(item_row(state, states, line.subject, stems.get(line.key, "")))
            continue
        lead: tuple[Span, ...] = (("● ", Tone.ACCENT),) if line.key in marked else ()
        if isinstance(line.subject, Entry):
            lead += (("! ", Tone.WARNING),) * line.subject.is_hidden
            tail = _entry_figures(state, line.subject, line.tokens)
        else:
            cost = f"{state.figure(line.tokens):>7} ", Tone.QUIET
            tail = (cost, *bar(line.tokens / most, 4, Tone.ACCENT))
        rows.append(Row(line.label.replace("\n", " "), line.tone, line.key, lead, tail, wrap=False))
    return rows


def entries_header(state: MemoryState, level: Level) -> list[Row]:
    if not state.snapshot[level].entries:
        return []
    header = "index stored" + " read" * (state.snapshot.telemetry.reads is not None)
    return [Row(tail=((f"{header}  ", Tone.QUIET),), wrap=False)]


def drawn_from(state: MemoryState, states: States, level: Level) -> tuple[object, ...]:
    """All that a layer's outline and detail depend on. Ages move on once a minute."""
    others = (
        [(s.meters, s.snapshot.alive) for s in states.values()] if level is Level.NETWORK else []
    )
    snapshot, cuts = state.snapshot, state.cuts_for_others(level)
    reads, minute = snapshot.telemetry.reads, time.time() // 60
    return snapshot[level], reads, state.tokenizer, others, cuts, minute


def file_label(state: MemoryState, document: Document) -> str:
    name = (state.label if state.owns(document.path) else state.agent.label)(document.path)
    return f"{name} ({document.remark})" if document.remark else name


def _short_label(state: MemoryState, level: Level, document: Document) -> str:
    """The file's name alone, unless another of the layer would read the same."""
    name, remark = document.path.name, document.remark
    alike = sum((d.path.name, d.remark) == (name, remark) for d in state.snapshot[level].documents)
    return file_label(state, document) if alike > 1 else name + f" ({remark})" * bool(remark)


def _entry_figures(state: MemoryState, entry: Entry, stored: int) -> tuple[Span, ...]:
    exact, reads = state.tokenizer.exact, state.snapshot.telemetry.reads
    index = rounded(state.tokenizer.count(entry.index_text), exact)
    figures = (f" {index:>4}", Tone.ACCENT), (f" {rounded(stored, exact):>6}", Tone.QUIET)
    if reads is None:
        return figures
    return *figures, (
        f" {short_age(reads[entry.key]) if entry.key in reads else '–':>4}",
        Tone.QUIET,
    )


def _sections(state: MemoryState, level: Level, document: Document) -> list[Line]:
    """A line for each heading; for each block, if there are none; for the file, among several."""
    blocks, count = document.blocks, state.tokenizer.count
    has_siblings = len(state.snapshot[level].documents) > 1
    starts = [block for block in blocks if block.kind is Kind.HEADING]
    if blocks and has_siblings and not (starts and document.curated):
        is_partial = document.cut or document.withheld
        tone = Tone.WARNING if is_partial else Tone.PLAIN if document.loaded else Tone.QUIET
        label = _short_label(state, level, document)
        return [Line(blocks[0].id, blocks[0], label, count(document.text), tone)]
    if len(starts) < 2:
        starts = [block for block in blocks if block.kind is not Kind.DIVIDER]
    elif (first := next((b for b in blocks if b.is_note), starts[0])).start < starts[0].start:
        starts.insert(0, first)
    lines = []
    for number, block in enumerate(starts):
        # A section's cost includes its subsections. A file's title is no section.
        depth = block.depth if len(block.headings) > 1 or number else 0
        after = (starts[n] for n in range(number + 1, len(starts)))
        end = next((later.start for later in after if not 0 < depth < later.depth), None)
        text = document.text[block.start : end]
        if block.kind is Kind.HEADING:
            label = " " * max(len(block.headings) - 2, 0) + block.headings[-1]
        else:
            label = excerpt(normalise(block.text))
        lines.append(Line(block.id, block, label, count(text), _tone(document, block, text)))
    return lines


def _tone(document: Document, start: Block, text: str) -> Tone:
    """A dropped middle can lie wholly inside one section, which would else look whole."""
    if not document.loads(start):
        return Tone.BAD if document.cut or start.id in document.withheld else Tone.QUIET
    is_partial = document.cut and 0 < document.cut.last_line + 1 - start.line < line_count(text)
    return Tone.WARNING if is_partial else Tone.PLAIN
