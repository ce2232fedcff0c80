"""A layer's meter before and after a change, on one line."""

from collections.abc import Iterator

from ....model.limits import Limit, Pressure
from ....model.meters import Meter, figure
from ....model.receipt import Receipt
from ..panes.meters import PRESSURE_TONES
from ..rows import Row, Span, Tone

_BAR_WIDTH, _FIGURES_WIDTH = 14, 16
SIGNS = {Pressure.OK: "", Pressure.NEAR: " ▲", Pressure.OVER: " !"}


def meter_rows(receipt: Receipt) -> Iterator[Row]:
    """Each layer's tightest limit, and any other that the change meets or breaks."""
    for before, after in zip(receipt.before, receipt.after, strict=True):
        if (before.prompt_tokens, before.limits) == (after.prompt_tokens, after.limits):
            continue
        yield transition(before, after)
        for limit in after.limits:
            was = _was(limit, before)
            if limit != after.tightest and (was > limit.cap) != (limit.used > limit.cap):
                mark = "" if limit.exact else "≈"
                yield _row("", f"{mark}{was:,} → {mark}{limit.used:,}", was, limit)


def transition(before: Meter, after: Meter, label: str = "") -> Row:
    old, new = (figure(meter.prompt_tokens, meter.exact) for meter in (before, after))
    figures = f"{old} → {new}" if before.prompt_tokens != after.prompt_tokens else "same cost"
    limit = after.tightest
    return _row(label or before.level.title, figures, _was(limit, before) if limit else 0, limit)


def _was(limit: Limit, before: Meter) -> int:
    same = (x.used for x in before.limits if (x.name, x.unit) == (limit.name, limit.unit))
    return next(same, limit.used)


def _row(label: str, figures: str, was: int, limit: Limit | None) -> Row:
    lead = (f"{label:8} ", Tone.QUIET), (f"{figures} ".ljust(_FIGURES_WIDTH), Tone.STRONG)
    if limit is None:
        return Row("tokens a turn", Tone.QUIET, lead=lead, wrap=False)
    tone, said = PRESSURE_TONES[limit.pressure], f"{SIGNS[limit.pressure]} {limit}"
    return Row(said, tone, lead=(*lead, *_bar(was, limit, tone)), wrap=False)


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
