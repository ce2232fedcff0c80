"""The table of agents."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len

from ...curate.state import MemoryState
from ...curate.urgency import Summary, Urgency
from ...model.layers import LOADED_WHOLE, Level
from ...model.meters import rounded
from ...model.times import ago, short_age
from ...model.visible import counted, visible
from ..glossary import LAYERS
from .crumbs import crumbs
from .lazy_rows import Lazy, LazyRows
from .panes.frames import meter_line
from .panes.items import life_mark
from .panes.meters import gauge
from .rows import Row, Span, Tone, column, elided, labelled, width_of

_TONES = {
    Urgency.ALERT: Tone.BAD,
    Urgency.CUT: Tone.BAD,
    Urgency.OVER_BUDGET: Tone.BAD,
    Urgency.GROWING: Tone.WARNING,
    Urgency.REVIEWS_WAITING: Tone.PLAIN,
    Urgency.NONE: Tone.QUIET,
}
_WIDE, _VAST = 110, 170
_GAUGE_WIDTH, _METER_WIDTH = 15, 58


class Standing(NamedTuple):
    """A summary, with all of it that the whole table depends on."""

    summary: Summary
    rank: tuple[Urgency, float]
    daily: int
    names: tuple[str, str]
    """Within its project, and among several."""
    written: float | None

    @classmethod
    def of(cls, summary: Summary, old: "Standing | None" = None) -> "Standing":
        state, worst = summary.state, summary.worst
        name, project = state.agent.name, state.agent.project.name
        is_said = "/" in name or name in (project, project.removeprefix("."))
        names = visible(name), visible(name if is_said else f"{project}/{name}")
        written = (
            old.written if old and old.summary.state is state else state.snapshot.last_written()
        )
        return cls(summary, (worst.urgency, -worst.size), state.tokens_per_day or 0, names, written)


class Ranking(NamedTuple):
    standings: list[Standing]
    """The most urgent first."""
    keys: list[str]
    is_one_project: bool
    name_width: int
    running: int
    counted: int
    """How many have had their queues counted."""
    daily: int

    @classmethod
    def of(cls, given: Iterable[Standing]) -> "Ranking":
        standings = sorted(given, key=lambda standing: standing.rank)
        states = [standing.summary.state for standing in standings]
        is_one = len({state.agent.project for state in states}) == 1
        return cls(
            standings,
            [state.agent.key for state in states],
            is_one,
            max(len("agent"), *(cell_len(each.names[not is_one]) for each in standings)),
            sum(bool(state.snapshot.alive) for state in states),
            sum(each.summary.waiting is not None for each in standings),
            sum(each.daily for each in standings),
        )


def agents_banner(ranking: Ranking, everywhere: bool, unread: int, width: int) -> Row:
    number = len(ranking.keys)
    tail = "", Tone.QUIET
    if unread:
        tail = f" reading {unread:,} more… ", Tone.WARNING
    elif ranking.counted < number:
        tail = f" counting reviews… {ranking.counted} of {number} ", Tone.WARNING
    elif ranking.daily:
        tail = f" memory costs {rounded(ranking.daily, exact=False)} tokens a day ", Tone.QUIET
    place = ranking.standings[0].summary.state.agent.project.name
    note = f"{counted(number, 'agent')}, {ranking.running} running"
    whose = "this machine" if everywhere else place
    return crumbs(whose, "Agents", width, note, "the most urgent first", [tail])


def agent_table(ranking: Ranking, width: int) -> tuple[Row, LazyRows]:
    """The header and the rows. The wider the table, the more columns it has."""
    is_wide = width >= _WIDE
    name_width = min(ranking.name_width, 40 if is_wide else 22)
    levels = [*LOADED_WHOLE, Level.CODEX] if width - name_width >= _VAST - 20 else []
    levels = levels or [Level.PAD] * (width - name_width >= _WIDE - 10 or name_width <= 10)

    def columns(name: str, runtime: str, cost: str, spark: str, daily: str, age: str) -> list[Span]:
        return [
            (column(name, name_width), Tone.STRONG),
            (f"  {runtime:11}" * is_wide, Tone.QUIET),
            (f" {cost:>8}", Tone.PLAIN),
            (f" {spark:8}" * is_wide, Tone.ACCENT),
            (f" {daily:>7}" * bool(ranking.daily), Tone.QUIET),
            (f" {age:>4}  ", Tone.QUIET),
        ]

    def row(number: int) -> Row:
        summary, rank, _, names, written = ranking.standings[number]
        state, spark = summary.state, summary.growth.memory.sparkline(8)
        name, runtime = names[not ranking.is_one_project], state.agent.runtime
        age = short_age(written) if written else ""
        cells = columns(name, runtime, state.cost, spark, summary.daily_cost, age)
        cells += (span for level in levels for span in _gauge(state, level))
        lead = (life_mark(state.snapshot.alive), *cells)
        return Row(summary.needs or "–", _TONES[rank[0]], state.agent.key, lead, wrap=False)

    titles = [text for text, _ in columns("agent", "runtime", "tok/turn", "", "tok/day", "age")]
    titles += (level.title.lower().ljust(_GAUGE_WIDTH + 2) for level in levels)
    header = Row("  " + "".join(titles) + "needs a look", Tone.QUIET, wrap=False)
    return header, Lazy(ranking.keys, row)


def agent_facts(standing: Standing, home: Path, width: int) -> list[Row]:
    summary, state, written = standing.summary, standing.summary.state, standing.written
    trend = summary.growth.memory.trend(state.tokenizer.exact)
    facts = (state.agent.runtime, f"written {ago(written)}" if written else "", trend)
    needs = summary.needs or ("counting its reviews…" if summary.waiting is None else "nothing")
    folder = state.agent.home
    folder = "~" / folder.relative_to(home) if folder.is_relative_to(home) else folder
    return [
        labelled("Folder", elided(str(folder), width - 14)),
        labelled("Memory", " · ".join(filter(None, facts))),
        labelled("Needs", needs, _TONES[summary.worst.urgency]),
    ]


def layer_rows(state: MemoryState) -> list[Row]:
    """For a tall terminal: the selected agent's meters."""
    meters = ((level, meter_line(state, level, _METER_WIDTH)[1:]) for level in Level)
    return [Row(LAYERS[level].phrase, Tone.QUIET, lead=line, wrap=False) for level, line in meters]


def _gauge(state: MemoryState, level: Level) -> tuple[Span, ...]:
    spans = gauge(state, level, _GAUGE_WIDTH)
    return *spans, (" " * (_GAUGE_WIDTH + 2 - width_of(spans)), Tone.PLAIN)
