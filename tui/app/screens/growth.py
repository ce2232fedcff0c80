"""How each layer has grown, with a chart of the selected one."""

from rich.text import Text
from textual.app import ComposeResult

from ...model.layers import LOADED_WHOLE, Level
from ..keyboard.actions import Scope, bindings, key_range
from ..presenters.crumbs import crumbs
from ..presenters.growth import SPANS, chart, growth_rows, series_by_key
from ..presenters.hints import hints_of
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen


class GrowthScreen(LiveScreen):
    BINDINGS = bindings(Scope.GROWTH)

    def __init__(self, level: Level) -> None:
        super().__init__()
        self.table, self.chart = RowList(id="layers"), Lines(id="chart")
        self._first_level: Level | None = level
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self.table.follower = self.redraw
        self._span = 0
        self._stored = False

    def compose(self) -> ComposeResult:
        yield from (self._banner, self.table, self.chart, self._keys)

    def on_mount(self) -> None:
        self._keys.show(hints_of(Scope.GROWTH))
        self.redraw()

    def redraw(self) -> None:
        state = self.sevenfold.state
        series = series_by_key(self.sevenfold.growth_of(state), self._stored)
        levels = dict(zip(list(series)[1:], Level, strict=True))
        width = self.app.size.width
        self._banner.show(crumbs(state.agent.name, "Growth", width, purpose="each layer over time"))
        self.table.entitle("Tokens now, and their trend", state.pace.rstrip("."))
        self.table.show(growth_rows(state, series, width))
        if self._first_level is not None:
            self.table.select(list(levels)[self._first_level])
            self._first_level = None
        key = self.table.selected or ""
        name, span = list(SPANS.items())[self._span]
        shown, level = series[key], levels.get(key)
        has_budget = level in LOADED_WHOLE and not shown.is_stored
        budget = state.budgets.tokens_for(level) if level and has_budget else None
        what = f"{level.title if level is not None else 'All memory'}, tokens"
        self.chart.border_title = Text(f"{what} {shown.kind} · {name}")
        if span is None and not shown.sparkline(2):
            self.chart.show(*_too_early())
        else:
            self.chart.show(*chart(shown, span, budget, *self.chart.extent))

    def action_span(self) -> None:
        self._span = (self._span + 1) % len(SPANS)
        self.redraw()

    def action_stored(self) -> None:
        self._stored = not self._stored
        self.redraw()


def _too_early() -> list[Row]:
    return [
        Row(),
        Row(" Nothing to chart yet.", Tone.STRONG),
        Row(" This has not changed size since Sevenfold first saw it."),
        Row(f" Each edit adds a point. {key_range('up', 'down')} picks another layer.", Tone.QUIET),
    ]
