"""Print what each layer costs, and any problems with files."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..model.errors import RefusedError
from ..model.layers import Level
from ..model.limits import Limit, Pressure
from ..model.meters import Meter, figure
from ..model.paths import shown
from ..model.times import ago
from ..model.visible import counted, one_line
from .options import add_all, add_budget, add_json, open_workspace
from .output import emit, emit_json, emit_table, tokenizer_json, warn
from .status_json import agent_json, summary_json

if TYPE_CHECKING:
    from ..curate.state import MemoryState
    from ..curate.urgency import Summary
    from ..workspace import Workspace

_WARNINGS = {Pressure.OK: "", Pressure.NEAR: " (near)", Pressure.OVER: " (OVER)"}
_LIFE = {True: ", running", False: ", not running", None: ""}


def configure(parser: ArgumentParser) -> None:
    add_all(parser)
    add_budget(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    states = workspace.states(options.agent)
    summaries = _summaries(workspace, options.agent) if options.everywhere else []
    found = (problem for state in states for problem in state.snapshot.problems)
    problems = dict.fromkeys((*found, *workspace.skipped))
    if options.json:
        emit_json(
            {
                "tokenizer": tokenizer_json(workspace),
                "agents": [*map(summary_json, summaries)] or [*map(agent_json, states)],
                "problems": [{"path": str(p.path), "message": p.message} for p in problems],
            }
        )
        return 0
    if summaries:
        header = ("agent", "project", "runtime", ">tok/turn", ">tok/day", ">age", "needs a look")
        emit_table([header, *map(_row, summaries)])
        emit()
    else:
        for state in states:
            _print_agent(state)
    for notice in dict.fromkeys(filter(None, (s.snapshot.telemetry.notice for s in states))):
        emit(f"Notice: {notice}")
    for problem in problems:
        where = problem.path if summaries else shown(problem.path, states[0].agent.project)
        emit(f"Problem: {one_line(str(where))}: {one_line(problem.message)}")
    emit(workspace.counting_method)
    return 0


def _summaries(workspace: Workspace, name: str | None) -> list[Summary]:
    from ..curate.urgency import Summary, most_urgent_first

    states, waiting = workspace.states(name), {}
    alerts: Counter[str] = Counter()
    try:
        waiting = {state.agent.key: workspace.waiting(state.agent.key) for state in states}
        alerts.update(alert.agent for alert in workspace.timeline.alerts(waiting))
    except RefusedError as error:
        warn(f"Growth and reviews are left out. {error.message}")
    return most_urgent_first(
        Summary(s, workspace.growth(s), waiting.get(s.agent.key), alerts[s.agent.key])
        for s in states
    )


def _row(summary: Summary) -> tuple[str, ...]:
    state = summary.state
    return (
        state.agent.name + " ●" * bool(state.snapshot.alive),
        state.agent.project.name,
        state.agent.runtime,
        state.cost,
        summary.daily_cost,
        summary.age,
        summary.needs,
    )


def _print_agent(state: MemoryState) -> None:
    agent, now, later = one_line(state.agent.name), state.cost, state.next_cost
    emit(
        f"{agent} ({state.agent.runtime}{_LIFE[state.snapshot.alive]}): memory costs "
        f"{now} tokens a turn" + (f", and {later} once it reloads" if now != later else "")
    )
    emit(f"  {'':14}{'sent':>9}{'stored':>9}{'cut':>8}")
    for meter in state.meters:
        limits = ", ".join(_against(limit) for limit in meter.shown_limits)
        is_whole = not state.snapshot[meter.level].is_partial
        sent = figure(meter.prompt_tokens, meter.exact)
        stored = figure(meter.stored_tokens, state.tokenizer.exact and is_whole)
        cut = state.figure(meter.cut_tokens) if meter.cut_tokens else ""
        name = f"{meter.level.value} {meter.level.title}"
        emit(f"  {name:14}{sent:>9}{stored:>9}{cut:>8}  {limits}".rstrip())
        for remark in _remarks(state, meter):
            emit(f"      {one_line(remark)}")
    for line in _totals(state):
        emit(f"  {line}")
    emit()


def _against(limit: Limit) -> str:
    """A limit on some files is named, since its layer may have several."""
    if not limit.paths:
        return f"{limit}{_WARNINGS[limit.pressure]}"
    return f"{one_line(limit.name)} {limit.fill:.0%}: {limit}{_WARNINGS[limit.pressure]}"


def _remarks(state: MemoryState, meter: Meter) -> Iterator[str]:
    layer = state.snapshot[meter.level]
    for document in layer.documents:
        if document.cut:
            yield f"{state.agent.label(document.path)}: {document.loss}"
    if meter.held_tokens is not None:
        held = state.figure(meter.held_tokens)
        yield f"edited, not yet loaded: the agent holds {held} tokens until {layer.reloads}"
    if layer.unseen:
        listing = f"`sevenfold list --layer {meter.level.value}`"
        yield f"{counted(layer.unseen, 'entry', 'entries')} hidden from the agent: see {listing}"
    if (
        layer.remark
        and Level.PAD <= layer.level <= Level.LIBRARY
        and any((layer.text, *layer.stored))
    ):
        yield layer.remark


def _totals(state: MemoryState) -> Iterator[str]:
    if state.holds_unknown:
        yield "Its record does not say what it has loaded, so these are the next load's figures."
    if state.context.fixed_parts:
        yield f"Context: {state.context}"
    if state.calls_per_day is not None:
        yield f"Pace: {state.pace}"
    if written := state.snapshot.last_written():
        yield f"Last written {ago(written)}."
