"""The ways to settle an update or a duplicate, whichever layers its two notes are in."""

from collections.abc import Iterator
from contextlib import suppress

from ...language.headings import is_rules_heading
from ...model.blocks import Block, Kind, normalise
from ...model.errors import RefusedError
from ...model.receipt import Fate
from ...model.snapshot import NewEntry
from .. import moves
from ..fullness import overfilled
from ..parts import revise
from ..proposal import Recipe
from ..state import MemoryState
from . import cues
from .p6 import Classifier
from .pairs import Side
from .recurrence import written_session
from .ways import Way, in_turn

_PARAPHRASE = "The two are worded differently. Read both: one wording will go."
_CUT_SHORT = "The other copy says more, and that will go."
_TWO_HEADINGS = "The two stand under different headings, and may be meant under both."
_WIDER = "This puts the text in a file that has more readers."


def updates(classifier: Classifier, note: Block, other: Block) -> Iterator[Way]:
    new, old = _sides(classifier, note, other)
    fates = {note.id: Fate.CHANGED, other.id: Fate.CHANGED}
    outcomes = (
        (new, f"This note wins: it rewrites {old.where}", "records what it replaces"),
        (old, f"The other wins: {old.where} stays", "records this note as rejected"),
    )
    for winner, outcome, record in outcomes:
        effect, recipe = f"{outcome}, and {record}.", _supersede(classifier, new, old, winner)
        if _overfills(classifier.state, recipe):
            effect = f"{outcome}. The file has no room for a record, so only the history has one."
            recipe = _supersede(classifier, new, old, winner, has_record=False)
        yield Way(effect, recipe, (old.note,), fates)


def _overfills(state: MemoryState, recipe: Recipe) -> bool:
    if not state.memory.when_overfull:
        return False
    draft = state.draft()
    with suppress(RefusedError):
        recipe(state.memory, draft)
    return bool(overfilled(state, draft.change()))


def duplicates(classifier: Classifier, note: Block, other: Block) -> Iterator[Way]:
    new, old = _sides(classifier, note, other)
    place, spare = _by_durability(new, old)
    fuller, lesser = sorted((place, spare), key=lambda side: -len(normalise(side.note.text)))
    if cues.repeats(spare.note.text, place.note.text):
        fuller, lesser = place, spare
    if _must_stay(spare, place):
        why = "is loaded" if spare.readers <= place.readers else "has more readers"
        yield Way(f"Keeps both: only this copy {why}.", moves.keep, (old.note,))
        if not spare.readers <= place.readers:
            return
    if note.kind is old.note.kind is Kind.ENTRY:
        place, spare = fuller, lesser
    is_extension = cues.repeats(lesser.note.text, fuller.note.text)
    if spare.note.kind is Kind.ENTRY or (is_extension and fuller is place):
        wordings = [place]
    elif is_extension and spare.readers == place.readers:
        wordings = [fuller]
    elif place.is_identity and not spare.is_identity:
        wordings = [place, spare]  # The person's words give way only if the person says so.
    else:
        wordings = [fuller, lesser]
    for kept in wordings:
        yield _joined(classifier, old, place, spare, kept, is_fuller=kept is fuller)


