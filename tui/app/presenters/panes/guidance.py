"""What the main screen tells a newcomer: what each layer is, and what to do next."""

from typing import TYPE_CHECKING

from ....model.layers import Level
from ....model.paths import shown
from ...glossary import LAYERS, QUEUES, SYMBOLS
from ...keyboard.actions import key_of
from ..rows import Row, Span, Tone, divider

if TYPE_CHECKING:
    from ....curate.state import MemoryState
    from ...background.live import Queues

_MARGIN: tuple[Span, ...] = (("  ", Tone.PLAIN),)
_MOST_TITLES = 3
_SIGNS = "▲!≈↻+⚠"
_EMPTY = {
    Level.CONVERSATION: "No turns have been recorded.",
    Level.PAD: "The pad is empty.",
    Level.IDENTITY: "This agent has no identity file.",
    Level.CODEX: "No entries yet.",
    Level.LIBRARY: "This agent has no skills.",
    Level.NETWORK: "This agent works alone.",
    Level.WORLD: "No searches, pages or links yet.",
}
_FILLED_BY = {
    Level.CONVERSATION: "They appear here once the runtime keeps a transcript of a session.",
    Level.PAD: "Notes appear here as the agent writes them.",
    Level.IDENTITY: "A lasting rule of the pad can be stored here.",
    Level.CODEX: "Trimming the pad, or the verdict “topic”, makes them.",
    Level.LIBRARY: "A procedure in the pad or the codex can become one.",
    Level.NETWORK: "Its subagents and correspondents appear here when it has any.",
    Level.WORLD: "What the agent looks up, and the links in its memory, appear here.",
}
#: By layer, the actions that fill it, each with what it does.
_NEXT = {
    Level.CONVERSATION: (("layer_1", "see what it remembers between sessions"),),
    Level.PAD: (("edit_file", "write the first note yourself"),),
    Level.IDENTITY: (("layer_1", "go to the pad"), ("store", "store a note of it upward")),
    Level.CODEX: (("trim_queue", "see what can leave the pad"), ("p6_queue", "sort new notes")),
    Level.LIBRARY: (("layer_3", "go to the codex"), ("store", "store an entry as a skill")),
    Level.NETWORK: (("agents", "list all the agents that were found"),),
    Level.WORLD: (("search", "search the other layers"),),
}


def about_layer(state: "MemoryState", level: Level) -> list[Row]:
    """For the end of a layer's text."""
    layer = state.snapshot[level]
    return [] if layer.is_absent else _about(level, layer.remark)


def empty_layer(state: "MemoryState", level: Level) -> list[Row]:
    layer, headline = state.snapshot[level], _EMPTY[level]
    if level is Level.PAD and not layer.documents:
        headline = f"There is no pad to read at {shown(state.memory.pads[0], state.agent.project)}."
    rows = [Row(), Row(headline, Tone.STRONG, lead=_MARGIN)]
    if layer.is_absent or (layer.remark and level is Level.IDENTITY):
        return [*rows, Row(layer.remark, lead=_MARGIN), *_about(level)]
    rows += [Row(_FILLED_BY[level], lead=_MARGIN), Row()]
    rows += (_offer(name, doing) for name, doing in _NEXT[level])
    return [*rows, *about_layer(state, level)]


def nothing_here(level: Level) -> Row:
    """For a pane with no outline. The detail view says more."""
    return Row(_EMPTY[level], Tone.QUIET, wrap=False)


def aside_rows(level: Level, queues: "Queues | None") -> list[Row]:
    """For a wide terminal: what waits for the person, and what they are looking at."""
    rows = []
    for name, term in QUEUES.items():
        waiting = queues[name] if queues else []  # type: ignore[index]
        said = "…" if queues is None else f"{len(waiting):,} waiting" if waiting else "✓ none"
        tail = ((said, Tone.WARNING if waiting else Tone.QUIET),)
        lead = ((f"{key_of(f'{name}_queue')} ", Tone.ACCENT),)
        rows += [Row(term.name, Tone.STRONG, lead=lead, tail=tail, wrap=False), _quiet(term.phrase)]
        for proposal in waiting[:_MOST_TITLES]:
            title = " ".join(proposal.idea.title.split())
            rows.append(Row(title, lead=(("  · ", Tone.FRAME),), wrap=False))
        rows.append(Row())
    rows += [divider("The seven layers")]
    rows += [_quiet("Each is cheaper to keep, and slower to reach, than the one before."), Row()]
    for number, term in LAYERS.items():
        lead = ((f"{key_of(f'layer_{number}')} ", Tone.ACCENT),)
        tone = Tone.HEADING if number == level else Tone.PLAIN
        rows.append(Row(term.name, tone, lead=lead, tail=((term.phrase, Tone.QUIET),), wrap=False))
    rows += [Row(), Row(LAYERS[level].meaning, lead=_MARGIN), Row(), divider("Signs")]
    return rows + [
        Row(SYMBOLS[x].phrase, Tone.QUIET, lead=((f"{x} ", Tone.PLAIN),)) for x in _SIGNS
    ]


def _about(level: Level, remark: str = "") -> list[Row]:
    meaning = f"{LAYERS[level].meaning} {remark}".strip()
    return [Row(), divider(f"What the {level.title} is"), _quiet(meaning)]


def _quiet(text: str) -> Row:
    return Row(text, Tone.QUIET, lead=_MARGIN)


def _offer(name: str, doing: str) -> Row:
    return Row(doing, lead=(*_MARGIN, (f"{key_of(name)}  ", Tone.ACCENT)))
