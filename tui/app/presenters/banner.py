"""The top lines: where you are, what the memory costs, and the whole against the window."""

from ...curate.state import MemoryState
from ...model.context import Context
from ...model.history.growth import Growth
from ...model.visible import counted
from .rows import Row, Span, Tone, elided, width_of

_LIFE: dict[bool | None, Span] = {
    True: ("  ● running", Tone.GOOD),
    False: ("  ○ stopped", Tone.QUIET),
    None: ("", Tone.QUIET),
}
_GONE: Span = ("  ✕ gone", Tone.BAD)
#: For the fixed cost, the memory and the conversation. They differ without colour too.
SHADES: tuple[Span, ...] = (("░", Tone.QUIET), ("█", Tone.ACCENT), ("▒", Tone.HEADING))
_WIDE = 110


def banner(state: MemoryState, growth: Growth, problems: int, read_only: bool, width: int) -> Row:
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


def _whereabouts(state: MemoryState, is_wide: bool, room: int) -> list[Span]:
    """Where room is short the project goes, and then the name's middle. Its life stays."""
    agent, life = state.agent, _GONE if state.memory.is_gone else _LIFE[state.snapshot.alive]
    opening = (" sevenfold  " if is_wide else " ", Tone.ACCENT)
    name = elided(agent.name, min(max(room - width_of([opening, life]), 6), 40)), Tone.STRONG
    project = f"{elided(agent.project.name, 30 if is_wide else 14)} › ", Tone.QUIET
    whole = [opening, project, name, life]
    is_named = agent.project.name == agent.name.partition("/")[0]
    return [opening, name, life] if is_named or width_of(whole) > room else whole


def context_line(context: Context, width: int) -> Row:
    if not context.fixed_parts and context.window is None:
        return Row(" No runtime has recorded a fixed cost or a context window.", Tone.QUIET)
    legend: list[Span] = []
    for part, (shade, tone) in zip(context.parts, SHADES, strict=True):
        legend += [(f" {shade}", tone), (f" {part}", Tone.QUIET)]
    legend.append((f"  {context.fill} ", Tone.STRONG))
    bar = context_bar(context, width - width_of(legend) - 2)
    return Row(lead=((" ", Tone.PLAIN), *bar), tail=tuple(legend), wrap=False)


def context_bar(context: Context, width: int) -> tuple[Span, ...]:
    """With no known window, the parts share the whole width."""
    whole = max(
        context.window.tokens if context.window else 0, sum(p.tokens for p in context.parts), 1
    )
    cells = [max(round(width * p.tokens / whole), p.tokens > 0) for p in context.parts]
    cells[cells.index(max(cells))] -= max(sum(cells) - width, 0)
    used = ((shade * number, tone) for number, (shade, tone) in zip(cells, SHADES, strict=True))
    return *used, ("·" * (width - sum(cells)), Tone.FRAME)
