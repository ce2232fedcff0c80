"""A layer's meter: its one line, and the facts beneath it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ....model.layers import Level
from ....model.limits import Limit, Pressure, Unit
from ....model.meters import Meter, figure, rounded
from ....model.snapshot import ItemKind
from ....model.visible import counted
from ..rows import Row, Span, Tone, bar

if TYPE_CHECKING:
    from ....curate.state import MemoryState

PRESSURE_TONES = {Pressure.OK: Tone.GOOD, Pressure.NEAR: Tone.WARNING, Pressure.OVER: Tone.BAD}
_SIGNS = {Pressure.OK: " ", Pressure.NEAR: "▲", Pressure.OVER: "!"}
_WORDS = {Pressure.OK: "within ", Pressure.NEAR: "near ", Pressure.OVER: "over "}
_NOUNS = {
    Level.CONVERSATION: ("turn", {ItemKind.TURN}),
    Level.NETWORK: ("agent", {ItemKind.AGENT}),
    Level.WORLD: ("source", {ItemKind.SEARCH, ItemKind.PAGE, ItemKind.LINK}),
}
_LEAST_BAR = 3
_LABEL_WIDTH, _NAME_WIDTH = 6, 9


def gauge(state: "MemoryState", level: Level, width: int) -> tuple[Span, ...]:
    """The fill against the tightest limit; for a layer with none, what it holds."""
    meter = state.meters[level]
    if (limit := meter.tightest) is None:
        held = _held(state, level)
        return ((f"{held} ".rjust(width), Tone.QUIET),) if len(held) < width else ()
    label, tone = _fill(meter, limit)
    if (room := width - max(len(label), _LABEL_WIDTH) - 1) < _LEAST_BAR:
        return ((label, tone),) if len(label) <= width else ()
    return *bar(limit.fill, room, PRESSURE_TONES[meter.pressure]), (
        f" {label:>{_LABEL_WIDTH}}",
        tone,
    )


def full_gauge(state: "MemoryState", level: Level, width: int) -> tuple[Span, ...]:
    """The same with a line to itself, where it can name the limit."""
    meter = state.meters[level]
    if (limit := meter.tightest) is None:
        stored = f" · {_stored(state, level)} stored" * bool(meter.stored_tokens)
        held = _held(state, level)
        return ((held + stored * (len(held + stored) <= width), Tone.QUIET),)
    label, tone = _fill(meter, limit)
    name = "entries" if limit.unit is Unit.ENTRIES else f"of {limit.name}"
    name = "full" if level is Level.CONVERSATION else name
    label = f" {label:>{_LABEL_WIDTH}} {name:{_NAME_WIDTH}}"
    if (room := width - len(label)) < 2 * _LEAST_BAR:
        return gauge(state, level, width)
    return *bar(limit.fill, room, PRESSURE_TONES[meter.pressure]), (label, tone)


def _fill(meter: Meter, limit: Limit) -> Span:
    label = f"{limit.used}/{limit.cap}" if limit.unit is Unit.ENTRIES else f"{limit.fill:.0%}"
    tone = PRESSURE_TONES[meter.pressure] if meter.pressure else Tone.QUIET
    return label + _SIGNS[meter.pressure], tone


def _held(state: "MemoryState", level: Level) -> str:
    layer, (noun, kinds) = state.snapshot[level], _NOUNS.get(level, ("skill", set()))
    number = len(layer.entries) + sum(item.kind in kinds for item in layer.items)
    return "none" if layer.is_absent else counted(number, noun)


def _stored(state: "MemoryState", level: Level) -> str:
    is_partial = state.snapshot[level].is_partial
    return figure(state.meters[level].stored_tokens, state.tokenizer.exact and not is_partial)


def reading(meter: Meter) -> tuple[Span, ...]:
    """What the agent pays now comes first, and then what it will pay once it reloads."""
    tone = PRESSURE_TONES[meter.pressure] if meter.pressure else Tone.STRONG
    tone = tone if meter.prompt_tokens else Tone.QUIET
    sent = figure(meter.prompt_tokens, meter.exact)
    if meter.held_tokens is None:
        return ((sent, tone),)
    return (
        (figure(meter.held_tokens, meter.exact), Tone.STRONG),
        (" ↻ ", Tone.WARNING),
        (sent, tone),
    )


def facts(state: "MemoryState", level: Level, sparkline: str, width: int = 0) -> list[Row]:
    meter, layer = state.meters[level], state.snapshot[level]
    sent, stored = figure(meter.paid_tokens, meter.exact), _stored(state, level)
    if share := _index_in_pad(state, level):
        sizes = f"{state.figure(share)} in the pad · {stored} stored"
    else:
        sizes = f"{sent} sent · {stored} stored"
    rows = [Row(sizes, Tone.QUIET, tail=((f" {sparkline}", Tone.ACCENT),) * bool(sparkline))]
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


def _against(limit: Limit, level: Level, width: int) -> str:
    """Where room is short the unit goes, so that both figures stay."""
    if level is Level.CONVERSATION and limit.used <= limit.cap:
        where = "in the window" if limit.name == "window" else f"before {limit.name}"
        return f"{rounded(limit.cap - limit.used, limit.exact)} left {where}"
    text = f"{_WORDS[limit.pressure]}{limit.name}: {limit}"
    return text.removesuffix(f" {limit.unit}") if 0 < width < len(text) else text


def _index_in_pad(state: "MemoryState", level: Level) -> int:
    layer = state.snapshot[level]
    if level is not Level.CODEX or layer.text:
        return 0
    return state.tokenizer.count("\n".join(e.index_text for e in layer.entries if e.index_text))
