"""A layer's meter before and after a change, on one line."""

from collections.abc import Iterator

from ...model.limits import Limit, Pressure
from ...model.meters import Meter, figure
from ...model.receipt import Receipt
from .meters import PRESSURE_TONES
from .rows import Row, Span, Tone

_BAR_WIDTH, _FIGURES_WIDTH = 16, 16
SIGNS = {Pressure.OK: "", Pressure.NEAR: " ▲", Pressure.OVER: " !"}


def meter_rows(receipt: Receipt) -> Iterator[Row]:
    for before, after in zip(receipt.before, receipt.after, strict=True):
        if (before.prompt_tokens, before.limits) != (after.prompt_tokens, after.limits):
            yield transition(before, after)


def transition(before: Meter, after: Meter, label: str = "") -> Row:
    old, new = (figure(meter.prompt_tokens, meter.exact) for meter in (before, after))
    figures = f"{old} → {new} " if before.prompt_tokens != after.prompt_tokens else "no change "
    lead: list[Span] = [
        (f"{label or before.level.title:8} ", Tone.QUIET),
        (figures.ljust(_FIGURES_WIDTH), Tone.STRONG),
    ]
    if (limit := after.tightest) is None:
        return Row("tokens a turn", Tone.QUIET, lead=tuple(lead), wrap=False)
    same = (x.used for x in before.limits if (x.name, x.unit) == (limit.name, limit.unit))
    tone = PRESSURE_TONES[limit.pressure]
    lead += _bar(next(same, limit.used), limit, tone)
    return Row(f" {limit}{SIGNS[limit.pressure]}", tone, lead=tuple(lead), wrap=False)


def _bar(before: int, limit: Limit, tone: Tone) -> list[Span]:
    """Solid as far as it will be filled, broken over what is freed, and crossed at the limit."""
    whole = max(before, limit.used, limit.cap, 1)
    was, now, cap = (
        max(round(_BAR_WIDTH * amount / whole), amount > 0)
        for amount in (before, limit.used, limit.cap)
    )
    cells = [("━", tone)] * now + [("╍", Tone.QUIET)] * (was - now)
    cells += [("─", Tone.FRAME)] * (_BAR_WIDTH - len(cells))
    return [*cells[:cap], ("│", Tone.PLAIN), *cells[cap:]]
