"""The top lines: where you are, what the memory costs, and the whole against the window."""

from typing import TYPE_CHECKING

from ....model.context import Context
from ....model.history.growth import Growth
from ....model.layers import Level
from ....model.meters import rounded
from ....model.visible import counted
from ..rows import Row, Span, Tone, elided, width_of

if TYPE_CHECKING:
    from ....curate.state import MemoryState

_LIFE: dict[bool | None, Span] = {
    True: ("  ● running", Tone.GOOD),
    False: ("  ○ stopped", Tone.QUIET),
    None: ("", Tone.QUIET),
}
_GONE: Span = ("  ✕ gone", Tone.BAD)
#: For the fixed cost, the memory and the conversation, with colour and without.
SHADES: tuple[Span, ...] = (("━", Tone.QUIET), ("━", Tone.ACCENT), ("━", Tone.FOCUS))
_TEXTURES: tuple[Span, ...] = (("░", Tone.QUIET), ("█", Tone.ACCENT), ("▒", Tone.FOCUS))
_LAYER_TONES = (Tone.ACCENT, Tone.FOCUS, Tone.GOOD, Tone.WARNING, Tone.QUIET, Tone.QUIET)
_WIDE = 110


def banner(state: "MemoryState", growth: Growth, problems: int, read_only: bool, width: int) -> Row:
    agent, is_wide = state.agent, width >= _WIDE
    warnings = ["read-only"] * read_only
    if problems:
        warnings.append(f"! {counted(problems, 'problem')}" if is_wide else f"! {problems}")
    warnings += (f"! cut for {elided(name, 12)}" for name, _ in state.cuts_for_others()[:1])
    if state.snapshot.telemetry.notice:
        warnings.append("! unchecked version" if is_wide else "! version")
    now, later = state.cost, state.next_cost
    cost: list[Span] = [(f" {text} ", Tone.WARNING) for text in warnings]
    cost += [(" memory ", Tone.QUIET), (now, Tone.STRONG), (" tok/turn ", Tone.QUIET)]
    if now != later:
        cost.append((f"↻ {later} on reload " if is_wide else f"↻ {later} ", Tone.WARNING))
    lead = _whereabouts(state, is_wide, width - width_of(cost))
    spark, trend = growth.memory.sparkline(8), growth.memory.trend(state.tokenizer.exact)
    tail: list[Span] = [(f"· {state.tokenizer.name.removesuffix('_base')} ", Tone.QUIET)]
    # What is left of the width goes to these, the most useful first.
    for spans, text, tone in (
        (cost, f"{spark} ", Tone.ACCENT),
        (cost, f"{trend} ", Tone.QUIET),
        (lead, f"  {agent.runtime} " * (agent.runtime != agent.name), Tone.QUIET),
    ):
        if text.strip() and width_of([*lead, *cost, *tail, (text, tone)]) < width:
            spans.append((text, tone))
    if width_of([*lead, *cost, *tail]) > width:
        tail = []
    return Row(lead=tuple(lead), tail=(*cost, *tail), wrap=False)


def _whereabouts(state: "MemoryState", is_wide: bool, room: int) -> list[Span]:
    """Where room is short the project goes, and then the name's middle. Its life stays."""
    agent, life = state.agent, _GONE if state.memory.is_gone else _LIFE[state.snapshot.alive]
    opening = (" sevenfold  " if is_wide else " ", Tone.ACCENT)
    name = elided(agent.name, min(max(room - width_of([opening, life]), 6), 40)), Tone.STRONG
    project = f"{elided(agent.project.name, 30 if is_wide else 14)} › ", Tone.QUIET
    whole = [opening, project, name, life]
    is_named = agent.project.name == agent.name.partition("/")[0]
    return [opening, name, life] if is_named or width_of(whole) > room else whole


def context_line(state: "MemoryState", width: int, has_colour: bool = True) -> Row:
    context, is_wide = state.context, width >= _WIDE
    if not context.fixed_parts and context.window is None:
        return _memory_line(state, width)
    shades = SHADES if has_colour else _TEXTURES
    legend: list[Span] = []
    for part, (shade, tone) in zip(context.parts, shades, strict=True):
        legend.append((f"  {part}" if has_colour else f" {shade} {part}", tone))
    legend.append((f"  {context.fill} ", Tone.STRONG))
    label = (" context " if is_wide else " ", Tone.QUIET)
    bar = context_bar(context, width - width_of([label, *legend]), shades)
    return Row(lead=(label, *bar), tail=tuple(legend), wrap=False)


def context_bar(
    context: Context, width: int, shades: tuple[Span, ...] = SHADES
) -> tuple[Span, ...]:
    """With no known window, the parts share the whole width."""
    sizes = [part.tokens for part in context.parts]
    cells = _shares(sizes, max(context.window.tokens if context.window else 0, sum(sizes)), width)
    used = ((shade * number, tone) for number, (shade, tone) in zip(cells, shades, strict=True))
    return *used, ("─" * (width - sum(cells)), Tone.FRAME)


def _memory_line(state: "MemoryState", width: int) -> Row:
    """Where no runtime has recorded a window, the bar shows what the memory is made of."""
    meters = zip(state.meters[Level.PAD :], _LAYER_TONES, strict=True)
    if not (sent := [(meter, tone) for meter, tone in meters if meter.paid_tokens]):
        return Row(" This memory adds nothing to a turn yet.", Tone.QUIET, wrap=False)
    legend = [(f"  {m.level.title} {rounded(m.paid_tokens, m.exact)}", t) for m, t in sent]
    label, sizes = (" each turn ", Tone.QUIET), [meter.paid_tokens for meter, _ in sent]
    cells = _shares(sizes, sum(sizes), width - width_of([label, *legend]) - len(sent))
    bar = [("━" * n + " ", tone) for n, (_, tone) in zip(cells, sent, strict=True)]
    bar[-1] = bar[-1][0].rstrip(), bar[-1][1]
    return Row(lead=(label, *bar), tail=(*legend, (" ", Tone.QUIET)), wrap=False)


def _shares(sizes: list[int], whole: int, width: int) -> list[int]:
    """Cells for each size. Whatever is there at all gets one."""
    cells = [max(round(width * size / max(whole, 1)), size > 0) for size in sizes]
    cells[cells.index(max(cells))] -= max(sum(cells) - width, 0)
    return cells
