"""One agent's problems. Those that a conversion would end can be selected."""

from ...curate.state import MemoryState
from ...model.paths import shown
from ..keyboard.actions import key_of
from .rows import Row, Tone

_INDENT = (("  ", Tone.PLAIN),)


def problem_rows(state: MemoryState, trouble: str) -> list[Row]:
    """A row's key is the path of the file to convert."""
    rows = [Row(trouble, Tone.BAD)] if trouble else []
    if notice := state.snapshot.telemetry.notice:
        rows.append(Row(notice, Tone.WARNING))
    for problem in sorted(state.snapshot.problems, key=lambda problem: not problem.can_convert):
        name = shown(problem.path, state.agent.project)
        if problem.can_convert:
            rows.append(
                Row(name, Tone.STRONG, str(problem.path), tail=((" convert", Tone.ACCENT),))
            )
        else:
            rows.append(Row(name, Tone.STRONG))
        rows.append(Row(problem.message, Tone.WARNING, lead=_INDENT))
    advice = f"To check what the files say, close this and open Health with {key_of('health')}."
    return rows or [
        Row("Every file of this agent can be read and loaded."),
        Row(advice, Tone.QUIET),
    ]
