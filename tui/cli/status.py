"""Print the meters of every agent."""

from argparse import ArgumentParser, Namespace

from ..curate.state import MemoryState
from ..model.limits import Pressure
from ..model.meters import Meter, figure, memory_tokens
from ..model.paths import shown
from .options import add_budget, add_json, open_workspace
from .output import emit, emit_json, tokenizer_json

_WARNINGS = {Pressure.OK: "", Pressure.NEAR: " (near)", Pressure.OVER: " (OVER)"}


def configure(parser: ArgumentParser) -> None:
    add_budget(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    states = workspace.states(options.agent)
    problems = dict.fromkeys(problem for state in states for problem in state.snapshot.problems)
    if options.json:
        emit_json(
            {
                "tokenizer": tokenizer_json(workspace),
                "agents": [_agent_json(state) for state in states],
                "problems": [{"path": str(p.path), "message": p.message} for p in problems],
            }
        )
        return 0
    for state in states:
        _print_agent(state)
    for problem in problems:
        emit(f"Problem: {shown(problem.path, states[0].agent.project)}: {problem.message}")
    emit(workspace.counting_method)
    return 0


def _agent_json(state: MemoryState) -> dict[str, object]:
    return {
        "name": state.agent.name,
        "runtime": state.agent.runtime,
        "path": str(state.agent.home),
        "running": state.snapshot.alive,
        "layers": [_meter_json(meter) for meter in state.meters],
    }


def _meter_json(meter: Meter) -> dict[str, object]:
    return {
        "layer": meter.level.value,
        "name": meter.level.title,
        "prompt_tokens": meter.prompt_tokens,
        "stored_tokens": meter.stored_tokens,
        "cut_tokens": meter.cut_tokens,
        "exact": meter.exact,
        "limits": [
            {"name": limit.name, "used": limit.used, "limit": limit.cap, "unit": limit.unit.value}
            for limit in meter.limits
        ],
    }


def _print_agent(state: MemoryState) -> None:
    life = {True: ", running", False: ", not running", None: ""}[state.snapshot.alive]
    total = figure(memory_tokens(state.meters), state.total_is_exact)
    emit(f"{state.agent.name} ({state.agent.runtime}{life}): memory costs {total} tokens a turn")
    emit(f"  {'':14}{'sent':>9}{'stored':>9}{'cut':>8}")
    for meter in state.meters:
        limits = ", ".join(f"{limit}{_WARNINGS[limit.pressure]}" for limit in meter.shown_limits)
        sent, stored = figure(meter.prompt_tokens, meter.exact), state.figure(meter.stored_tokens)
        cut = state.figure(meter.cut_tokens) if meter.cut_tokens else ""
        name = f"{meter.level.value} {meter.level.title}"
        emit(f"  {name:14}{sent:>9}{stored:>9}{cut:>8}  {limits}".rstrip())
    emit()
