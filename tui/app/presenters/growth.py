"""Growth: a line for each layer, and a chart of one of them against time."""

from datetime import datetime

from ...curate.state import MemoryState
from ...model.growth import BLOCKS, Growth, Series
from ...model.layers import Level
from ...model.meters import rounded
from ...model.times import DAY
from .rows import Row, Tone

MEMORY = "memory"
#: The stretches of time that the chart can show, in seconds. None is the whole record.
SPANS = {"all": None, "30 days": 30 * DAY, "7 days": 7 * DAY, "24 hours": DAY, "1 hour": 3600}
_AXIS_WIDTH = 7


def series_by_key(growth: Growth, stored: bool) -> dict[str, Series]:
    layers = {f"{lv.value} {lv.title}": growth.layer(lv, stored or None) for lv in Level}
    return {MEMORY: growth.memory, **layers}


def growth_rows(state: MemoryState, series: dict[str, Series], width: int) -> list[Row]:
    room = min(max(width - 58, 8), 60)
    return [
        Row(
            each.trend(state.tokenizer.exact) or "no change",
            Tone.PLAIN if each.recent[1] else Tone.QUIET,
            key,
            lead=(
                (f"{'All memory' if key == MEMORY else key:15}", Tone.STRONG),
                (f"{state.figure(each.last):>8} ", Tone.PLAIN),
                (f"{'stored' if each.is_stored else 'sent':7}", Tone.QUIET),
                (f"{each.sparkline(room) or '·':{room}}  ", Tone.ACCENT),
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
    values = series.peaks(start, end, columns)
    peak = max((value or 0 for value in values), default=0)
    # A budget far above the line would flatten it.
    budget = budget if budget and budget <= 2 * peak else None
    top = max(peak, budget or 0, 1)
    budget_line = min(budget * lines // top, lines - 1) if budget else None
    rows = []
    for line in reversed(range(lines)):
        is_budget = line == budget_line
        label = budget if is_budget else top if line == lines - 1 else 0 if line == 0 else None
        axis = f"{'' if label is None else rounded(label):>{_AXIS_WIDTH - 2}} │"
        cells = [_cell(value, top, line, lines, budget, is_budget) for value in values]
        rows.append(
            Row(lead=((axis, Tone.WARNING if is_budget else Tone.QUIET), *cells), wrap=False)
        )
    first = f"{datetime.fromtimestamp(start):%d %b %H:%M}".lstrip("0")
    legend = "┄ budget    now " if budget else "now "
    return [
        *rows,
        Row(" " * _AXIS_WIDTH + first, Tone.QUIET, tail=((legend, Tone.QUIET),), wrap=False),
    ]


def _cell(
    value: int | None, top: int, line: int, lines: int, budget: int | None, is_budget: bool
) -> tuple[str, Tone]:
    eighths = min(round((value or 0) / top * lines * 8) - line * 8, 8)
    if value and not line:
        eighths = max(eighths, 1)
    if eighths <= 0:
        return ("┄", Tone.WARNING) if is_budget else (" ", Tone.PLAIN)
    is_over = budget is not None and (value or 0) > budget and (line + 1) * top > budget * lines
    return BLOCKS[eighths - 1], Tone.BAD if is_over else Tone.HEADING
