"""Turns, molts, agents and sources: each as a line of a pane, and in full."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ....model.snapshot import Item, ItemKind
from ....model.times import ago, short_age
from ....model.visible import counted, excerpt
from ...keyboard.actions import key_of
from ..rows import Row, Span, Tone, divider, labelled
from .sight import is_measured

if TYPE_CHECKING:
    from ....curate.state import MemoryState

States = Mapping[str, "MemoryState"]

_MARKS: dict[ItemKind, Span] = {
    ItemKind.MOLT: ("◆ ", Tone.ACCENT),
    ItemKind.BROKEN: ("! ", Tone.WARNING),
    ItemKind.MAIL: ("mail ", Tone.QUIET),
    ItemKind.SEARCH: ("search ", Tone.QUIET),
    ItemKind.PAGE: ("read   ", Tone.QUIET),
    ItemKind.LINK: ("link   ", Tone.QUIET),
}
_TONES = {ItemKind.MOLT: Tone.ACCENT, ItemKind.BROKEN: Tone.WARNING, ItemKind.MAIL: Tone.QUIET}
_SOURCES = (ItemKind.SEARCH, ItemKind.PAGE, ItemKind.LINK)
_LIFE = {True: "running", False: "not running", None: "no sign either way"}


def life_mark(alive: bool | None) -> Span:
    return ("● ", Tone.GOOD) if alive else ("· " if alive is None else "○ ", Tone.QUIET)


def branches(items: Sequence[Item]) -> dict[str, str]:
    """The lines that lead to each item of a tree, by its key."""
    found = {}
    continued: set[int] = set()
    for item in reversed(items):
        if item.depth:
            stems = "".join("│ " if depth in continued else "  " for depth in range(1, item.depth))
            found[item.key] = stems + ("├ " if item.depth in continued else "└ ")
        continued = {depth for depth in continued if depth < item.depth} | {item.depth}
    return found


def item_row(state: "MemoryState", states: States, item: Item, branch: str) -> Row:
    mark, tone = _MARKS.get(item.kind, ("", Tone.PLAIN)), _TONES.get(item.kind, Tone.PLAIN)
    tail = f" {short_age(item.time)}" if item.time else ""
    if item.kind is ItemKind.AGENT:
        other = states.get(item.agent)
        mark = life_mark(item.life(other.snapshot if other else None))
        tone = Tone.STRONG if item.agent == state.agent.key else tone
        tail = f" {other.cost}" if other and is_measured(other) else tail
    elif item.kind in _SOURCES:
        tail = " cited" * bool(item.cited_by)
    lead = (branch, Tone.FRAME), mark
    return Row(
        item.label, tone, item.key, lead, ((tail, Tone.QUIET),), wrap=False, is_verbatim=True
    )


def item_facts(state: "MemoryState", states: States, item: Item) -> Iterator[Row]:
    """What is known of it besides its text."""
    other = states.get(item.agent)
    if item.kind is ItemKind.AGENT:
        yield labelled("Life", _LIFE[item.life(other.snapshot if other else None)])
        if other and is_measured(other):
            yield labelled("Memory", f"{other.cost} tokens a turn")
            yield labelled("Context", other.context.fill)
            yield labelled("Pace", other.pace)
    if item.time and item.kind is not ItemKind.TURN:
        yield labelled("When" if item.kind is ItemKind.MOLT else "Last", ago(item.time))
    if other and item.agent != state.agent.key:
        yield Row(f"{key_of('open')} goes to {other.agent.name}.", Tone.ACCENT)
    if item.kind in _SOURCES:
        yield from _citations(state, item)


def _citations(state: "MemoryState", item: Item) -> Iterator[Row]:
    if not item.cited_by:
        yield Row("No memory cites it, so it is lost at the next molt or compaction.", Tone.QUIET)
        return
    yield divider(f"cited in {counted(len(item.cited_by), 'place')}", Tone.ACCENT)
    for path, line in item.cited_by:
        level, file = state.snapshot.level_of(path), state.reading.file(path)
        layer = "" if level is None else f"{level.title} · "
        yield Row(f"{layer}{state.agent.label(path)}:{line}", Tone.STRONG)
        yield from (
            Row(excerpt(text, 400), is_verbatim=True)
            for text in (file.text if file else "").split("\n")[line - 1 : line]
        )