def _joined(
    classifier: Classifier, old: Side, place: Side, spare: Side, kept: Side, *, is_fuller: bool
) -> Way:
    gone = spare if kept is place else place
    recipe, cautions = moves.remove(spare.note), []
    if kept is spare:
        recipe = in_turn(recipe, revise(place.note, spare.note.text))
        cautions += [_WIDER] * (spare.readers < place.readers)
    if not cues.repeats(gone.note.text, kept.note.text):
        fates = {gone.note.id: Fate.REWORDED}
        is_cut_short = cues.repeats(kept.note.text, gone.note.text)
        cautions.append(_CUT_SHORT if is_cut_short else _PARAPHRASE)
    elif _depends_on_heading(classifier, place.note, spare.note):
        fates = dict.fromkeys((place.note.id, spare.note.id), Fate.CHANGED)
        cautions.append(_TWO_HEADINGS)
    else:
        leaves_prompt = spare.is_loaded and not place.is_loaded
        fates = {gone.note.id: Fate.MOVED if leaves_prompt and gone is spare else Fate.KEPT}
    if (entry := place.state.snapshot.entry_of(place.note)) and entry.is_hidden:
        cautions.append(f"The agent is not shown that entry: it is {entry.remark}.")
    is_alike = cues.openings(place.note.text)[-1] == cues.openings(spare.note.text)[-1]
    which = "one" if is_alike else "the fuller" if is_fuller else "the shorter"
    if place.is_identity and not spare.is_identity:
        effect = f"Keeps your copy, in {place.where}{', in the other’s words' * (kept is spare)}."
    else:
        effect = f"Keeps {which} copy, in {place.where}."
    recipe = in_turn(recipe, moves.succeed(gone.note, kept.note))
    return Way(effect, recipe, (old.note,), fates, tuple(cautions))


def _sides(classifier: Classifier, note: Block, other: Block) -> tuple[Side, Side]:
    """Two entries are settled whole."""
    if note.kind is other.kind is Kind.ENTRY:
        other = classifier.state.snapshot.notes[other.id]
    return classifier.side(note), classifier.side(other)


def _by_durability(new: Side, old: Side) -> list[Side]:
    """First the place that the text ends up in.

    A part stays in its holder. Otherwise it is the place with the most readers, then the one that
    a cut reaches last.
    """
    if not old.is_whole or Kind.ENTRY in (old.note.kind, new.note.kind):
        return [old, new]

    def durability(side: Side) -> tuple[bool, int, bool, int]:
        return not side.is_saved, -len(side.readers), not side.is_identity, side.note.line

    return sorted((old, new), key=durability)


def _must_stay(spare: Side, place: Side) -> bool:
    """Whether someone who needs the text would lose it if only `place` had it."""
    if not spare.readers <= place.readers:
        return True
    return spare.is_loaded and not place.is_loaded and (spare.is_identity or spare.holds_a_rule)


def _depends_on_heading(classifier: Classifier, place: Block, spare: Block) -> bool:
    """An old line under "Staging" and again under "Production" may well be meant twice."""
    if place.path != spare.path or place.headings == spare.headings[: len(place.headings)]:
        return False
    if any(map(is_rules_heading, place.headings)) or place.kind is Kind.ENTRY:
        return False
    sessions = {written_session(place), written_session(spare)}
    is_logged_twice = len(sessions - {None}) == 2
    return is_logged_twice or {place.id, spare.id} <= classifier.decisions.baseline


def _supersede(
    classifier: Classifier, new: Side, old: Side, winner: Side, *, has_record: bool = True
) -> Recipe:
    snapshot, loser = classifier.state.snapshot, old if winner is new else new
    remark = f"{'replaces' if winner is new else 'rejected'}, {classifier.state.today}"
    if (won := snapshot.entry_of(winner.note)) and (lost := snapshot.entry_of(loser.note)):
        content = f"{won.content}\n\n## {remark.capitalize()}: {lost.title}\n\n{loser.note.text}"
        return moves.merge([won, lost], NewEntry(won.title, won.summary or won.hook, content))
    texts = {side.note: side.note.text for side in (new, old)}
    if new.note.kind is Kind.ENTRY:
        texts[new.note] = classifier.older.said(new.note)
    place, spare = _by_durability(new, old)
    record = f"({remark}: “{normalise(texts[loser.note])}”)" * has_record
    rewrite = revise(place.note, texts[winner.note], record)
    if not (_must_stay(spare, place) or spare.note.kind is Kind.ENTRY):
        return in_turn(moves.remove(spare.note), rewrite)
    if spare is winner:
        return rewrite
    if spare.note.kind is Kind.ENTRY:
        return in_turn(moves.remove(spare.note), rewrite)
    return in_turn(revise(spare.note, texts[winner.note]), rewrite)
