"""What one request is made of, and how what the agent holds differs from the disk."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ...curate.state import MemoryState
from ...model.change import Edit
from ...model.context import Part
from ...model.layers import Level
from ...model.limits import Limit, Unit
from ...model.meters import figure
from ...model.snapshot import Layer
from ..glossary import LAYERS
from .joined import joined
from .panes.banner import SHADES
from .panes.meters import PRESSURE_TONES
from .review.diffs import diffs_of
from .rows import Row, Span, Tone, bar, divider

_REPORTED = (
    "The total is the provider's count for the last call. The conversation is what is left of it "
    "once our counts of the rest are taken off."
)
_BAR_WIDTH = 8
_NO_MARK: Span = (" ", Tone.PLAIN)
_SUMMED = "The provider's count is not on record, so the total is the sum of ours."


def context_rows(state: MemoryState, counting_method: str) -> Sequence[Row]:
    telemetry = state.snapshot.telemetry
    rows = [Row(telemetry.notice, Tone.WARNING)] if telemetry.notice else []
    if state.holds_unknown:
        rows.append(Row("The agent is running, but its record does not say what it has loaded."))
    rows += [divider("One request, in tokens", Tone.ACCENT), *_request_rows(state)]
    runtime = f"{state.agent.runtime} {telemetry.version or '(no version on record)'}"
    method = [
        Row(),
        divider("How it is counted", Tone.ACCENT),
        Row(f"Pace: {state.pace}"),
        Row(_REPORTED if state.context.total.exact else _SUMMED, Tone.QUIET),
        Row(f"Runtime: {runtime}. {counting_method}", Tone.QUIET),
    ]
    pending = (_difference(layer) for layer in state.snapshot.layers if layer.is_pending)
    return joined(rows, *pending, method)


def _request_rows(state: MemoryState) -> Iterator[Row]:
    context = state.context

    def share(part: Part, whole: int, tone: Tone) -> tuple[Span, ...]:
        return bar(part.tokens / max(whole, 1), _BAR_WIDTH, tone)

    def main(part: Part, shade: Span, remark: str) -> Row:
        return _part(part, shade, share(part, context.total.tokens, shade[1]), remark)

    about_fixed = "scaled to fit the total" if context.fixed_is_capped else "nobody can curate it"
    yield main(context.fixed, SHADES[0], about_fixed)
    yield from map(_part, context.fixed_parts)
    yield main(context.memory, SHADES[1], "what you curate here")
    for meter in state.meters[Level.PAD : Level.WORLD]:
        later = f"↻ {figure(meter.prompt_tokens, meter.exact)} once reloaded"
        part = Part(meter.level.title.lower(), meter.paid_tokens, meter.exact)
        yield _part(part, remark=LAYERS[meter.level].phrase if meter.held_tokens is None else later)
    yield main(context.conversation, SHADES[2], LAYERS[Level.CONVERSATION].phrase)
    yield _part(context.total, _NO_MARK, remark="sent with each call")
    caps = [context.window] if context.window else []
    limits = state.meters[Level.CONVERSATION].limits
    caps += (Part(x.name, x.cap, x.exact) for x in limits if x.name != "window")
    yield from [Row()] * bool(caps)
    for cap in caps:
        limit = Limit(cap.name, context.total.tokens, cap.tokens, Unit.TOKENS)
        reached = f"{limit.fill:.0%} reached{'' if cap.exact else '; size assumed'}"
        gauge = share(context.total, cap.tokens, PRESSURE_TONES[limit.pressure])
        yield _part(cap, _NO_MARK, gauge, reached)


def _difference(layer: Layer) -> Sequence[Row]:
    rows = [
        Row(),
        divider(f"{layer.level.title}: edited, not yet loaded", Tone.WARNING),
        Row(f"The old text stays loaded until {layer.reloads}."),
        Row("The agent still has the lines with -, and lacks those with +.", Tone.QUIET),
    ]
    return joined(rows, _diff_rows(tuple(layer.held or ()), tuple(layer.sent)))


@lru_cache(maxsize=len(Level))
def _diff_rows(held: tuple[str, ...], sent: tuple[str, ...]) -> Sequence[Row]:
    """The sheet is drawn again at each heartbeat, and these seldom change."""
    old, new = (
        ("\n\n".join(filter(None, pieces)) + "\n").encode("utf-8", "replace")
        for pieces in (held, sent)
    )
    return diffs_of([Edit(Path(), old, new)])[0].rows


def _part(
    part: Part, mark: Span | None = None, gauge: Sequence[Span] = (), remark: str = ""
) -> Row:
    """One with no mark is a part of the one above."""
    tone = Tone.STRONG if mark else Tone.PLAIN
    name = f" {part.name.capitalize()}" if mark else f"   {part.name}"
    figures = f"{name:22} {figure(part.tokens, part.exact):>9} "
    after = gauge or [(" " * _BAR_WIDTH, tone)]
    return Row(remark, Tone.QUIET, lead=(mark or _NO_MARK, (figures, tone), *after, (" ", tone)))
