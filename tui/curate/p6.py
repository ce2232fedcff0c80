"""The belonging test: which notes need a verdict, and which verdict each probably deserves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice

from ..language.terms import Index, terms, words
from ..model.blocks import Block, Kind, digest, normalise
from ..model.decisions import Decisions
from ..model.layers import Level
from ..model.links import is_pointer
from ..model.snapshot import Cut, Entry
from ..model.statements import is_rules_heading
from ..model.visible import excerpt
from . import cues
from .corrections import announces_correction, corrected
from .proposal import Verdict
from .state import MemoryState

_NEIGHBOURS = 3
_MOST_CORRECTIONS = 200
_SAME_SUBJECT = 0.15
# A shorter line, such as "Status: done", means something else under each heading.
_SELF_CONTAINED_WORDS = 4


@dataclass(frozen=True)
class Suggestion:
    note: Block
    verdict: Verdict
    reason: str
    other: Block | None = None
    """The note that this one repeats or contradicts."""


class Classifier:
    def __init__(self, state: MemoryState, decisions: Decisions) -> None:
        self.state = state
        self._decisions = decisions
        notes = state.snapshot.notes.values()
        self._loaded = [n for n in notes if n.kind is not Kind.ENTRY and not is_pointer(n)]
        self._entries = [entry for entry in state.snapshot[Level.CODEX].entries if entry.curated]
        everything = [*self._loaded, *(entry.block for entry in self._entries), *decisions.passages]
        self._notes = {note.id: note for note in everything}
        self._order = {note.id: number for number, note in enumerate(everything)}

    @staticmethod
    def subject(note: Block) -> str:
        return digest("p6", note.id)

    def waiting(self) -> Iterator[Suggestion]:
        """What came from outside, then what was plainly amiss at first sight."""
        decisions = self._decisions
        notes = [n for n in self._notes.values() if self.subject(n) not in decisions.rejected]
        order = {note: batch.id for note, batch in decisions.batches.items()}
        new = (note for note in notes if decisions.is_new(note.id))
        yield from map(self.suggest, sorted(new, key=lambda note: order.get(note.id, math.inf)))
        for note in notes:
            if note.id in decisions.baseline and (found := self._amiss(note)):
                yield found

    def suggest(self, note: Block) -> Suggestion:
        if self.is_anchored(note):
            return Suggestion(note, Verdict.INVARIANT, "Another file is reached through it.")
        ruling = self._decisions.ruling_on(note) if self._decisions.is_new(note.id) else None
        if ruling and ruling.verdict == Verdict.FORGET and note.kind is not Kind.PASSAGE:
            when = f"operation {ruling.operation}, {date.fromtimestamp(ruling.time)}"
            return Suggestion(
                note, Verdict.FORGET, f"You rejected this before ({when}), and it is back."
            )
        if related := self._related(note, strict=False):
            return related
        text = normalise(note.text)
        if note.kind is Kind.ENTRY:
            return Suggestion(
                note, Verdict.TOPIC, "It is filed by subject, and costs only its index line."
            )
        if cues.is_rule(note.text):
            return Suggestion(note, Verdict.INVARIANT, "It reads as a standing instruction.")
        # A person picked a passage in order to keep it.
        if note.kind is not Kind.PASSAGE and (found := cues.PASSING.search(text)):
            reason = f"“{found[0].strip()}” suggests that it holds only for the moment."
            return Suggestion(note, Verdict.FORGET, reason)
        if found := cues.DATE.search(text) or cues.EVENT.search(text):
            reason = f"“{found[0].strip()}” suggests an event of one session."
            return Suggestion(note, Verdict.SESSION_LOG, reason)
        return Suggestion(note, Verdict.TOPIC, "It states a fact, with no instruction and no date.")

    def similar_notes(self, note: Block) -> list[Block]:
        """The nearest of its own kind: entries for an entry, loaded notes for a loaded note."""
        if note.kind is Kind.ENTRY:
            found = self._entry_index.neighbours(
                self._order[note.id] - len(self._loaded), _NEIGHBOURS
            )
            return [self._entries[number].block for _, number in found]
        found = self._note_index.nearest(terms(normalise(note.text)), _NEIGHBOURS + 1)
        return [self._loaded[number] for _, number in found if self._loaded[number].id != note.id]

    def similar_entries(self, note: Block) -> list[Entry]:
        found = self._entry_index.nearest(terms(f"{' '.join(note.headings[-1:])} {note.text}"), 2)
        return [self._entries[number] for score, number in found if score >= _SAME_SUBJECT]

    def where(self, block: Block) -> str:
        if block.kind is Kind.ENTRY:
            return f"the entry “{block.headings[-1]}”"
        if block.kind is Kind.PASSAGE:
            return "the conversation"
        return f"{self.state.agent.label(block.path)}:{block.line}"

    def is_anchored(self, note: Block) -> bool:
        document = self.state.snapshot.document_of(note)
        return document is not None and note.id in document.anchored

    def can_be_joined(self, note: Block, other: Block) -> bool:
        """One place must have all the other's readers, or someone loses the text.

        A project's instructions may also repeat or overrule the user's on purpose.
        """
        ours, theirs = map(self.state.snapshot.readers_of, (note, other))
        return ours <= theirs or theirs <= ours

    def is_safe_repeat(self, lesser: Block, fuller: Block) -> bool:
        """Whether `lesser` can go with nobody losing a word of it."""
        readers = self.state.snapshot.readers_of
        return readers(lesser) <= readers(fuller) and cues.repeats(lesser.text, fuller.text)

    def depends_on_heading(self, place: Block, spare: Block) -> bool:
        """An old line under "Staging" and again under "Production" may well be meant twice."""
        if place.path != spare.path or place.headings == spare.headings[: len(place.headings)]:
            return False
        is_general = any(map(is_rules_heading, place.headings))
        return not is_general and {place.id, spare.id} <= self._decisions.baseline

    @cached_property
    def _corrections(self) -> set[str]:
        """Each is compared with every note, so only the latest count."""
        notes = (n for n in reversed(self._notes.values()) if n.kind is not Kind.ENTRY)
        return {note.id for note in islice(filter(announces_correction, notes), _MOST_CORRECTIONS)}

    @cached_property
    def _note_index(self) -> Index:
        return Index([terms(normalise(note.text)) for note in self._loaded])

    @cached_property
    def _entry_index(self) -> Index:
        return Index([entry_terms(entry) for entry in self._entries])

    def _amiss(self, note: Block) -> Suggestion | None:
        if note.kind not in (Kind.BULLET, Kind.PARAGRAPH):
            return None
        if related := self._related(note, strict=True):
            return related
        is_diary = cues.DATE.match(normalise(note.text).lstrip("*[(")) and not cues.is_rule(
            note.text
        )
        if is_diary and self.state.snapshot.level_of(note.path) is Level.IDENTITY:
            return Suggestion(
                note, Verdict.SESSION_LOG, "It is dated, and the identity is not a log."
            )
        return None

    def _related(self, note: Block, *, strict: bool) -> Suggestion | None:
        for other in self.similar_notes(note):
            if not self._may_pair(note, other, strict) or (
                strict and not self._comparable(note, other)
            ):
                continue
            if self.is_safe_repeat(note, other) or self.is_safe_repeat(other, note):
                return self._paired(note, Verdict.DUPLICATE, "repeats", other)
            if clash := cues.contradiction(note.text, other.text, strict=strict):
                return self._paired(note, Verdict.UPDATE, clash, other)
        if note.id in self._corrections:
            older = [other for other in self._loaded if self._may_pair(note, other, strict)]
            if target := corrected(note, older):
                return self._paired(note, Verdict.UPDATE, "reads as a correction of", target)
        return None

    def _may_pair(self, note: Block, other: Block, strict: bool) -> bool:
        is_settled = strict and other.id in self._decisions.settled
        return not is_settled and self._is_older(other, note) and self.can_be_joined(note, other)

    def _paired(self, note: Block, verdict: Verdict, relation: str, other: Block) -> Suggestion:
        reason = f"It {relation} {self.where(other)}, “{excerpt(normalise(other.text), 60)}”"
        if (cut := self._cut_of(note)) and not self._cut_of(other):
            reason += (
                f". Only the old one is loaded: “{excerpt(normalise(note.text), 60)}” is at line "
                f"{note.line}, past the {cut.reason}."
            )
        return Suggestion(note, verdict, reason, other)

    def _cut_of(self, block: Block) -> Cut | None:
        document = self.state.snapshot.document_of(block)
        return document.cut if document and not document.loads(block) else None

    def _is_older(self, other: Block, note: Block) -> bool:
        def age(block: Block) -> tuple[bool, int]:
            return self._decisions.is_new(block.id), self._order.get(block.id, len(self._order))

        return age(other) < age(note)

    @staticmethod
    def _comparable(note: Block, other: Block) -> bool:
        if note.text.rstrip().endswith((":", "：")):  # It introduces whatever follows it.
            return False
        if (note.path, note.headings) == (other.path, other.headings):
            return True
        shortest = min(len(words(normalise(block.text))) for block in (note, other))
        return shortest >= _SELF_CONTAINED_WORDS or cues.is_rule(note.text)


def entry_terms(entry: Entry) -> list[str]:
    return (
        terms(entry.title) * 3
        + terms(entry.summary or entry.hook) * 2
        + terms(entry.content[:4000])
    )
