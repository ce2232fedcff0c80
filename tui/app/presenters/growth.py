"""Growth: a line for each layer, and a chart of one of them against time."""

import math
from datetime import datetime

from ...curate.state import MemoryState
from ...model.history.growth import BLOCKS, Growth, Series
from ...model.layers import Level
from ...model.meters import figure, rounded
from ...model.times import DAY
from .rows import Row, Span, Tone

MEMORY = "memory"
#: The stretches of time that the chart can show, in seconds. None is the whole record.
SPANS = {"all": None, "30 days": 30 * DAY, "7 days": 7 * DAY, "24 hours": DAY, "1 hour": 3600}
_AXIS_WIDTH = 7


def series_by_key(growth: Growth, stored: bool) -> dict[str, Series]:
    layers = {f"{lv.value} {lv.title}": growth.layer(lv, stored or None) for lv in Level}
    return {MEMORY: growth.memory, **layers}


def growth_rows(state: MemoryState, series: dict[str, Series], width: int) -> list[Row]:
    room = max(width - 64, 8)
    return [
        Row(
            each.sparkline(room),
            Tone.ACCENT,
            key,
            lead=(
                (f"{'All memory' if key == MEMORY else key:15}", Tone.STRONG),
                (f"{figure(each.last, state.total_is_exact):>8} ", Tone.PLAIN),
                (f"{each.kind:9}", Tone.QUIET),
                (f" {each.trend(state.total_is_exact) or 'no change':24}", Tone.QUIET),
            ),
            wrap=False,
        )
        for key, each in series.items()
    ]


def chart(
    series: Series, span: float | None, budget: int | None, width: int, height: int
) -> list[Row]:
    """Each column is the highest value of its stretch of time, so that no peak is missed."""
    end = series.points[-1][0]
    start = series.points[0][0] if span is None else end - span
    columns, lines = max(width - _AXIS_WIDTH - 1, 1), max(height - 1, 1)
    values = [value or 0 for value in series.peaks(start, end, columns)]
    peak = max(values)
    # A budget far above the line would flatten it.
    budget = budget if budget and budget <= 2 * peak else None
    top = max(peak, budget or 0, 1)
    budget_line = min(budget * lines // top, lines - 1) if budget else None
    levels = [
        (math.ceil(value * lines * 8 / top), Tone.BAD if value > (budget or top) else Tone.HEADING)
        for value in values
    ]
    rows = []
    for line in reversed(range(lines)):
        is_budget = line == budget_line
        label = budget if is_budget else top if line == lines - 1 else 0 if line == 0 else None
        axis = f"{'' if label is None else rounded(label):>{_AXIS_WIDTH - 2}} │"
        cells = [_cell(level - line * 8, is_budget, tone) for level, tone in levels]
        rows.append(
            Row(lead=((axis, Tone.WARNING if is_budget else Tone.QUIET), *cells), wrap=False)
        )
    first = f"{datetime.fromtimestamp(start):%d %b %H:%M}".lstrip("0")
    legend = "┄ budget    now " if budget else "now "
    return [
        *rows,
        Row(" " * _AXIS_WIDTH + first, Tone.QUIET, tail=((legend, Tone.QUIET),), wrap=False),
    ]


def _cell(eighths: int, is_budget: bool, tone: Tone) -> Span:
    """`eighths` is how far the value reaches above the foot of this line."""
    if 0 < eighths <= 8:
        return BLOCKS[eighths - 1], tone
    if is_budget:
        return "┄", Tone.WARNING
    return ("░" if eighths > 0 else " "), tone
