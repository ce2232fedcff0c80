"""What a pane lists: a file's sections, a codex's entries, or a layer's items."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from ....model.blocks import Block, Kind, normalise
from ....model.layers import Level
from ....model.meters import rounded
from ....model.progress import paced
from ....model.snapshot import Document, Entry, Item
from ....model.text.lines import line_count
from ....model.times import short_age
from ....model.visible import excerpt
from ..lazy_rows import Lazy, LazyRows
from ..rows import Row, Span, Tone, bar
from .items import branches, item_row
from .sight import Sight

if TYPE_CHECKING:
    from ....curate.state import MemoryState

Subject = Block | Entry | Item
#: The bars of a pane are scaled to the costliest of so many of its longest sections.
_SCALED_BY = 8
_BAR_WIDTH = 4


class Line(NamedTuple):
    key: str
    subject: Subject
    label: str
    text: str
    """What its cost is counted from."""
    tone: Tone = Tone.PLAIN


class Outline(Lazy[Line]):
    is_by_cost = False
    longest: Sequence[str] = ()
    """The texts of its longest sections."""
    starts: Sequence[Block] = ()
    """The block at which each section starts."""
    stems: Sequence[str] = ()
    """For the items of a tree, the lines that lead to each."""


def outline(state: "MemoryState", level: Level, by_cost: bool) -> Outline:
    layer = state.snapshot[level]
    files = [_Sections(state, level, document) for document in layer.documents]
    starts = [block for file in files for block in file.starts]
    members: tuple[Entry | Item, ...] = (*layer.entries, *layer.items)
    firsts = list(accumulate((len(file.starts) for file in files), initial=0))

    def line(number: int) -> Line:
        if number >= len(starts):
            return _member_line(members[number - len(starts)])
        at = bisect_right(firsts, number) - 1
        return files[at].line(number - firsts[at])

    keys = [block.id for block in starts] + [member.key for member in members]
    found = Outline(keys, line)
    if by_cost and level is not Level.NETWORK:  # A tree keeps its shape.
        costs = [state.tokenizer.count(each.text) for each in paced(found)]
        order = sorted(range(len(keys)), key=costs.__getitem__, reverse=True)
        found = Outline([keys[n] for n in order], lambda number: line(order[number]))
    elif any(item.depth for item in layer.items):
        stems = branches(layer.items)
        found.stems = [stems.get(key, "") for key in keys]
    found.is_by_cost, found.starts = by_cost, starts
    found.longest = nlargest(_SCALED_BY, (text for f in files for text in f.longest()), key=len)
    return found


def outline_rows(sight: Sight, lines: Outline) -> LazyRows:
    most = max((sight.count(text) or 0 for text in lines.longest), default=0)

    def row(number: int) -> Row:
        line = lines[number]
        if isinstance(subject := line.subject, Item):
            stem = lines.stems[number] if lines.stems else ""
            return item_row(sight.state, sight.states, subject, stem)
        lead: tuple[Span, ...] = (("● ", Tone.ACCENT),) * (line.key in sight.marked)
        if isinstance(subject, Entry):
            lead += (("! ", Tone.WARNING),) * subject.is_hidden
            tail = _entry_figures(sight, subject, line.text)
        else:
            fill = (sight.count(line.text) or 0) / most if most else 0
            cost = f" {sight.figure(line.text):>3} ", Tone.QUIET
            tail = (cost, *bar(fill, _BAR_WIDTH, Tone.ACCENT))
        label = line.label.replace("\n", " ")
        return Row(label, line.tone, line.key, lead, tail, wrap=False, is_verbatim=True)

    return Lazy(lines.keys, row)


def entries_header(state: "MemoryState", level: Level) -> list[Row]:
    if not state.snapshot[level].entries:
        return []
    header = "index stored" + " read" * (state.snapshot.telemetry.reads is not None)
    return [Row(tail=((header, Tone.QUIET),), wrap=False)]


def file_label(state: "MemoryState", document: Document) -> str:
    name = (state.label if state.owns(document.path) else state.agent.label)(document.path)
    return f"{name} ({document.remark})" if document.remark else name


class _Sections:
    """A line for each heading; for each block, if there are none; for the file, among several."""

    def __init__(self, state: "MemoryState", level: Level, document: Document) -> None:
        self._document, blocks = document, document.blocks
        self._whole_label: Callable[[], str] | None = None
        heading, divider = Kind.HEADING, Kind.DIVIDER
        self.starts = starts = [block for block in blocks if block.kind is heading]
        if (
            blocks
            and len(state.snapshot[level].documents) > 1
            and not (starts and document.curated)
        ):
            self.starts, self._whole_label = (
                [blocks[0]],
                lambda: _short_label(state, level, document),
            )
        elif len(starts) < 2:
            self.starts = [block for block in blocks if block.kind is not divider]
        elif (first := next((b for b in blocks if b.is_note), starts[0])).start < starts[0].start:
            starts.insert(0, first)

    def line(self, number: int) -> Line:
        document, block, text = self._document, self.starts[number], self._text(number)
        if self._whole_label:
            is_partial = document.cut or document.withheld
            tone = Tone.WARNING if is_partial else Tone.PLAIN if document.loaded else Tone.QUIET
            return Line(block.id, block, self._whole_label(), text, tone)
        if block.kind is Kind.HEADING:
            label = " " * max(len(block.headings) - 2, 0) + block.headings[-1]
        else:
            label = excerpt(normalise(block.text[:2_000]), 120)
        return Line(block.id, block, label, text, _tone(document, block, text))

    def longest(self) -> list[str]:
        starts, end = self.starts, len(self._document.text)
        lengths = [(self._end(n) or end) - block.start for n, block in enumerate(starts)]
        return [*map(self._text, nlargest(_SCALED_BY, range(len(starts)), lengths.__getitem__))]

    def _text(self, number: int) -> str:
        start = 0 if self._whole_label else self.starts[number].start
        return self._document.text[start : self._end(number)]

    def _end(self, number: int) -> int | None:
        """A section's cost includes its subsections. A file's title is no section."""
        starts, block = self.starts, self.starts[number]
        depth = block.depth if number or len(block.headings) > 1 else 0
        for later in range(number + 1, len(starts)):
            if not 0 < depth < starts[later].depth:
                return starts[later].start
        return None


def _member_line(member: Entry | Item) -> Line:
    if isinstance(member, Item):
        return Line(member.key, member, member.label, member.text)
    tone = Tone.WARNING if member.is_hidden else Tone.PLAIN if member.index_text else Tone.QUIET
    return Line(member.key, member, member.title, member.block.text, tone)


def _short_label(state: "MemoryState", level: Level, document: Document) -> str:
    """The file's name alone, unless another of the layer would read the same."""
    name, remark = document.path.name, document.remark
    alike = sum((d.path.name, d.remark) == (name, remark) for d in state.snapshot[level].documents)
    return file_label(state, document) if alike > 1 else name + f" ({remark})" * bool(remark)


def _entry_figures(sight: Sight, entry: Entry, text: str) -> tuple[Span, ...]:
    exact, reads = sight.state.tokenizer.exact, sight.state.snapshot.telemetry.reads
    counts = sight.count(entry.index_text), sight.count(text)
    index, stored = ("" if tokens is None else rounded(tokens, exact) for tokens in counts)
    figures = (f" {index:>4}", Tone.ACCENT), (f" {stored:>6}", Tone.QUIET)
    if reads is None:
        return figures
    age = short_age(reads[entry.key]) if entry.key in reads else "–"
    return *figures, (f" {age:>4}", Tone.QUIET)


def _tone(document: Document, start: Block, text: str) -> Tone:
    """A dropped middle can lie wholly inside one section, which would else look whole."""
    if not document.loads(start):
        return Tone.BAD if document.cut or start.id in document.withheld else Tone.QUIET
    is_partial = document.cut and 0 < document.cut.last_line + 1 - start.line < line_count(text)
    return Tone.WARNING if is_partial else Tone.PLAIN
