"""What each of the six verdicts would do to a note."""

from collections.abc import Iterator

from ...language.headings import is_rules_heading
from ...model.blocks import Block, Kind, normalise
from ...model.layers import Level
from ...model.protocol import Part
from ...model.quick import dataclass
from ...model.receipt import Fate
from ...model.snapshot import Document, Role
from ...model.visible import excerpt
from .. import moves
from ..proposal import Idea, Queue, Verdict
from . import pair_ways
from .followable import obstacle
from .p6 import Classifier
from .pairs import Side, differing_words, word_diff
from .suggestion import PAIRED, Suggestion
from .topics import topic_ways
from .ways import Way

_COPIES = {Kind.ENTRY: "Copies its gist to", Kind.PASSAGE: "Copies it to"}
#: With this chance of being a rule, a note leaves the prompt only by the person's own choice.
_MAYBE_A_RULE = 0.3


@dataclass(frozen=True, kw_only=True)
class NoteIdea(Idea):
    suggestion: Suggestion
    """The suggested verdict, which need not be this idea's."""
    pair: tuple[Side, Side] | None
    """For an update or a duplicate, the note and the other one."""

    def details(self) -> dict[str, object]:
        return answer(self.suggestion, self.verdict or self.suggestion.verdict, self.pair)


def answer(
    suggestion: Suggestion, verdict: Verdict, pair: tuple[Side, Side] | None
) -> dict[str, object]:
    """A verdict's odds and its other note, as JSON."""
    return {
        "confidence": round(suggestion.chances.get(verdict, 0), 3),
        "unsure": suggestion.is_unsure,
        "alternatives": list(suggestion.chances),
        "chances": {each: round(chance, 3) for each, chance in suggestion.chances.items()},
        "target": pair and pair[1].details(),
        "difference": pair and dict(zip(("note", "target"), word_diff(*pair), strict=True)),
        "sessions": list(map(str, suggestion.pattern.sessions)) if suggestion.pattern else [],
    }


def title_of(note: Block) -> str:
    return note.headings[-1] if note.kind is Kind.ENTRY else excerpt(normalise(note.text))


def ideas_for(classifier: Classifier, suggestion: Suggestion, verdict: Verdict) -> Iterator[Idea]:
    """The ways to carry out a verdict, the usual one first. Some verdicts have none."""
    note = suggestion.note
    for way in _ways(classifier, suggestion, verdict):
        pair = (
            (classifier.side(note), classifier.side(way.others[0])) if verdict in PAIRED else None
        )
        words = differing_words(*pair) if pair and pair[1].note == suggestion.other else ""
        yield NoteIdea(
            Queue.P6,
            title_of(note),
            f"{suggestion.reason}{words} {suggestion.odds}",
            (note, *way.others),
            (classifier.subject(note),),
            way.recipe,
            way.effect,
            verdict,
            fates=way.fates,
            cautions=(*way.cautions, *_doubts(classifier, suggestion, verdict)),
            suggestion=suggestion,
            pair=pair,
        )


def _doubts(classifier: Classifier, suggestion: Suggestion, verdict: Verdict) -> Iterator[str]:
    note = suggestion.note
    leaves = verdict in (Verdict.TOPIC, Verdict.SESSION_LOG) and note.kind is not Kind.ENTRY
    may_bind = suggestion.chances[Verdict.INVARIANT] >= _MAYBE_A_RULE
    if leaves and may_bind and classifier.side(note).is_loaded:
        yield "It may be a rule, and it would no longer be loaded."


def _ways(classifier: Classifier, suggestion: Suggestion, verdict: Verdict) -> Iterator[Way]:
    note = suggestion.note
    if note.id in classifier.older.frame and verdict is not Verdict.INVARIANT:
        return
    if obstacle(classifier.state.memory, verdict):
        return
    match verdict:
        case Verdict.INVARIANT:
            yield from _invariant(classifier, note)
        case Verdict.TOPIC:
            yield from topic_ways(classifier, suggestion)
        case Verdict.SESSION_LOG:
            recipe = moves.shelve(note, Role.SESSION_LOG)
            yield Way("Moves it word for word to the session log, {destination}.", recipe)
        case Verdict.FORGET:
            yield from _forget(note, has_vault=not classifier.state.memory.lacks(Role.VAULT))
        case _:
            ways = pair_ways.updates if verdict is Verdict.UPDATE else pair_ways.duplicates
            for other in suggestion.counterparts[verdict]:
                yield from ways(classifier, note, other)


def _invariant(classifier: Classifier, note: Block) -> Iterator[Way]:
    state, verb = classifier.state, _COPIES.get(note.kind, "Moves it to")
    side = classifier.side(note)
    if classifier.older.is_anchored(note):
        yield Way("Keeps it where it is.", moves.keep)
        return
    if not state.snapshot.form_of(note.path).takes_markup:
        yield from _without_sections(side, verb)
        return
    if side.is_identity:
        yield Way("Keeps it in the identity, where it is loaded on every turn.", moves.keep)
        return
    if is_gap := classifier.older.is_gap(note):
        yield Way("Keeps it where it is, among the gaps.", moves.keep)
    is_ruled = classifier.older.part_of(note) is Part.INVARIANTS or (
        note.kind is not Kind.ENTRY and any(map(is_rules_heading, note.headings))
    )
    if is_ruled:
        yield Way("Keeps it where it is, among the pad's rules.", moves.keep)
    else:
        pad = note.path if note.path in state.memory.pads else state.memory.pads[0]
        yield Way(f"{verb} the pad's rules.", moves.promote(note, pad))
    for document in reversed(state.snapshot[Level.IDENTITY].documents):
        if _can_take(document, side):
            effect = f"{verb} the identity, {state.agent.label(document.path)}."
            yield Way(effect, moves.promote(note, document.path))
    if side.is_loaded and not is_ruled and note.kind is not Kind.ENTRY and not is_gap:
        yield Way("Keeps it where it is, under its own heading.", moves.keep)


def _can_take(document: Document, side: Side) -> bool:
    """A rule must stay loaded, and for all who read it now."""
    return document.curated and document.loaded and side.readers <= document.readers


def _without_sections(side: Side, verb: str) -> Iterator[Way]:
    """Such a file has no place for rules. A note stays, or goes to another file that is loaded."""
    state, note = side.state, side.note
    is_saved, memory = note.kind is not Kind.PASSAGE, state.memory
    if is_saved:
        yield Way("Keeps it where it is, loaded on every turn.", moves.keep)
    documents = {document.path: document for _, document in state.snapshot.documents()}
    identity = (document.path for document in state.snapshot[Level.IDENTITY].documents)
    for path in dict.fromkeys(filter(None, (*memory.pads, memory.profile, *identity))):
        is_fit = path not in documents or _can_take(documents[path], side)
        if is_fit and not (is_saved and path == note.path):
            what = ", with the facts about you" * (path == memory.profile)
            yield Way(f"{verb} {state.agent.label(path)}{what}.", moves.transfer(note, path))


def _forget(note: Block, *, has_vault: bool) -> Iterator[Way]:
    if note.kind is Kind.PASSAGE:
        yield Way("Writes it nowhere: it goes at the next molt.", moves.keep)
    else:
        effect = "Removes it. It stays in Sevenfold's history."
        yield Way(effect, moves.remove(note), fates={note.id: Fate.DROPPED})
    if has_vault:
        effect = "Moves it word for word to the vault, {destination}."
        yield Way(effect, moves.shelve(note, Role.VAULT))
