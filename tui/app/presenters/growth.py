"""Growth: a line for each layer, and a chart of one of them against time."""

import math
from datetime import datetime
from itertools import groupby

from ...curate.state import MemoryState
from ...model.history.growth import BLOCKS, Growth, Series
from ...model.layers import Level
from ...model.meters import figure, rounded
from ...model.times import DAY
from ..glossary import LAYERS
from .rows import Row, Span, Tone

MEMORY = "memory"
#: The stretches of time that the chart can show, in seconds. None is the whole record.
SPANS = {"all time": None, "30 days": 30 * DAY, "7 days": 7 * DAY, "24 hours": DAY, "1 hour": 3600}
_AXIS_WIDTH = 7
_PHRASE_WIDTH, _ROOM_FOR_PHRASES = 24, 110


def series_by_key(growth: Growth, stored: bool) -> dict[str, Series]:
    layers = {f"{lv.value} {lv.title}": growth.layer(lv, stored or None) for lv in Level}
    return {MEMORY: growth.memory, **layers}


def growth_rows(state: MemoryState, series: dict[str, Series], width: int) -> list[Row]:
    """A wide table also says what each layer is."""
    phrases = ["layers 1 to 6 together", *(LAYERS[level].phrase for level in Level)]
    about = _PHRASE_WIDTH if width >= _ROOM_FOR_PHRASES else 0
    room, exact = max(width - 64 - about, 8), state.total_is_exact
    return [
        Row(
            each.sparkline(room),
            Tone.ACCENT,
            key,
            lead=(
                (f"{'All memory' if key == MEMORY else key:15}", Tone.STRONG),
                (f"{phrase:{about}}" if about else "", Tone.QUIET),
                (f"{figure(each.last, exact):>8} ", Tone.STRONG),
                (f"{each.kind:9}", Tone.QUIET),
                (f" {each.trend(exact) or 'no change':24}", _tone_of(each)),
            ),
            wrap=False,
        )
        for (key, each), phrase in zip(series.items(), phrases, strict=True)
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
    levels = [(math.ceil(value * lines * 8 / top), value > (budget or top)) for value in values]
    labels = {lines // 2: top // 2} if lines > 8 and top > 9 else {}
    if budget and budget_line is not None:
        labels = {line: at for line, at in labels.items() if abs(line - budget_line) > 1}
    labels |= {0: 0, lines - 1: top} | ({budget_line or 0: budget} if budget else {})
    rows = []
    for line in reversed(range(lines)):
        is_budget = line == budget_line
        label = f"{rounded(labels[line])} ┤" if line in labels else "│"
        is_above = budget_line is not None and line >= budget_line
        cells = (_cell(level - line * 8, is_budget, over and is_above) for level, over in levels)
        runs = ((glyph * len(list(run)), tone) for (glyph, tone), run in groupby(cells))
        axis = label.rjust(_AXIS_WIDTH), Tone.WARNING if is_budget else Tone.QUIET
        rows.append(Row(lead=(axis, *runs), wrap=False))
    first = f"{datetime.fromtimestamp(start):%d %b %H:%M}".lstrip("0")
    legend = (("┄ budget    " * bool(budget), Tone.WARNING), ("now ", Tone.QUIET))
    return [*rows, Row(" " * _AXIS_WIDTH + first, Tone.QUIET, tail=legend, wrap=False)]


def _tone_of(series: Series) -> Tone:
    """Only what is sent costs anything."""
    change = 0 if series.is_stored else series.recent[1]
    return Tone.WARNING if change > 0 else Tone.GOOD if change else Tone.QUIET


def _cell(eighths: int, is_budget: bool, is_over: bool) -> Span:
    """`eighths` is how far the value reaches above the foot of this line."""
    tone = Tone.BAD if is_over else Tone.HEADING
    if 0 < eighths <= 8:
        return BLOCKS[eighths - 1], tone
    if is_budget:
        return "┄", Tone.WARNING
    return ("░" if eighths > 0 else " "), tone
