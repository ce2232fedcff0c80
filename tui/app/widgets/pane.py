"""One layer's pane: its meter in the top of the frame, then its facts and its outline."""

from collections.abc import Container
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.strip import Strip

from ...curate.state import MemoryState
from ...model.blocks import Block
from ...model.history.growth import Growth
from ...model.layers import Level
from ..presenters.items import States
from ..presenters.meters import facts, gauge, reading
from ..presenters.outline import Line, Subject, drawn_from, entries_header, outline, outline_rows
from ..presenters.rows import Span, Tone, width_of
from .lines import Lines
from .row_list import RowList
from .toned import Toned

_NAME_WIDTH, _FIGURE_WIDTH, _SPARK_WIDTH = 15, 8, 6
_ROOM_FOR_SPARKLINE = 24
_FRAME_WIDTH = 3


class MeterLine(Toned):
    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level = level
        self.state: MemoryState | None = None
        self.is_current = False
        self.sparkline = ""

    def render_line(self, y: int) -> Strip:
        width, level = self.size.width, self.level
        if self.state is None:
            return self.paint((), width)
        frame, name = (Tone.HEADING,) * 2 if self.is_current else (Tone.FRAME, Tone.PLAIN)
        figures = reading(self.state.meters[level])
        room = width - 4 - _NAME_WIDTH - max(width_of(figures) + 1, _FIGURE_WIDTH)
        title = f"{level.value} {level.title}"
        spans: list[Span] = [("╭ ", frame), (title.ljust(_NAME_WIDTH + min(room, 0)), name)]
        if room >= _ROOM_FOR_SPARKLINE:
            spans.append((f"{self.sparkline:{_SPARK_WIDTH}} ", Tone.ACCENT))
            room -= _SPARK_WIDTH + 1
        spans += gauge(self.state, level, room)
        gap = " " * (width - 2 - width_of([*spans, *figures]))
        return self.paint([*spans, (gap, frame), *figures, (" ╮", frame)], width)


class LayerPane(Vertical):
    def __init__(self, level: Level) -> None:
        super().__init__(id=level.title.lower())
        self.level = level
        self.meter = MeterLine(level)
        self.facts = Lines()
        self.outline = RowList()
        self._lines: list[Line] = []
        self._shown: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield self.meter
        with Vertical(classes="body"):
            yield self.facts
            yield self.outline

    @property
    def subject(self) -> Subject | None:
        return next(
            (line.subject for line in self._lines if line.key == self.outline.selected), None
        )

    def show(
        self,
        state: MemoryState,
        states: States,
        growth: Growth,
        is_current: bool,
        by_cost: bool,
        marked: Container[str],
    ) -> None:
        sparkline = growth.layer(self.level).sparkline(_SPARK_WIDTH)
        self.set_class(is_current, "-current")
        self.meter.state, self.meter.is_current, self.meter.sparkline = state, is_current, sparkline
        self.meter.refresh()
        above = facts(state, self.level, sparkline, self.size.width - _FRAME_WIDTH)
        above += entries_header(state, self.level)
        self.facts.show(*above[: None if is_current else 1])
        shown = (state.agent.key, by_cost, marked, drawn_from(state, states, self.level))
        if shown != self._shown:
            self._lines = outline(state, self.level, by_cost)
            rows = outline_rows(state, states, self._lines, marked)
            self.outline.show(rows, afresh=shown[:2] != self._shown[:2])
            self._shown = shown

    def select(self, key: str, path: Path | None, line_number: int | None) -> None:
        """An entry or an item by its key; for a line of a file, the section that holds it."""
        starts = [
            (line.subject.line, line.key)
            for line in self._lines
            if isinstance(line.subject, Block) and line.subject.path == path
        ]
        above = (start for start in starts if start[0] <= (line_number or 0))
        self.outline.select(max(above, default=min(starts, default=(0, key)))[1])

    def on_click(self, event: events.Click) -> None:
        self.screen.call_later(self.screen.run_action, f"layer({self.level.value})")
