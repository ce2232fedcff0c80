"""An agent's own rewrite, merge or deletion, put up for review with its receipt."""

from collections.abc import Iterator

from ..model.decisions import Decisions
from .proposal import Idea, Queue
from .state import MemoryState


def ideas(queue: Queue, state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    yield from ()
