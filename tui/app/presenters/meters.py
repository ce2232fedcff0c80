"""A layer's meter: its one line, and the facts beneath it."""

from dataclasses import replace

from ...curate.state import MemoryState
from ...model.layers import Level
from ...model.limits import Limit, Pressure, Unit
from ...model.meters import Meter, figure, rounded
from ...model.snapshot import ItemKind
from ...model.visible import counted
from .rows import Row, Span, Tone, bar

PRESSURE_TONES = {Pressure.OK: Tone.GOOD, Pressure.NEAR: Tone.WARNING, Pressure.OVER: Tone.BAD}
_SIGNS = {Pressure.OK: " ", Pressure.NEAR: "▲", Pressure.OVER: "!"}
_WORDS = {Pressure.OK: "within ", Pressure.NEAR: "near ", Pressure.OVER: "over "}
_NOUNS = {
    Level.CONVERSATION: ("turn", {ItemKind.TURN}),
    Level.NETWORK: ("agent", {ItemKind.AGENT}),
    Level.WORLD: ("source", {ItemKind.SEARCH, ItemKind.PAGE, ItemKind.LINK}),
}
_LEAST_BAR = 3
_LABEL_WIDTH = 6


def gauge(state: MemoryState, level: Level, width: int) -> tuple[Span, ...]:
    """The fill against the tightest limit; for a layer with none, what it holds."""
    meter, layer = state.meters[level], state.snapshot[level]
    if (limit := meter.tightest) is None:
        noun, kinds = _NOUNS.get(level, ("skill", set()))
        held = counted(len(layer.entries) + sum(item.kind in kinds for item in layer.items), noun)
        held = "none" if layer.is_absent else held
        return ((held.ljust(width), Tone.QUIET),) if len(held) <= width else ()
    tone = PRESSURE_TONES[meter.pressure]
    label = f"{limit.used}/{limit.cap}" if limit.unit is Unit.ENTRIES else f"{limit.fill:.0%}"
    label = (label + _SIGNS[meter.pressure]).rjust(_LABEL_WIDTH)
    label_tone = Tone.QUIET if meter.pressure is Pressure.OK else tone
    if (room := width - len(label) - 1) < _LEAST_BAR:
        return ((label.lstrip(), label_tone),) if len(label.lstrip()) <= width else ()
    return *bar(limit.fill, room, tone), (f" {label}", label_tone)


def reading(meter: Meter) -> tuple[Span, ...]:
    """What the agent pays now comes first, and then what it will pay once it reloads."""
    tone = PRESSURE_TONES[meter.pressure] if meter.pressure else Tone.STRONG
    sent = figure(meter.prompt_tokens, meter.exact)
    if meter.held_tokens is None:
        return ((sent, tone),)
    return (
        (figure(meter.held_tokens, meter.exact), Tone.STRONG),
        (" ↻ ", Tone.WARNING),
        (sent, tone),
    )


def facts(state: MemoryState, level: Level, sparkline: str, width: int = 0) -> list[Row]:
    meter, layer = state.meters[level], state.snapshot[level]
    sent, stored = figure(meter.paid_tokens, meter.exact), state.figure(meter.stored_tokens)
    if share := _index_in_pad(state, level):
        sizes = f"{state.figure(share)} in the pad · {stored} stored"
    else:
        sizes = f"{sent} sent · {stored} stored"
    rows = [Row(sizes, Tone.QUIET, tail=((f" {sparkline} ", Tone.ACCENT),) * bool(sparkline))]
    if layer.is_pending:
        rows.append(Row("↻ edited, not yet loaded", Tone.WARNING))
    if meter.cut_tokens:
        rows.append(Row(f"{state.figure(meter.cut_tokens)} tokens cut off", Tone.BAD))
    if withheld := sum(len(document.withheld) for document in layer.documents):
        rows.append(Row(f"! {counted(withheld, 'block')} not sent", Tone.BAD))
    rows += (Row(f"! cut off for {name}", Tone.WARNING) for name, _ in state.cuts_for_others(level))
    # A molt falls due before the window is full, so one line says enough.
    for limit in meter.shown_limits[-1 if level is Level.CONVERSATION else 0 :]:
        tone = Tone.QUIET if limit.pressure is Pressure.OK else PRESSURE_TONES[limit.pressure]
        rows.append(Row(_against(limit, level, width), tone))
    if layer.unseen:
        rows.append(Row(f"! {layer.unseen:,} hidden from the agent", Tone.WARNING))
    return [replace(row, wrap=False) for row in rows]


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


def _against(limit: Limit, level: Level, width: int) -> str:
    """Where room is short the unit goes, so that both figures stay."""
    if level is Level.CONVERSATION and limit.used <= limit.cap:
        where = "in the window" if limit.name == "window" else f"before {limit.name}"
        return f"{rounded(limit.cap - limit.used, limit.exact)} left {where}"
    text = f"{_WORDS[limit.pressure]}{limit.name}: {limit}"
    return text.removesuffix(f" {limit.unit}") if 0 < width < len(text) else text


def _index_in_pad(state: MemoryState, level: Level) -> int:
    layer = state.snapshot[level]
    if level is not Level.CODEX or layer.text:
        return 0
    return state.tokenizer.count("\n".join(e.index_text for e in layer.entries if e.index_text))
