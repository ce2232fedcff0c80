"""Runs of a runtime's own routine among the operations, and the receipt that each keeps."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...model.blocks import Block, normalise
from ...model.change import Change, Edit
from ...model.history.operation import Author, Operation
from ...model.receipt import Receipt
from ...model.text.annotations import split_annotations
from ..state import MemoryState
from .departures import Departure

#: What is written this long after a run was first recorded is another run.
RUN_SECONDS = 3600


def may_grow(operation: Operation, states: Iterable[MemoryState]) -> bool:
    """Whether a phase of its agent's routine could still join it."""
    agent = operation.description.agent
    has_routine = any(state.memory.routine for state in states if state.agent.key == agent)
    return has_routine and time.time() < operation.time + RUN_SECONDS


def is_routine(operation: Operation, state: MemoryState) -> bool:
    told = operation.description
    return told.author is Author.OUTSIDE and told.action == state.memory.routine


def reannotated(before: MemoryState, after: MemoryState) -> dict[str, str]:
    """By its new id, the old one of each note of which only the annotations have changed."""
    old, new = before.snapshot.notes, after.snapshot.notes
    gone = {_wording(note): key for key, note in old.items() if key not in new}
    came = ((key, _wording(note)) for key, note in new.items() if key not in old)
    return {key: gone[wording] for key, wording in came if wording in gone}


def _wording(note: Block) -> tuple[Path, str]:
    return note.path, split_annotations(normalise(note.text), any_comment=True)[0]


def in_reading_order(
    operations: Sequence[Operation], edits: Sequence[Edit], state: MemoryState
) -> list[Edit]:
    """What a run did to the loaded files comes before its reports, which may be long."""
    loaded = {document.path for _, document in state.snapshot.documents()}
    is_run = is_routine(operations[0], state)
    return sorted(edits, key=lambda edit: is_run and edit.path not in loaded)


def receipt_of(
    operations: Sequence[Operation], edits: Sequence[Edit], state: MemoryState
) -> Receipt | None:
    """The fate of each statement that it took out. None for any other operation."""
    if len(operations) > 1 or not is_routine(operations[0], state):
        return None
    (departure,) = Departure.of_each([Change(tuple(edits))], state)
    return Receipt(state.meters, state.meters, tuple(departure.traced))
