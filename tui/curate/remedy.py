"""A change that a person asks for outside the queues: a restore, an undo, a conversion."""

from collections.abc import Callable
from functools import cached_property

from ..model.blocks import digest
from ..model.change import Change
from ..model.meters import memory_tokens
from ..model.quick import dataclass
from ..model.text.diff import unified
from .proposal import fingerprint
from .state import MemoryState


@dataclass(frozen=True, eq=False)
class Remedy:
    state: MemoryState
    action: str
    """Its name in the history."""
    summary: str
    effect: str
    """What applying it does, in a sentence."""
    make: Callable[[MemoryState], Change]
    """Run again on fresh files when it is applied. Raises RefusedError if it can't be done."""
    undoes: int | None = None

    @cached_property
    def change(self) -> Change:
        return self.make(self.state)

    @cached_property
    def id(self) -> str:
        """Like a proposal's, it outlives an edit elsewhere in a file."""
        edits = (fingerprint(edit, self.state.target(edit.path)) for edit in self.change.edits)
        return digest(self.action, *edits)[:10]

    @cached_property
    def tokens_saved(self) -> int:
        after = self.state.after(self.change)
        return memory_tokens(self.state.meters) - memory_tokens(after.meters)

    @property
    def diff(self) -> str:
        return "".join(unified(edit, self.state.label(edit.path)) for edit in self.change.edits)
