"""The list of agents, and the list of one agent's problems."""

from ...curate.state import MemoryState
from ...model.limits import Pressure
from ...model.meters import figure, memory_tokens
from ...model.paths import shown
from ..live import View
from .rows import Row, Tone


def agent_rows(view: View) -> list[Row]:
    rows = []
    for key, state in view.states.items():
        over = [m.level.title.lower() for m in state.meters if m.pressure is Pressure.OVER]
        cost = figure(memory_tokens(state.meters), state.total_is_exact)
        life = ("● ", Tone.GOOD) if state.snapshot.alive else ("○ ", Tone.QUIET)
        tail = (
            (f"{', '.join(over)} over  " if over else "", Tone.BAD),
            (f"{state.agent.runtime:12}", Tone.QUIET),
            (f"{cost:>8} tok/turn", Tone.PLAIN),
        )
        rows.append(Row(state.agent.name, Tone.STRONG, key, (life,), tail, wrap=False))
    return rows


def problem_rows(state: MemoryState, trouble: str) -> list[Row]:
    rows = [Row(trouble, Tone.BAD)] if trouble else []
    for problem in state.snapshot.problems:
        rows.append(Row(shown(problem.path, state.agent.project), Tone.STRONG))
        rows.append(Row(problem.message, Tone.WARNING, lead=(("  ", Tone.PLAIN),)))
    return rows or [Row("Every file of this agent can be read and loaded.")]
