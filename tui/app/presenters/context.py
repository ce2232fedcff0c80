"""What one request is made of, and how what the agent holds differs from the disk."""

from collections.abc import Iterator
from pathlib import Path

from ...curate.state import MemoryState
from ...model.change import Edit
from ...model.context import Part
from ...model.layers import Level
from ...model.meters import figure
from ...model.snapshot import Layer
from .banner import SHADES
from .proposals import diff_rows
from .rows import Row, Span, Tone, divider

_REPORTED = (
    "The total is the provider's count for the last call. The conversation is what is left of it "
    "once our counts of the rest are taken off."
)
_SUMMED = "The provider's count is not on record, so the total is the sum of ours."


def context_rows(state: MemoryState, counting_method: str) -> list[Row]:
    context, telemetry = state.context, state.snapshot.telemetry
    about_fixed = "scaled to fit the total" if context.fixed_is_capped else "nobody can curate it"
    rows = [Row(telemetry.notice, Tone.WARNING)] if telemetry.notice else []
    if state.holds_unknown:
        rows.append(Row("The agent is running, but its record does not say what it has loaded."))
    rows += [
        divider("One request", Tone.ACCENT),
        _part(context.fixed, SHADES[0], about_fixed),
    ]
    rows += map(_part, context.fixed_parts)
    rows.append(_part(context.memory, SHADES[1]))
    for meter in state.meters[Level.PAD : Level.WORLD]:
        later = f"{figure(meter.prompt_tokens, meter.exact)} once reloaded"
        part = Part(meter.level.title.lower(), meter.paid_tokens, meter.exact)
        rows.append(_part(part, remark="" if meter.held_tokens is None else later))
    rows += [_part(context.conversation, SHADES[2]), _part(context.total, ("=", Tone.PLAIN))]
    caps = [context.window] if context.window else []
    limits = state.meters[Level.CONVERSATION].limits
    caps += (Part(x.name, x.cap, x.exact) for x in limits if x.name != "window")
    for cap in caps:
        assumed = "" if cap.exact else "; size assumed"
        rows.append(
            _part(
                cap, (" ", Tone.PLAIN), f"{context.total.tokens / cap.tokens:.0%} reached{assumed}"
            )
        )
    for layer in state.snapshot.layers:
        if layer.is_pending:
            rows += _difference(layer)
    runtime = f"{state.agent.runtime} {telemetry.version or '(no version on record)'}"
    return [
        *rows,
        divider("How it is counted", Tone.ACCENT),
        Row(f"Pace: {state.pace}"),
        Row(_REPORTED if context.total.exact else _SUMMED, Tone.QUIET),
        Row(f"Runtime: {runtime}. {counting_method}", Tone.QUIET),
    ]


def _difference(layer: Layer) -> Iterator[Row]:
    held, sent = (
        ("\n\n".join(filter(None, pieces)) + "\n").encode("utf-8", "replace")
        for pieces in (layer.held or (), layer.sent)
    )
    yield divider(f"{layer.level.title}: edited, not yet loaded", Tone.WARNING)
    yield Row(f"The old text stays loaded until {layer.reloads}.")
    yield Row("The agent still has the lines with -, and lacks those with +.", Tone.QUIET)
    yield from diff_rows(Edit(Path(), held, sent))


def _part(part: Part, mark: Span | None = None, remark: str = "") -> Row:
    """One with no mark is a part of the one above."""
    tone = Tone.STRONG if mark else Tone.PLAIN
    name = f" {part.name.capitalize():32}" if mark else f"   {part.name:30}"
    lead = mark or (" ", tone), (name, tone), (f"{figure(part.tokens, part.exact):>10}  ", tone)
    return Row(remark, Tone.QUIET, lead=lead)
