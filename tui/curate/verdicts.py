"""What each of the six verdicts would do to a note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..model.blocks import Block, Kind, normalise
from ..model.layers import Level
from ..model.receipt import Fate
from ..model.snapshot import NewEntry, Role
from ..model.statements import is_rules_heading
from ..model.visible import excerpt
from . import cues, moves
from .p6 import Classifier, Suggestion
from .proposal import Idea, Queue, Recipe, Verdict

_COPIES = {Kind.ENTRY: "Copies its gist to", Kind.PASSAGE: "Copies it to"}


@dataclass(frozen=True)
class _Way:
    effect: str
    recipe: Recipe
    other: Block | None = None
    fates: dict[str, Fate] | None = None


def ideas_for(classifier: Classifier, suggestion: Suggestion, verdict: Verdict) -> Iterator[Idea]:
    """The ways to carry out a verdict, the usual one first. Some verdicts have none."""
    note = suggestion.note
    title = note.headings[-1] if note.kind is Kind.ENTRY else excerpt(normalise(note.text))
    for way in _WAYS[verdict](classifier, suggestion):
        yield Idea(
            Queue.P6,
            title,
            suggestion.reason,
            (note, way.other) if way.other else (note,),
            (classifier.subject(note),),
            way.recipe,
            way.effect,
            verdict,
            fates=way.fates or {},
        )


def _invariant(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    note, state = suggestion.note, classifier.state
    verb = _COPIES.get(note.kind, "Moves it to")
    if classifier.is_anchored(note):
        yield _Way("Keeps it where it is.", moves.keep)
        return
    if state.snapshot.level_of(note.path) is Level.IDENTITY:
        yield _Way("Keeps it in the identity, where it is loaded on every turn.", moves.keep)
        return
    if note.kind is not Kind.ENTRY and any(map(is_rules_heading, note.headings)):
        yield _Way("Keeps it where it is, among the pad's rules.", moves.keep)
    else:
        pad = note.path if note.path in state.memory.pads else state.memory.pads[0]
        yield _Way(f"{verb} the pad's rules.", moves.promote(note, pad))
    for document in reversed(state.snapshot[Level.IDENTITY].documents):
        if document.curated:
            effect = f"{verb} the identity, {state.agent.label(document.path)}."
            yield _Way(effect, moves.promote(note, document.path))


def _topic(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    note, memory = suggestion.note, classifier.state.memory
    if note.kind is Kind.ENTRY:
        yield _Way("Keeps it in the codex.", moves.keep)
        return
    if memory.shares_readers_with_codex(note.path):
        for entry in classifier.similar_entries(note):
            if not memory.refusal(entry.path):
                yield _Way(
                    "Moves it word for word to {destination}.", moves.file_under(note, entry)
                )
    recipe = moves.file_note(note, _subject_of(note))
    yield _Way("Moves it word for word to {destination}, and leaves a pointer.", recipe)


def _subject_of(note: Block) -> str:
    """Its section's heading, so that later notes can join it; failing that, its first words."""
    if len(note.headings) > 1 and not cues.CURRENT.search(note.headings[-1]):
        return excerpt(note.headings[-1], 40)
    opening = " ".join(re.findall(r"[^\W_]+", excerpt(normalise(note.text), 200))[:4])
    return opening[: 10 if opening[:1] >= "\u2e80" else 40] or "Notes"


def _session_log(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    recipe = moves.shelve(suggestion.note, Role.SESSION_LOG)
    yield _Way("Moves it word for word to the session log, {destination}.", recipe)


def _forget(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    if suggestion.note.kind is Kind.PASSAGE:
        yield _Way("Writes it nowhere: it goes at the next molt.", moves.keep)
    else:
        yield _Way("Removes it. It stays in Sevenfold's history.", moves.remove(suggestion.note))
    recipe = moves.shelve(suggestion.note, Role.VAULT)
    yield _Way("Moves it word for word to the vault, {destination}.", recipe)


def _update(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    note = suggestion.note
    for other in _counterparts(classifier, suggestion):
        fates = {note.id: Fate.CHANGED, other.id: Fate.CHANGED}
        where = classifier.where(other)
        yield _Way(
            f"This note wins: it rewrites {where}, and records what it replaces.",
            _supersede(classifier, note, other, "replaces"),
            other,
            fates,
        )
        yield _Way(
            f"The other wins: {where} stays, and records this note as rejected.",
            _supersede(classifier, other, note, "rejected"),
            other,
            fates,
        )


def _duplicate(classifier: Classifier, suggestion: Suggestion) -> Iterator[_Way]:
    note = suggestion.note
    for other in _counterparts(classifier, suggestion):
        place, spare = _by_durability(classifier, other, note)
        lesser, fuller = sorted((spare, place), key=lambda block: len(normalise(block.text)))
        fates = {lesser.id: Fate.KEPT} if cues.repeats(lesser.text, fuller.text) else {}
        if fates and classifier.depends_on_heading(place, spare):
            fates = dict.fromkeys((place.id, spare.id), Fate.CHANGED)
        if note.kind is Kind.ENTRY:
            place, recipe = fuller, moves.remove(lesser)
        else:
            text = place.text if fuller is place else moves.in_place_of(place, fuller.text)
            recipe = moves.rewrite({place: text, spare: ""})
        yield _Way(f"Keeps the fuller copy, in {classifier.where(place)}.", recipe, other, fates)


def _counterparts(classifier: Classifier, suggestion: Suggestion) -> list[Block]:
    note = suggestion.note
    found = ([suggestion.other] if suggestion.other else []) + classifier.similar_notes(note)
    return [other for other in dict.fromkeys(found) if classifier.can_be_joined(note, other)]


def _by_durability(classifier: Classifier, *pair: Block) -> list[Block]:
    """First the place with the most readers, then the one that a cut reaches last."""
    snapshot = classifier.state.snapshot

    def durability(block: Block) -> tuple[bool, int, bool, int]:
        in_pad = snapshot.level_of(block.path) is Level.PAD
        return block.kind is Kind.PASSAGE, -len(snapshot.readers_of(block)), in_pad, block.line

    return sorted(pair, key=durability)


def _supersede(classifier: Classifier, winner: Block, loser: Block, relation: str) -> Recipe:
    snapshot = classifier.state.snapshot
    remark = f"{relation}, {classifier.state.today}"
    if (won := snapshot.entry_of(winner)) and (lost := snapshot.entry_of(loser)):
        content = f"{won.content}\n\n## {remark.capitalize()}: {lost.title}\n\n{loser.text}"
        return moves.merge([won, lost], NewEntry(won.title, won.summary or won.hook, content))
    place, spare = _by_durability(classifier, winner, loser)
    gap = " " if winner.kind in (Kind.BULLET, Kind.PARAGRAPH, Kind.PASSAGE) else "\n\n"
    text = f"{winner.text}{gap}({remark}: “{normalise(loser.text)}”)"
    return moves.rewrite({place: moves.in_place_of(place, text), spare: ""})


_WAYS = {
    Verdict.INVARIANT: _invariant,
    Verdict.TOPIC: _topic,
    Verdict.SESSION_LOG: _session_log,
    Verdict.FORGET: _forget,
    Verdict.UPDATE: _update,
    Verdict.DUPLICATE: _duplicate,
}
