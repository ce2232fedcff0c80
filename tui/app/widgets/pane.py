"""One layer's pane: its meter in the top of the frame, then its facts and its outline."""

from collections.abc import Container

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.strip import Strip

from ...curate.state import MemoryState
from ...model.layers import Level
from ...model.meters import figure
from ..presenters.meters import PRESSURE_TONES, facts, gauge
from ..presenters.outline import Line, Subject, outline, outline_rows
from ..presenters.rows import Span, Tone
from .lines import Lines
from .row_list import RowList
from .toned import Toned

_NAME_WIDTH, _FIGURE_WIDTH, _LEAST_GAUGE = 15, 8, 10


class MeterLine(Toned):
    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level = level
        self.state: MemoryState | None = None
        self.is_current = False

    def render_line(self, y: int) -> Strip:
        width, level = self.size.width, self.level
        if self.state is None:
            return self.paint((), width)
        meter = self.state.meters[level]
        frame, name = (Tone.HEADING,) * 2 if self.is_current else (Tone.FRAME, Tone.PLAIN)
        spans: list[Span] = [
            ("╭ ", frame),
            (f"{level.value} {level.title}".ljust(_NAME_WIDTH), name),
        ]
        room = width - 4 - _NAME_WIDTH - _FIGURE_WIDTH
        if room >= _LEAST_GAUGE:
            spans += gauge(self.state, level, room)
        sent = figure(meter.prompt_tokens, meter.exact)
        left = width - 2 - sum(cell_len(text) for text, _ in spans)
        tone = PRESSURE_TONES[meter.pressure] if meter.pressure else Tone.STRONG
        return self.paint([*spans, (sent.rjust(left), tone), (" ╮", frame)], width)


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
        self, state: MemoryState, is_current: bool, by_cost: bool, marked: Container[str]
    ) -> None:
        shown = (
            state.agent.key,
            by_cost,
            state.snapshot[self.level],
            state.tokenizer,
            is_current,
            marked,
        )
        self.set_class(is_current, "-current")
        self.meter.state, self.meter.is_current = state, is_current
        self.meter.refresh()
        if shown != self._shown:
            self._lines = outline(state, self.level, by_cost)
            self.facts.show(*facts(state, self.level)[: None if is_current else 1])
            rows = outline_rows(state, self._lines, marked)
            self.outline.show(rows, afresh=shown[:2] != self._shown[:2])
            self._shown = shown

    def on_click(self, event: events.Click) -> None:
        self.screen.call_later(self.screen.run_action, f"layer({self.level.value})")
