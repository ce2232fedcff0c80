"""The steps that shorten a file with no topics to move text to. Of each kind, the best first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from ...language.rules import POSSIBLE, is_rule, rule_chances
from ...model.blocks import Block, digest
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.limits import Limit, Pressure
from ...model.progress import paced
from ...model.receipt import Fate
from ...model.snapshot import Document, NewEntry, Role
from ...model.text.lines import to_lf
from ...model.text.statements import statements
from ...model.visible import counted
from ...runtimes.base import Memory
from ...runtimes.draft import Draft
from .. import moves
from ..classifying import cues
from ..classifying.older import OlderNotes
from ..classifying.verdicts import title_of
from ..proposal import Idea, Queue, Recipe
from ..state import MemoryState
from ..storing import upward_moves
from ..storing.parcel import Parcel
from ..storing.upward import Home, destinations
from .shedding_parcels import is_of_the_person, lasts, parcels, rules_of

#: In characters. Less than this frees too little to be worth a skill's line in the index.
_LEAST_FREED = 120
#: Nor is less than this worth the loss of what stands beside a rule.
_LEAST_SHED = 40
#: Each is weighed by a model. In a longer file, the oldest are looked at first.
_MOST_WEIGHED = 200
_LOSSY = "This is a loss: the agent will no longer know it. Only Sevenfold's history keeps it."


class Steps:
    def __init__(
        self, state: MemoryState, decisions: Decisions, document: Document, limit: Limit
    ) -> None:
        self.document = document
        self._state, self._decisions, self._limit = state, decisions, limit
        self._older = OlderNotes(state.snapshot, decisions)
        own = (note for note in self._older.written if note.path == document.path)
        self._notes = [note for note in own if self._older.may_change(note)]
        self._is_agents = document.path in (*state.memory.pads, state.memory.profile)
        self._layer = state.snapshot[state.snapshot.level_of(document.path) or Level.PAD]
        name = document.path.name if limit.paths else f"The {self._layer.level.title.lower()}"
        self._why = f"{name} is over its {'cap' if limit.paths else limit.name} ({limit})."
        if limit.pressure is not Pressure.OVER:
            self._why = f"{name} is nearly full ({limit}), and the agent can't write past its cap."

    def repeats(self) -> Iterator[Idea]:
        """Notes that another in the file opens with, word for word."""
        spare: dict[Block, None] = {}
        for note in paced(self._notes):
            for other in self._older.echoed_by(note):
                is_beside = (other.path, other.headings) == (note.path, note.headings)
                if not is_beside or other in spare or note.text.rstrip("* ").endswith((":", "：")):
                    continue
                if cues.repeats(note.text, other.text):
                    spare[note] = None
                    break
                if cues.repeats(other.text, note.text) and self._older.may_change(other):
                    spare[other] = None
        if gone := [n for n in spare if _subject("repeat", n) not in self._decisions.rejected]:
            idea = self._idea(
                "repeat",
                "Repeats",
                "It says these more than once.",
                gone,
                moves.rewrite(dict.fromkeys(gone, "")),
                f"Removes {counted(len(gone), 'repeat')}. The fullest copy of each stays.",
            )
            yield replace(idea, fates={note.id: Fate.KEPT for note in gone})

    def transfers(self) -> Iterator[Idea]:
        """Between the pad and the profile, which frees a file's own cap and saves no token."""
        memory, path = self._state.memory, self.document.path
        if not (memory.profile and self._is_agents and self._limit.paths):
            return
        is_profile = path == memory.profile
        home = memory.pads[0] if is_profile else memory.profile
        label = self._state.agent.label(home)
        notes = [note for note in self._sent if is_profile or is_of_the_person(note)]
        for note in sorted(notes, key=lambda n: (is_profile and is_of_the_person(n), -len(n.text))):
            why = f"{label} has room" if is_profile else f"This is about you, and {label} has room"
            effect = f"Moves it word for word to {label}, where it is still loaded on every turn."
            recipe = moves.transfer(note, home)
            yield self._idea(
                "transfer", f"To {home.name}: {title_of(note)}", f"{why}.", [note], recipe, effect
            )

    def skills(self) -> Iterator[Idea]:
        names: set[str] = set()
        if self._state.memory.lacks(Role.SKILL):
            return
        found = parcels(self.document, self._sent)
        for parcel, why in sorted(found, key=lambda each: -len(each[0].text)):
            left = {note: rules_of(note) for note in parcel.notes}
            card = destinations(self._state, parcel, Home.SKILL)[0].card
            if card is None or len(parcel.text) - sum(map(len, left.values())) < _LEAST_FREED:
                continue
            if card.title in names:
                card = replace(card, title=f"{card.title}-{digest(parcel.text)[:4]}")
            names.add(card.title)
            effect = "Moves it word for word to {destination}."
            if rules := sum(is_rule(x) for text in left.values() for x in statements(text)):
                effect += (
                    f" {counted(rules, 'rule')} in it {'stays' if rules == 1 else 'stay'} loaded."
                )
            recipe = partial(_to_skill, parcel, card, left)
            yield self._idea("skill", f"Skill: {card.title}", why, parcel.notes, recipe, effect)

    def removals(self) -> Iterator[Idea]:
        """Never of a rule or a person's instructions, nor for a budget that other files break."""
        is_pad = self.document.path in self._state.memory.pads
        if not (is_pad or (self._is_agents and self._limit.paths)):
            return
        left = {note: rules_of(note) for note in self._notes[:_MOST_WEIGHED]}
        freed = {note: len(note.text) - len(rules) for note, rules in left.items()}
        fit = (note for note, rules in left.items() if not rules or freed[note] >= _LEAST_SHED)
        # What stands beside a rule may be its reason, so it goes after the notes that have none.
        for note in sorted(fit, key=lambda note: (bool(left[note]), _worth(note))):
            title, effect, recipe = "Forget", "Removes it", moves.remove(note)
            what = "it reads as true only for a while" if lasts(note) < 1 / 2 else "it is no rule"
            if left[note]:
                title, effect = "Keep only the rules", "Removes all of it but its rules"
                what, recipe = "only part of it is a rule", moves.rewrite({note: left[note]})
            idea = self._idea(
                "removal",
                f"{title}: {title_of(note)}",
                f"{self._state.memory.lacks(Role.TOPIC)} Of what is left this seems the least "
                f"needed: {what}.",
                [note],
                recipe,
                f"{effect}, which frees {counted(freed[note], 'character')}.",
            )
            yield replace(idea, fates={note.id: Fate.DROPPED}, cautions=(_LOSSY,))

    @cached_property
    def _sent(self) -> list[Block]:
        """Text that the runtime withholds as unsafe must not reach the agent by another way."""
        text, loads = to_lf(self._layer.text), self.document.loads
        return [n for n in self._notes[:_MOST_WEIGHED] if not loads(n) or n.text.strip() in text]

    def _idea(
        self, kind: str, title: str, why: str, notes: Sequence[Block], recipe: Recipe, effect: str
    ) -> Idea:
        subjects = tuple(_subject(kind, note) for note in notes)
        return Idea(Queue.TRIM, title, f"{self._why} {why}", (*notes,), subjects, recipe, effect)


def _subject(kind: str, note: Block) -> str:
    return digest(kind, note.id)


def _worth(note: Block) -> float:
    risk = max(rule_chances(note).values(), default=0)
    return lasts(note) + risk * (risk >= POSSIBLE)


def _to_skill(
    parcel: Parcel, card: NewEntry, left: dict[Block, str], memory: Memory, draft: Draft
) -> None:
    upward_moves.to_skill(
        parcel, card, memory, draft, {n: text for n, text in left.items() if text}
    )
