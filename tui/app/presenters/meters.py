"""A layer's meter: its one line, and the facts beneath it."""

from ...curate.state import MemoryState
from ...model.layers import Level
from ...model.limits import Pressure, Unit
from ...model.meters import Meter, figure
from ...model.visible import counted
from .rows import Row, Span, Tone, bar

PRESSURE_TONES = {Pressure.OK: Tone.GOOD, Pressure.NEAR: Tone.WARNING, Pressure.OVER: Tone.BAD}
_SIGNS = {Pressure.OK: " ", Pressure.NEAR: "▲", Pressure.OVER: "!"}
_WORDS = {Pressure.OK: "within ", Pressure.NEAR: "near ", Pressure.OVER: "over "}
_NOUNS = {Level.LIBRARY: "skill", Level.NETWORK: "agent", Level.WORLD: "source"}
_LABEL_WIDTH = 6


def gauge(state: MemoryState, level: Level, width: int) -> tuple[Span, ...]:
    """The fill against the tightest limit; for a layer with none, what it holds."""
    meter, layer = state.meters[level], state.snapshot[level]
    if (limit := meter.tightest) is None:
        held = counted(len(layer.entries) + len(layer.items), _NOUNS.get(level, "turn"))
        return ((held.ljust(width), Tone.QUIET),)
    tone = PRESSURE_TONES[meter.pressure]
    label = f"{limit.used}/{limit.cap}" if limit.unit is Unit.ENTRIES else f"{limit.fill:.0%}"
    label = (label + _SIGNS[meter.pressure]).rjust(_LABEL_WIDTH)
    label_tone = Tone.QUIET if meter.pressure is Pressure.OK else tone
    return *bar(limit.fill, max(width - len(label) - 1, 1), tone), (f" {label}", label_tone)


def facts(state: MemoryState, level: Level) -> list[Row]:
    meter = state.meters[level]
    sent, stored = figure(meter.prompt_tokens, meter.exact), state.figure(meter.stored_tokens)
    rows = [Row(f"{sent} sent · {stored} stored", Tone.QUIET, wrap=False)]
    if meter.cut_tokens:
        rows.append(Row(f"{state.figure(meter.cut_tokens)} tokens cut off", Tone.BAD, wrap=False))
    if share := _index_in_pad(state, level):
        rows.append(Row(f"its index is {state.figure(share)} of the pad", Tone.QUIET, wrap=False))
    for limit in meter.shown_limits:
        tone = Tone.QUIET if limit.pressure is Pressure.OK else PRESSURE_TONES[limit.pressure]
        rows.append(Row(f"{limit}: {_WORDS[limit.pressure]}{limit.name}", tone, wrap=False))
    return rows


def transition(before: Meter, after: Meter) -> Row:
    """One layer's meter before and after a change."""
    text = (
        f"{figure(before.prompt_tokens, before.exact)} → {figure(after.prompt_tokens, after.exact)}"
    )
    text = text if before.prompt_tokens != after.prompt_tokens else ""
    tail: tuple[Span, ...] = ()
    if limit := after.tightest:
        tone = PRESSURE_TONES[after.pressure]
        tail = ((" ", tone), *bar(limit.fill, 4, tone), (f" {limit}", tone))
    return Row(text, lead=((f"{before.level.title:9}", Tone.QUIET),), tail=tail, wrap=False)


def _index_in_pad(state: MemoryState, level: Level) -> int:
    layer = state.snapshot[level]
    if level is not Level.CODEX or layer.text:
        return 0
    return state.tokenizer.count("\n".join(e.index_text for e in layer.entries if e.index_text))
