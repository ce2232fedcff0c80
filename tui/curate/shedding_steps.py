"""The steps that shorten a file with no topics to move text to. Of each kind, the best first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby

from ..language.belonging import weigh
from ..language.rules import POSSIBLE, is_rule, rule_chances
from ..model.blocks import BULLET, Block, Kind, digest, normalise
from ..model.decisions import Decisions
from ..model.layers import Level
from ..model.limits import Limit
from ..model.lines import to_lf
from ..model.receipt import Fate
from ..model.snapshot import Document, NewEntry, Role
from ..model.statements import sentences, statements
from ..model.visible import counted
from ..runtimes.base import Memory
from ..runtimes.draft import Draft
from . import cues, moves, upward_moves
from .older import OlderNotes
from .parcel import Parcel, as_written
from .proposal import Idea, Queue, Recipe, Verdict
from .state import MemoryState
from .upward import Home, destinations
from .verdicts import title_of

#: In characters. Less than this frees too little to be worth a skill's line in the index.
_LEAST_FREED = 120
_REFERENCE_STATEMENTS = 3
#: Each is weighed by a model. In a longer file, the oldest are looked at first.
_MOST_WEIGHED = 200
_STEP = re.compile(r"(?:^|\s)\(?\d{1,2}[.)]\s|→|->|\bthen\b|\bpoi\b|然后|\d[、．]", re.IGNORECASE)
_OF_THE_PERSON = re.compile(
    r"\W*(?:(?:the )?(?:user|owner)(?:['’]s)?[ :]|(?:prefers|likes|dislikes|hates|lives in)\b"
    r"|l['’]utente\b|utente:|preferisce\b|用户(?!表|名|组|数|端|接口|服务|登录))"
    r"(?!(?:table|service|account|input|data|id|agent|auth\w*|session|model)s?\b)",
    re.IGNORECASE,
)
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

    def repeats(self) -> Iterator[Idea]:
        """Notes that another in the file opens with, word for word."""
        spare: dict[Block, None] = {}
        for note in self._notes:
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
        notes = [note for note in self._sent if is_profile or _is_of_the_person(note)]
        for note in sorted(
            notes, key=lambda n: (is_profile and _is_of_the_person(n), -len(n.text))
        ):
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
        for parcel in sorted(self._parcels(), key=lambda parcel: -len(parcel.text)):
            if len(parcel.text) < _LEAST_FREED or not (why := _why_a_skill(parcel)):
                continue
            left = {note: _rules_of(note) for note in parcel.notes}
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
        notes = self._notes[:_MOST_WEIGHED]
        risks = {note: max(rule_chances(note).values(), default=0) for note in notes}
        free = [n for n in notes if not any(is_rule(x, n.headings) for x in statements(n.text))]
        for note in sorted(free, key=lambda n: _lasts(n) + risks[n] * (risks[n] >= POSSIBLE)):
            what = "it reads as true only for a while" if _lasts(note) < 1 / 2 else "it is no rule"
            idea = self._idea(
                "removal",
                f"Forget: {title_of(note)}",
                f"{self._state.memory.lacks(Role.TOPIC)} Of what is left this seems the least "
                f"needed: {what}.",
                [note],
                moves.remove(note),
                f"Removes it, which frees {counted(len(note.text), 'character')}.",
            )
            yield replace(idea, fates={note.id: Fate.DROPPED}, cautions=(_LOSSY,))

    @cached_property
    def _sent(self) -> list[Block]:
        """Text that the runtime withholds as unsafe must not reach the agent by another way."""
        text, loads = to_lf(self._layer.text), self.document.loads
        return [n for n in self._notes[:_MOST_WEIGHED] if not loads(n) or n.text.strip() in text]

    def _parcels(self) -> Iterator[Parcel]:
        """A section of a page goes whole, and any other note by itself."""
        path = self.document.path
        titles = [block.headings for block in self.document.blocks if block.depth == 1]
        for headings, run in groupby(self._sent, lambda note: note.headings):
            notes = list(run)
            if headings and [headings] != titles:
                own = [b for b in self.document.blocks if b.depth and b.headings == headings][:1]
                yield Parcel(path, headings[-1], as_written(notes), (*own, *notes))
            else:
                yield from (Parcel(path, "", note.text, (note,)) for note in notes)

    def _idea(
        self, kind: str, title: str, why: str, notes: Sequence[Block], recipe: Recipe, effect: str
    ) -> Idea:
        subjects = tuple(_subject(kind, note) for note in notes)
        return Idea(Queue.TRIM, title, f"{self._why} {why}", (*notes,), subjects, recipe, effect)


def _subject(kind: str, note: Block) -> str:
    return digest(kind, note.id)


def _is_of_the_person(note: Block) -> bool:
    return bool(_OF_THE_PERSON.match(normalise(note.text)))


def _lasts(note: Block) -> float:
    """The chance that it is a rule or knowledge, and no passing remark."""
    chances = weigh(normalise(note.text), (), note.headings).chances
    return chances[Verdict.INVARIANT] + chances[Verdict.TOPIC]


def _why_a_skill(parcel: Parcel) -> str:
    if _is_of_the_person(parcel.notes[0]):
        return ""
    chances = weigh(normalise(parcel.text), (), [parcel.heading] * bool(parcel.heading)).chances
    if chances[Verdict.SESSION_LOG] + chances[Verdict.FORGET] >= 1 / 2:
        return ""
    if "```" in parcel.text or len(_STEP.findall(parcel.text)) > 1:
        return "This is a procedure, which the agent can open when it needs it."
    is_long = len(statements(parcel.text)) >= _REFERENCE_STATEMENTS
    is_reference = is_long and chances[Verdict.TOPIC] > chances[Verdict.INVARIANT]
    return "This is reference, which the agent can open when it needs it." * is_reference


def _rules_of(note: Block) -> str:
    """Each on the line and with the marker that it had, under what introduces it."""
    said = sentences(note.text)
    rules = {each.text for each in said if is_rule(each.text, note.headings)}
    opening = {text for text in rules if text.rstrip("*_ ").endswith((":", "："))}
    staying = rules | {each.text for each in said if each.lead in opening}
    staying |= {each.lead for each in said if each.text in staying}
    if all(each.text in staying for each in said) or (rules and note.kind is Kind.TABLE):
        return note.text
    source, lines = note.text.split("\n"), []
    for number, run in groupby((each for each in said if each.text in staying), lambda s: s.line):
        own = list(run)
        above = (BULLET.match(line) for line in reversed(source[:number]))
        marker = next(filter(None, above), None) if own[0].kind is Kind.BULLET else None
        if own[0].kind is Kind.FENCE:
            lines += source[number - 1 : own[0].last_line]
        else:
            lines.append((marker[0] if marker else "") + " ".join(each.text for each in own))
    return "\n".join(lines)


def _to_skill(
    parcel: Parcel, card: NewEntry, left: dict[Block, str], memory: Memory, draft: Draft
) -> None:
    upward_moves.to_skill(
        parcel, card, memory, draft, {n: text for n, text in left.items() if text}
    )
