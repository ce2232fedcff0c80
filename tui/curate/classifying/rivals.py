"""Whether two notes are worth weighing against each other, going by how they stand in a file.

The lines of a list often share a form and a subject, and still speak of different things.
"""

from collections import Counter
from collections.abc import Sequence

from ...language.headings import CURRENT
from ...model.blocks import Block, Kind, normalise
from ...model.history.decisions import Decisions
from ...model.patterns import lazy
from . import cues
from .corrections import corrected, tells_of_change
from .recurrence import opening_date, undated, written_session

_LABEL = lazy(r"(?:\*\*[^*]{1,40}\*\*[^:：]{0,24}|[^:：,，.。;；`]{1,30}?)(?:\**: |:\*\* |：)")
_PARTLY_SHARED, _MOSTLY_SHARED = 0.25, 0.6
#: This many lines that differ only in their figures are a series, not corrections of each other.
_SERIES = 3


def rivals(note: Block, near: Sequence[Block], decisions: Decisions) -> list[Block]:
    if tells_of_change(note):
        said = _terms(note.text)
        return [o for o in near if said & _terms(o.text) or _may_clash(note, o, decisions)]
    forms = Counter(form(each) for each in (note, *near))
    is_in_series = forms[form(note)] >= _SERIES
    return [
        other
        for other in near
        if not (is_in_series and forms[form(other)] > 1) and _may_clash(note, other, decisions)
    ]


def singled_out(note: Block, older: Sequence[Block]) -> Block | None:
    """The one that has its very words but for a figure, or whose change it tells of."""
    if tells_of_change(note):
        other = corrected(note, older)
        ours, theirs = _terms(note.text), _terms(other.text) if other else set()
        return other if len(ours & theirs) > _PARTLY_SHARED * min(len(ours), len(theirs)) else None
    alike = [other for other in older if form(other) == form(note)]
    return alike[0] if len(alike) == 1 and not opening_date(note.text) else None


def form(note: Block) -> cues.Words:
    """Its words, with every figure alike."""
    return tuple("0" if word[-1].isdigit() else word for word in cues.openings(note.text)[-1])


def is_in_passing(note: Block) -> bool:
    """Whether its heading says when it was written, rather than what it is about."""
    return bool(any(map(CURRENT.search, note.headings[-1:])) or written_session(note))


def _may_clash(note: Block, other: Block, decisions: Decisions) -> bool:
    if Kind.ENTRY in (note.kind, other.kind):
        return True
    if _are_other_fields(note, other):
        return False
    # Notes that came to one file together seldom clash, unless they say much the same.
    batch = decisions.batches.get(note.id)
    is_one_batch = batch is not None and batch == decisions.batches.get(other.id)
    if note.path == other.path and (is_one_batch or {note.id, other.id} <= decisions.baseline):
        ours, theirs = _terms(note.text), _terms(other.text)
        return 2 * len(ours & theirs) >= _MOSTLY_SHARED * (len(ours) + len(theirs))
    return True


def _are_other_fields(note: Block, other: Block) -> bool:
    """As "Accent: red" is to "Background: white", or "Location: …" under two headings."""
    ours, theirs = _label(note), _label(other)
    if not (ours and theirs and note.headings):
        return False
    if ours != theirs:
        return not (ours <= _terms(other.text) or theirs <= _terms(note.text))
    return note.path == other.path and note.headings != other.headings and not is_in_passing(note)


def _label(note: Block) -> set[str]:
    found = _LABEL.match(undated(note.text))
    return _terms(found[0]) if found else set()


def _terms(text: str) -> set[str]:
    return set(cues.claim(normalise(text))[0])
