"""A person's changes to one step of a trim: what stays, how it is split, and where it goes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from ...language.similarity.subjects import Described
from ...model.errors import UsageError
from ...model.history.decisions import Decisions
from ...model.paths import slug
from ...model.snapshot import Role
from ...model.visible import one_line
from ..proposal import Proposal, work_out
from ..state import MemoryState
from .bundles import Bundler
from .filing import Destination, Move, Part
from .outlets import Outlets
from .step import idea_for

_OFFERED_ENTRIES = 8
#: A move of more sections than this is split in two, and not into every section.
_FEW_SECTIONS = 4
_LONGEST_TITLE = 80
#: A file's name is cut short, and must still have room for a number.
_NUMBERED = 34
_SAMPLE = 4000


class Steering:
    def __init__(self, move: Move, state: MemoryState, decisions: Decisions) -> None:
        self._move, self._state, self._decisions = move, state, decisions

    def proposal(self) -> Proposal:
        idea = idea_for(self._move, self._state)
        if not self._outlets.pays(self._move):
            idea = replace(idea, cautions=("This saves too little to pay for its pointer.",))
        proposal = work_out(idea, self._state)
        return proposal if idea.blocks else replace(proposal, blocked="Every sentence stays.")

    def toggled(self, key: str) -> Move:
        move = self._move
        section = next(p.section for p in move.parts if any(key in line.keys for line in p.lines))
        if key in move.leaving:
            needed = section.in_context({key})
            return replace(move, leaving=move.leaving - needed, chosen=move.chosen | needed)
        if key in section.links:
            raise UsageError("This stays: another file is reached through it.")
        if key in section.with_parents(move.staying - {key}):
            raise UsageError("This stays as long as a line under it does.")
        return replace(move, leaving=move.leaving | {key}, chosen=move.chosen - {key})

    def split(self, titles: Collection[str]) -> list[Move]:
        """By section, or else in two. `titles` are the slugs of the plan's other new entries."""
        move = self._move
        shares = _shares([part for part in move.parts if _loses(part, move)], move)
        if len(shares) < 2:
            raise UsageError("This can't be split. Choose among its sentences instead.")
        found: list[Move] = []
        for parts in shares:
            keys = {key for part in parts for line in part.lines for key in line.keys}
            own = replace(move, parts=tuple(parts), leaving=move.leaving & keys)
            if move.destination.is_new:
                taken = {*titles, *(slug(other.destination.title) for other in found)}
                to = first = self._bundler.renamed(own, taken)
                number = 1
                while slug(to.title) in taken:
                    to = replace(first, title=f"{first.title[:_NUMBERED]} {(number := number + 1)}")
                own = replace(own, destination=to)
            found.append(own)
        return found

    def destinations(self) -> list[Destination]:
        """A new entry if there is room, the entries nearest in subject, the log and the vault."""
        move, outlets = self._move, self._outlets
        new = move.destination if move.destination.is_new else self._bundler.renamed(move)
        text = Described(move.content[:_SAMPLE], new.title)
        entries = outlets.ranked(text, _OFFERED_ENTRIES)
        return [
            *[new] * (outlets.room != 0),
            *(Destination(entry.title, new.hook, key=entry.key) for entry in entries),
            *map(outlets.shelf, (Role.SESSION_LOG, Role.VAULT)),
        ]

    def named(self, new: Destination, title: str) -> Destination:
        """The name of an entry that exists means that entry."""
        title = " ".join(one_line(title).split())
        if not any(map(str.isalnum, title)) or len(title) > _LONGEST_TITLE:
            raise UsageError(
                f"A name needs a letter or a digit, and at most {_LONGEST_TITLE} characters."
            )
        entry = self._outlets.called(title)
        return (
            Destination(entry.title, new.hook, key=entry.key)
            if entry
            else replace(new, title=title)
        )

    @cached_property
    def _outlets(self) -> Outlets:
        return Outlets(self._state, self._move.document, self._decisions)

    @cached_property
    def _bundler(self) -> Bundler:
        return Bundler(self._outlets, self._state.tokenizer, self._move.leaving)


def _loses(part: Part, move: Move) -> bool:
    return any(not move.leaving.isdisjoint(note.keys) for note in part.notes)


def _shares(parts: Sequence[Part], move: Move) -> list[Sequence[Part]]:
    if len(parts) > _FEW_SECTIONS:
        return [parts[: len(parts) // 2], parts[len(parts) // 2 :]]
    if len(parts) != 1:
        return [[part] for part in parts]
    (part,) = parts
    # A list stays with the line that introduces it.
    losing = [n for n, note in enumerate(part.notes) if not move.leaving.isdisjoint(note.keys)]
    cuts = [number for number in losing[1:] if not part.notes[number].lines[0].parent]
    if not cuts:
        return [parts]
    cut = min(cuts, key=lambda number: abs(number - losing[len(losing) // 2]))
    return [[Part(part.section, notes)] for notes in (part.notes[:cut], part.notes[cut:])]
