"""How an agent's own proposers give way where another agent speaks for a shared file."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.blocks import Block, Kind
from ...model.change import Change, Edit
from ...model.history.decisions import Decisions
from ...runtimes.reading import Overlay
from ..classifying.p6 import Classifier
from ..classifying.suggestion import Suggestion
from ..proposal import Idea
from ..state import MemoryState
from ..trimming.step import forecast


def without_others_notes(state: MemoryState, decisions: Decisions) -> Decisions:
    """A new note in a shared file waits with its steward, and is not even weighed here."""
    company = state.company
    notes = state.snapshot.notes.values() if company.reviewed else ()
    theirs = [n for n in notes if decisions.is_new(n.id) and not company.speaks_for(n.path)]
    if not theirs:
        return decisions
    return replace(decisions, rejected=decisions.rejected.union(map(Classifier.subject, theirs)))


def is_own_note(state: MemoryState, suggestion: Suggestion) -> bool:
    """A shared note is also this agent's to raise if it clashes with text that only it has."""
    note, other, company = suggestion.note, suggestion.other, state.company
    if _is_own(state, note):
        return True
    if other is None or not company.speaks_for(other.path):
        return False
    beside = company.files.get(other.path)
    return beside is None or company.files[note.path].steward not in beside.holders


def is_own_merge(state: MemoryState, idea: Idea) -> bool:
    """Entries with different readers are not merged, since some would lose the text."""
    readers = {state.company.runtimes(path) for path in idea.paths}
    return len(readers) < 2 and all(_is_own(state, block) for block in idea.blocks)


def outcome(state: MemoryState, plan: Sequence[Idea]) -> Change:
    """The files as a plan would leave them, for `MemoryState.after` alone."""
    readings = state.reading, forecast(state, plan).reading
    old, new = (each.written.items() if isinstance(each, Overlay) else () for each in readings)
    written = (pair for pair in new if pair not in old)
    return Change(tuple(Edit(path, None, file.data if file else None) for path, file in written))


def sparing(state: MemoryState, paths: Collection[Path]) -> MemoryState:
    """The memory, with these files counted in its meters and left out of its plan."""
    return _curating(state, paths, curated=False)


def as_proposer(state: MemoryState) -> MemoryState:
    """Sparing the files that only the runtime that writes them knows how to change."""
    company = state.company
    return sparing(state, [path for path in company.files if not company.may_propose(path)])


def as_reviewer(state: MemoryState) -> MemoryState:
    """With the notes of the files that it only quotes, and yet is shown proposals for."""
    own = (file.holders[state.agent.key] for file in state.company.reviewed)
    return _curating(state, [each.path for each in own if not each.curates], curated=True)


def _curating(state: MemoryState, paths: Collection[Path], *, curated: bool) -> MemoryState:
    if not paths:
        return state
    layers = tuple(
        replace(
            layer,
            documents=tuple(
                replace(doc, curated=curated) if doc.path in paths else doc
                for doc in layer.documents
            ),
        )
        for layer in state.snapshot.layers
    )
    return replace(state, snapshot=replace(state.snapshot, layers=layers))


def _is_own(state: MemoryState, block: Block) -> bool:
    return block.kind is Kind.PASSAGE or state.company.speaks_for(block.path)
