"""The palette's list: every command by group, or the best fits first."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len

from ...model.visible import one_line
from ..keyboard.commands import Command, Group
from ..keyboard.fuzzy import fit
from .lazy_rows import LazyRows
from .rows import Row, Span, Tone, divider, elided

_NARROWEST, _WIDEST = 14, 27
_BEST = 8
_LONGEST_TITLE = 44
#: A command's number and the letters of its title that fit, or a group's heading.
_Entry = tuple[int, frozenset[int]] | Group


def command_rows(commands: Sequence[Command], query: str) -> Sequence[Row]:
    """Each row's key is its command's number."""
    entries = _fitting(commands, query) if query.strip() else _grouped(commands)
    if not entries:
        return [Row("Nothing is called that. Try an action, a layer or an agent.", Tone.QUIET)]

    # The best fits set the column. A title that is wider pushes only its own row.
    best = (commands[entry[0]] for entry in entries[:_BEST] if not isinstance(entry, Group))
    width = min(max(_NARROWEST, *(cell_len(each.title) for each in best)), _WIDEST)

    def row(number: int) -> Row:
        if isinstance(entry := entries[number], Group):
            return divider(entry)
        command = commands[entry[0]]
        is_long = not query.strip() and command.group in (Group.AGENTS, Group.LOOK)
        return _row(entry[0], command, entry[1], _WIDEST if is_long else width)

    return LazyRows(["" if isinstance(e, Group) else str(e[0]) for e in entries], row)


def _grouped(commands: Sequence[Command]) -> list[_Entry]:
    entries: list[_Entry] = []
    for group, own in groupby(enumerate(commands), lambda each: each[1].group):
        entries += [group, *((number, frozenset[int]()) for number, _ in own)]
    return entries


def _fitting(commands: Sequence[Command], query: str) -> list[_Entry]:
    """One that can't be run keeps its rank, or the next best would be run in its place."""
    ranked = [
        (found.rank, bool(each.why_not), number, found.letters)
        for number, each in enumerate(commands)
        if (found := fit(query, each.title, each.aliases, each.description))
    ]
    return [(number, letters) for *_, number, letters in sorted(ranked)]


def _row(number: int, command: Command, letters: frozenset[int], width: int) -> Row:
    title = elided(one_line(command.title), _LONGEST_TITLE)
    tone = Tone.QUIET if command.why_not else Tone.PLAIN
    marked = letters if title == command.title else frozenset()
    lead: list[Span] = [(" ", tone)]
    for fits, run in groupby(enumerate(title), lambda each: each[0] in marked):
        lead.append(("".join(letter for _, letter in run), Tone.HEADING if fits else tone))
    lead.append((" " * (max(width - cell_len(title), 0) + 2), tone))
    text = f"Not now. {command.why_not}" if command.why_not else command.description
    tail = ((f" {command.key} ", Tone.QUIET if command.why_not else Tone.ACCENT),)
    return Row(text, Tone.QUIET, str(number), tuple(lead), tail, wrap=False)
