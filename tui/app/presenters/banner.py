"""The top line: where you are, and what the memory costs."""

from ...curate.state import MemoryState
from ...model.meters import figure, memory_tokens
from ...model.visible import counted, excerpt
from .rows import Row, Span, Tone

_LIFE: dict[bool | None, Span] = {
    True: ("  ● running", Tone.GOOD),
    False: ("  ○ stopped", Tone.QUIET),
    None: ("", Tone.QUIET),
}


def banner(state: MemoryState, problems: int, read_only: bool, is_wide: bool) -> Row:
    agent = state.agent
    project = agent.project.name
    lead: list[Span] = [(" sevenfold  ", Tone.ACCENT)] if is_wide else [(" ", Tone.PLAIN)]
    if project != agent.name:
        lead.append((f"{excerpt(project, 30 if is_wide else 12)} › ", Tone.QUIET))
    lead += [(excerpt(agent.name, 30 if is_wide else 16), Tone.STRONG), _LIFE[state.snapshot.alive]]
    if is_wide:
        lead.append((f"  {agent.runtime}", Tone.QUIET))
    tail: list[Span] = [(" read-only ", Tone.WARNING)] if read_only else []
    if problems:
        tail.append((f" ! {counted(problems, 'problem')} ", Tone.WARNING))
    tail += [
        (" memory ", Tone.QUIET),
        (figure(memory_tokens(state.meters), state.total_is_exact), Tone.STRONG),
        (f" tok/turn · {state.tokenizer.name.removesuffix('_base')} ", Tone.QUIET),
    ]
    return Row(lead=tuple(lead), tail=tuple(tail), wrap=False)
