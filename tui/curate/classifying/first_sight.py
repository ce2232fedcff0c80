"""Which of the notes that were there from the start are plainly amiss.

Cheap signs pick the suspects, so that a large pad is not weighed block by block.
"""

from collections import defaultdict
from functools import cached_property
from itertools import islice

from ...model.blocks import Block, Kind
from ...model.history.decisions import Decisions
from ...model.layers import Level
from ...model.progress import paced
from ..proposal import Verdict
from ..state import MemoryState
from . import cues
from .corrections import tells_of_change
from .older import OlderNotes
from .pairs import Side
from .recurrence import Recurrences, opening_date, written_session
from .rivals import form, is_in_passing
from .suggestion import Suggestion

# A shorter line, such as "Status: done", means something else under each heading.
_SELF_CONTAINED_WORDS = 4
_MOST_SUSPECTS = 30
_CLEAR = {Verdict.SESSION_LOG: 0.6, Verdict.UPDATE: 0.75, Verdict.DUPLICATE: 0.9}
_PROSE = (Kind.BULLET, Kind.PARAGRAPH)


class FirstSight:
    def __init__(
        self, state: MemoryState, decisions: Decisions, older: OlderNotes, recurrences: Recurrences
    ) -> None:
        self._state, self._decisions = state, decisions
        self._older, self._recurrences = older, recurrences

    def is_suspect(self, note: Block) -> bool:
        return note.id in self._suspects or note.id in self._patterns or self._is_diary(note)

    def confirms(self, suggestion: Suggestion) -> bool:
        note, verdict, other = suggestion.note, suggestion.verdict, suggestion.other
        if suggestion.pattern:
            return note.id in self._patterns
        if suggestion.confidence < _CLEAR.get(verdict, 2):
            return False
        return self.is_amiss(note, other) if other else self._is_diary(note)

    def is_amiss(self, note: Block, other: Block) -> bool:
        """Whether two notes that repeat or contradict each other can't be meant that way."""
        if note.kind not in _PROSE or other.kind is Kind.ENTRY or self._introduces(note, other):
            return False
        if other.id in self._decisions.settled:
            return False
        new, old = Side(note, self._state), Side(other, self._state)
        for lesser, fuller in ((new, old), (old, new)):
            if (
                cues.repeats(lesser.note.text, fuller.note.text)
                and lesser.readers <= fuller.readers
            ):
                break
        else:
            if cues.repeats(note.text, other.text) or cues.repeats(other.text, note.text):
                return False
        if (note.path, note.headings) == (other.path, other.headings):
            return True
        sessions = written_session(note), written_session(other)
        if all(sessions) and sessions[0] != sessions[1]:
            return new.holds_a_rule
        shortest = min(len(cues.openings(block.text)[-1]) for block in (note, other))
        return shortest >= _SELF_CONTAINED_WORDS or new.holds_a_rule or tells_of_change(note)

    @staticmethod
    def _introduces(*notes: Block) -> bool:
        return any(note.text.rstrip(" *_").endswith((":", "：")) for note in notes)

    def _is_diary(self, note: Block) -> bool:
        return note.id in self._dated_identity

    @cached_property
    def _dated_identity(self) -> set[str]:
        paths = {document.path for document in self._state.snapshot[Level.IDENTITY].documents}
        notes = (n for n in paced(self._older.written) if n.kind in _PROSE and n.path in paths)
        return {note.id for note in notes if opening_date(note.text)}

    @cached_property
    def _patterns(self) -> set[str]:
        return self._recurrences.latest_of_each()

    @cached_property
    def _suspects(self) -> set[str]:
        latest = [note for note in reversed(self._older.written) if note.kind in _PROSE]
        alike = defaultdict(list)
        for note in paced(latest):
            alike[form(note)].append(note)
        refigured = (two[0] for two in alike.values() if len(two) == 2 and _are_of_one_thing(*two))
        kinds = filter(tells_of_change, paced(latest)), refigured
        return {note.id for notes in kinds for note in islice(notes, _MOST_SUSPECTS)}


def _are_of_one_thing(new: Block, old: Block) -> bool:
    """On two days of a log, or under "Staging" and "Production", both figures may hold."""
    if opening_date(new.text):
        return False
    return new.path != old.path or new.headings == old.headings or is_in_passing(new)
