"""The table of agents."""

from collections.abc import Sequence

from rich.cells import cell_len

from ...curate.state import MemoryState
from ...curate.urgency import Summary, Urgency
from ...model.meters import rounded
from ...model.times import ago
from ...model.visible import counted, visible
from .items import life_mark
from .rows import Row, Span, Tone, column, elided

_TONES = {
    Urgency.ALERT: Tone.BAD,
    Urgency.CUT: Tone.BAD,
    Urgency.OVER_BUDGET: Tone.BAD,
    Urgency.GROWING: Tone.WARNING,
    Urgency.REVIEWS_WAITING: Tone.PLAIN,
    Urgency.NONE: Tone.QUIET,
}
_WIDE = 110


def agents_banner(summaries: Sequence[Summary], everywhere: bool) -> Row:
    states = [summary.state for summary in summaries]
    running = sum(bool(state.snapshot.alive) for state in states)
    lead = (
        (" All agents" if everywhere else " Agents here", Tone.ACCENT),
        (f" · {counted(len(states), 'agent')}, {running} running", Tone.PLAIN),
        (" · counting reviews…" * any(s.waiting is None for s in summaries), Tone.WARNING),
    )
    daily = sum(state.tokens_per_day or 0 for state in states)
    tail = f"memory costs {rounded(daily, exact=False)} tokens a day " if daily else ""
    return Row(lead=lead, tail=((tail, Tone.QUIET),), wrap=False)


def agent_table(summaries: Sequence[Summary], width: int) -> tuple[Row, list[Row]]:
    """The header and the rows. A narrow table leaves out the runtime and the sparkline."""
    is_wide = width >= _WIDE
    is_one_project = len({summary.state.agent.project for summary in summaries}) == 1
    names = [visible(_name(summary.state, is_one_project)) for summary in summaries]
    name_width = min(max(map(cell_len, [*names, "agent"])), 40 if is_wide else 22)

    def columns(name: str, runtime: str, cost: str, spark: str, daily: str, age: str) -> list[Span]:
        return [
            (column(name, name_width), Tone.STRONG),
            (f"  {runtime:11}" * is_wide, Tone.QUIET),
            (f" {cost:>8}", Tone.PLAIN),
            (f" {spark:8}" * is_wide, Tone.ACCENT),
            (f" {daily:>7} {age:>4}  ", Tone.QUIET),
        ]

    titles = columns("agent", "runtime", "tok/turn", "", "tok/day", "age")
    header = Row(
        "    " + "".join(text for text, _ in titles) + "needs a look", Tone.QUIET, wrap=False
    )
    rows = []
    for name, summary in zip(names, summaries, strict=True):
        state = summary.state
        cells = columns(
            name,
            state.agent.runtime,
            state.cost,
            summary.growth.memory.sparkline(8),
            summary.daily_cost,
            summary.age,
        )
        lead = (life_mark(state.snapshot.alive), *cells)
        tone = _TONES[summary.worst.urgency]
        rows.append(Row(summary.needs or "–", tone, state.agent.key, lead, wrap=False))
    return header, rows


def agent_facts(summary: Summary, width: int) -> list[Row]:
    state, written = summary.state, summary.state.snapshot.last_written()
    trend = summary.growth.memory.trend(state.tokenizer.exact)
    facts = (state.agent.runtime, f"written {ago(written)}" if written else "", trend)
    lines = elided(str(state.agent.home), width - 2), " · ".join(filter(None, facts)), summary.needs
    return [Row(f" {line}", Tone.QUIET, wrap=False) for line in lines]


def _name(state: MemoryState, is_one_project: bool) -> str:
    name, project = state.agent.name, state.agent.project.name
    is_said = "/" in name or name in (project, project.removeprefix("."))
    return name if is_one_project or is_said else f"{project}/{name}"
