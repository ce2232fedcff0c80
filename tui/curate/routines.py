"""The receipt of a run of a runtime's own routine, which the history shows for good."""

from collections.abc import Sequence

from ..model.change import Change, Edit
from ..model.operation import Author, Operation
from ..model.receipt import Receipt
from .departures import Departure
from .state import MemoryState


def is_routine(operation: Operation, state: MemoryState) -> bool:
    told = operation.description
    return told.author is Author.OUTSIDE and told.action == state.memory.routine


def receipt_of(
    operations: Sequence[Operation], edits: Sequence[Edit], state: MemoryState
) -> Receipt | None:
    """The fate of each statement that it took out. None for any other operation."""
    if len(operations) > 1 or not is_routine(operations[0], state):
        return None
    (departure,) = Departure.of_each([Change(tuple(edits))], state)
    return Receipt(state.meters, state.meters, tuple(departure.traced))
