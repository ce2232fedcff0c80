"""The belonging test: which notes need a verdict, and which verdict each probably deserves."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...language.rules import rule_chance
from ...language.verdicts.belonging import CANDIDATES, Weighing, ranking, weigh
from ...model.blocks import Block, Kind, digest, normalise
from ...model.history.decisions import Decisions
from ...model.progress import paced, reported
from ...model.text.statements import statements
from ...model.visible import excerpt
from ..proposal import Verdict
from ..state import MemoryState
from . import cues
from .corrections import MOST_NOTES, announces_correction, corrected
from .first_sight import FirstSight
from .followable import followable, obstacle
from .older import LONGEST_NOTE, OlderNotes
from .pairs import Side, loading
from .recurrence import Recurrences, undated
from .rivals import rivals, singled_out
from .suggestion import PAIRED, Suggestion

_COUNTERPARTS = 3
_MOST_CORRECTIONS = 50
#: The confidence of a verdict that is not the model's. These are set, not measured.
_CERTAIN, _PLAIN, _LIKELY, _PROBABLE = 0.99, 0.95, 0.85, 0.6
_PLAINLY_A_RULE = 0.85
_LEADS_ON = "Another file is reached through it."
_IS_A_GAP = "It is a gap, which stays in sight until it is closed (P4)."
_READS_AS = {
    Verdict.INVARIANT: "It reads as a rule that will still hold tomorrow",
    Verdict.TOPIC: "It reads as knowledge to look up when it is needed",
    Verdict.SESSION_LOG: "It reads as something that happened in one session",
    Verdict.FORGET: "It reads as true only for the moment",
    Verdict.UPDATE: "seems to contradict",
    Verdict.DUPLICATE: "seems to say the same as",
}


class _Pair(NamedTuple):
    """An update or a duplicate that the wording alone settles."""

    verdict: Verdict
    other: Block
    relation: str
    confidence: float


class Classifier:
    def __init__(self, state: MemoryState, decisions: Decisions) -> None:
        self.state = state
        self.decisions = decisions
        self.older = OlderNotes(state.snapshot, decisions)
        self._recurrences = Recurrences(state, decisions, self.older.written)
        self._suggestions: dict[Block, Suggestion] = {}

    @staticmethod
    def subject(note: Block) -> str:
        return digest("p6", note.id)

    def notes(self) -> list[Block]:
        """All that may be given a verdict: neither pinned, nor a mere index line."""
        entries = (entry.block for entry in self.older.entries.values())
        notes = (*self.older.written, *entries, *self.decisions.passages)
        return [note for note in paced(notes) if not self.decisions.is_pinned(note)]

    def waiting(self) -> Iterator[Suggestion]:
        """What came from outside, then what was plainly amiss at first sight."""
        decisions = self.decisions
        rejected = decisions.rejected
        notes = [n for n in paced(self.notes()) if not rejected or self.subject(n) not in rejected]
        order = {note: batch.id for note, batch in decisions.batches.items()}
        new = (note for note in paced(notes) if decisions.is_new(note.id))
        ordered = sorted(new, key=lambda note: order.get(note.id, math.inf))
        yield from map(self.suggest, reported("Weighing new notes", ordered))
        old = [note for note in paced(notes) if note.id in decisions.baseline]
        sight = FirstSight(self.state, decisions, self.older, self._recurrences)
        amiss = set()
        for note in reported("Looking for repeats", old):
            has_pair = (found := self._plain_pair(note)) and sight.is_amiss(note, found.other)
            if has_pair or sight.is_suspect(note):
                suggestion = self.suggest(note)
                if sight.confirms(suggestion):
                    amiss.add(note.id)
                    yield suggestion
        if decisions.audits:
            yield from (
                self.suggest(n) for n in reported("Weighing notes", old) if n.id not in amiss
            )

    def suggest(self, note: Block) -> Suggestion:
        if note not in self._suggestions:
            self._suggestions[note] = self._followable(note)
        return self._suggestions[note]

    def suggest_for(self, text: str, headings: Sequence[str] = ()) -> Suggestion:
        """For a note that is in no file, as if the agent added it to the pad now."""
        pad = self.state.memory.pads[0]
        return self._followable(Block("", pad, Kind.PARAGRAPH, text, headings=tuple(headings)))

    def side(self, note: Block) -> Side:
        return Side(note, self.state)

    def _followable(self, note: Block) -> Suggestion:
        return followable(self._judge(note), self.side(note))

    def _judge(self, note: Block) -> Suggestion:
        if self.older.is_anchored(note):
            is_frame = note.id in self.older.frame
            reason = "It records the protocol (P8)." if is_frame else _LEADS_ON
            return _overruled(self._weighed(note, [], 0), Verdict.INVARIANT, reason, _CERTAIN)
        pair = self._plain_pair(note)
        near = [pair.other] if pair else self._joinable(note, self.older.nearest(note))
        guess = self._weighed(note, near, 1) if pair else self._guess(note, near)
        ruling = self.decisions.ruling_on(note) if self.decisions.is_new(note.id) else None
        if ruling and ruling.verdict == Verdict.FORGET and note.kind is not Kind.PASSAGE:
            when = f"operation {ruling.operation}, {date.fromtimestamp(ruling.time)}"
            reason = f"You rejected this before ({when}), and it is back."
            return _overruled(guess, Verdict.FORGET, reason, _PLAIN)
        if (entry := self.older.entries.get(note.id)) and entry.is_unlisted:
            # The agent may be about to list it, and most other verdicts would delete the file.
            reason = "No index line leads to it yet. The merge queue offers one."
            return _overruled(guess, Verdict.TOPIC, reason, _PROBABLE)
        pair = pair or self._pair_among(note, self._before(note, near))
        if pair is None and self.older.is_gap(note):
            return _overruled(guess, Verdict.INVARIANT, _IS_A_GAP, _LIKELY)
        is_update = pair is not None and pair.verdict is Verdict.UPDATE
        if not is_update and (topic := self._as_pattern(guess, pair and pair.other)):
            return topic
        if pair is None:
            return self._as_rule(guess) or guess
        verdict, other, relation, confidence = pair
        return self._paired(_overruled(guess, verdict, "", confidence), relation, other)

    def _guess(self, note: Block, near: list[Block]) -> Suggestion:
        """The model discounts likeness in a crowd as chance, which a singled-out note is not."""
        other = singled_out(note, self._before(note, near))
        if other and other in rivals(note, near, self.decisions):
            alone = self._weighed(note, [other], 1)
            if alone.verdict is Verdict.UPDATE and not alone.is_unsure:
                return alone
        return self._weighed(note, near, self.older.count_before(note))

    def _weighed(self, note: Block, near: list[Block], among: int) -> Suggestion:
        """The model's verdict, among those that are possible for this note."""
        said = self.older.said(note)
        older = self._before(note, rivals(note, near, self.decisions))[:CANDIDATES]
        texts = tuple(normalise(other.text) for other in older)
        headings = () if note.kind in (Kind.ENTRY, Kind.PASSAGE) else note.headings
        weighing = weigh(said, texts, headings, among)
        targets = {Verdict(name): older[number] for name, number in weighing.targets.items()}
        counterparts = {}
        for verdict in PAIRED:
            others = dict.fromkeys(filter(None, [targets.get(verdict), *near]))
            if verdict is Verdict.DUPLICATE:
                others = {o: None for o in others if not cues.name_different_things(said, o.text)}
            counterparts[verdict] = list(others)[:_COUNTERPARTS]
        barred = self._barred(note) | {v for v in PAIRED if targets.get(v) not in counterparts[v]}
        possible = [v for v in map(Verdict, weighing.ranked) if counterparts.get(v, True)]
        chances = _chances(weighing, possible, barred)
        verdict = next(iter(chances))
        guess = Suggestion(note, verdict, "", None, chances, counterparts)
        if other := targets.get(verdict):
            return self._paired(guess, _READS_AS[verdict], other)
        if note.kind is Kind.ENTRY and verdict is Verdict.TOPIC:
            return replace(guess, reason="It is filed by subject, and costs only its index line.")
        words = weighing.cues[:3] if verdict == weighing.ranked[0] else ()
        shown = ", ".join(f"“{word}”" for word in words if _is_quotable(word, said))
        return replace(guess, reason=f"{_READS_AS[verdict]}{', going by ' * bool(shown)}{shown}.")

    @staticmethod
    def _barred(note: Block) -> set[Verdict]:
        """The verdicts that only the person may choose for it."""
        if note.kind is Kind.PASSAGE:  # A person picked it in order to keep it.
            return {Verdict.FORGET}
        if note.kind is not Kind.ENTRY:
            return set()
        # The model has read only the gist, which the index loads already.
        is_long = len(normalise(note.text)) > 2 * LONGEST_NOTE
        return set(Verdict) - {Verdict.TOPIC} if is_long else {Verdict.INVARIANT}

    @staticmethod
    def _as_rule(guess: Suggestion) -> Suggestion | None:
        """A date makes a rule look like a line of a log. Filed away, it would stop binding."""
        note, rival = guess.note, guess.verdict
        if rival not in (Verdict.SESSION_LOG, Verdict.TOPIC) or note.kind is Kind.ENTRY:
            return None
        said = statements(undated(note.text))
        if len(said) != 1 or rule_chance(said[0]) < _PLAINLY_A_RULE:
            return None
        dated = ", although it is dated" * bool(cues.DATE.search(normalise(note.text)))
        return _overruled(guess, Verdict.INVARIANT, f"It is worded as a rule{dated}.", _PROBABLE)

    def _as_pattern(self, guess: Suggestion, twin: Block | None) -> Suggestion | None:
        note = guess.note
        # What is in the codex is a topic already.
        is_filed = Kind.ENTRY in (note.kind, twin and twin.kind)
        if is_filed or obstacle(self.state.memory, Verdict.TOPIC):
            return None
        whole = twin if twin and self.side(twin).is_whole else None
        if not (pattern := self._recurrences.of(note, whole)):
            return None
        if self.side(note).holds_a_rule or guess.verdict is Verdict.INVARIANT:
            return None
        reason = f"The same thing is said in {pattern}, so it is a pattern."
        return replace(_overruled(guess, Verdict.TOPIC, reason, _LIKELY), pattern=pattern)

    def _plain_pair(self, note: Block) -> _Pair | None:
        """Found without an index of subjects, so cheaply enough for every block."""
        if note.kind is Kind.ENTRY:
            return None
        if found := self._pair_among(note, self._joinable(note, self.older.echoed_by(note))):
            return found
        if note.id in self._corrections or (not note.id and announces_correction(note)):
            others = self._joinable(note, self._before(note, self.older.written)[-MOST_NOTES:])
            if target := corrected(note, others):
                return _Pair(Verdict.UPDATE, target, "is labelled as a correction of", _LIKELY)
        return None

    def _pair_among(self, note: Block, others: Sequence[Block]) -> _Pair | None:
        for other in others:
            if note.kind is other.kind is Kind.ENTRY:
                other = self.state.snapshot.notes[other.id]
            if cues.repeats(note.text, other.text) or cues.repeats(other.text, note.text):
                return _Pair(Verdict.DUPLICATE, other, "repeats", _CERTAIN)
            if cues.negates(note.text, other.text):
                return _Pair(Verdict.UPDATE, other, "says the opposite of", _PLAIN)
        return None

    def _paired(self, suggestion: Suggestion, relation: str, other: Block) -> Suggestion:
        new, old, verdict = self.side(suggestion.note), self.side(other), suggestion.verdict
        is_repeat, quote = verdict is Verdict.DUPLICATE, excerpt(normalise(other.text), 60)
        is_ignored = is_repeat and old.is_loaded and not new.is_identity and old.holds_a_rule
        warning = " A rule that is written again may be one that the agent ignores." * is_ignored
        stop = "." * (not quote.endswith(tuple(".!?。！？")))
        loads, brief = (loading(new, old, is_repeat=is_repeat, quotes=q) for q in (True, False))
        others = list(dict.fromkeys([other, *suggestion.counterparts[verdict]]))
        return replace(
            suggestion,
            reason=f"It {relation} {old.where}, “{quote}”{stop}{loads}{warning}",
            brief=f"It {relation} the other.{brief}{warning}",
            other=other,
            counterparts={**suggestion.counterparts, verdict: others},
        )

    def _before(self, note: Block, others: Sequence[Block]) -> list[Block]:
        age = self.older.age(note)
        return [other for other in others if self.older.age(other) < age]

    def _joinable(self, note: Block, others: Iterable[Block]) -> list[Block]:
        """One place must have all the other's readers, or someone loses the text.

        A project's instructions may also repeat or overrule the user's on purpose.
        """
        readers = self.state.readers_of
        return [
            other
            for other in others
            if self.older.may_change(other)
            and (readers(note) <= readers(other) or readers(other) <= readers(note))
        ]

    @cached_property
    def _corrections(self) -> set[str]:
        """Each is compared with every note, so only the latest count."""
        notes = reversed([*self.older.written, *self.decisions.passages])
        return {note.id for note in islice(filter(announces_correction, notes), _MOST_CORRECTIONS)}


def _chances(
    weighing: Weighing, possible: list[Verdict], barred: set[Verdict]
) -> dict[Verdict, float]:
    """A barred verdict comes last, and its chance is shared among the rest."""
    allowed = {str(v): weighing.chances[v] for v in possible if v not in barred}
    whole = sum(allowed.values()) or 1
    chances = {Verdict(name): allowed[name] / whole for name in ranking(allowed)}
    return chances | {verdict: 0.0 for verdict in possible if verdict in barred}


def _overruled(guess: Suggestion, verdict: Verdict, reason: str, confidence: float) -> Suggestion:
    rest = {each: chance for each, chance in guess.chances.items() if each is not verdict}
    confidence = max(confidence, guess.chances.get(verdict, 0))
    share = (1 - confidence) / (sum(rest.values()) or 1)
    chances = {verdict: confidence}
    chances |= {each: rest[each] * share for each in sorted(rest, key=lambda v: -rest[v])}
    return replace(guess, verdict=verdict, reason=reason, other=None, chances=chances)


def _is_quotable(word: str, said: str) -> bool:
    """Neither mere grammar, nor a piece of a secret, which no mask would recognise."""
    return any(cues.claim(word)) and word.casefold() in excerpt(said, len(said) + 1).casefold()
