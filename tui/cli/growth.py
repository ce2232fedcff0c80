"""Print how each layer has grown, from the history."""

from argparse import ArgumentParser, Namespace

from ..curate.state import MemoryState
from ..model.history.growth import Growth
from ..model.layers import Level
from ..model.meters import figure
from ..model.times import ago, iso
from .options import add_all, add_json, open_workspace
from .output import emit, emit_json, emit_table, tokenizer_json

_SPARK_WIDTH = 24


def configure(parser: ArgumentParser) -> None:
    add_all(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    workspace = open_workspace(options)
    workspace.record()
    growths = [(state, workspace.growth(state)) for state in workspace.states(options.agent)]
    if options.json:
        agents = [_json(*pair) for pair in growths]
        emit_json({"tokenizer": tokenizer_json(workspace), "agents": agents})
        return 0
    for state, growth in growths:
        named = [(f"  {level.value} {level.title}", growth.layer(level)) for level in Level]
        rows = [
            (
                name,
                figure(series.last, state.total_is_exact),
                series.kind,
                series.sparkline(_SPARK_WIDTH),
                series.trend(state.total_is_exact),
            )
            for name, series in (("  Memory", growth.memory), *named)
        ]
        emit_table([(state.agent.name, ">tokens", "", "", ""), *rows])
        emit(f"  First recorded {ago(growth.samples[0].time)}. Pace: {state.pace}\n")
    return 0


def _json(state: MemoryState, growth: Growth) -> dict[str, object]:
    return {
        "name": state.agent.name,
        "tokens_per_day": state.tokens_per_day,
        "calls": {day.isoformat(): n for day, n in sorted(state.snapshot.telemetry.calls.items())},
        "samples": [
            {"time": iso(sample.time), "prompt_tokens": sample.sent, "stored_tokens": sample.stored}
            for sample in growth.samples
        ],
    }
