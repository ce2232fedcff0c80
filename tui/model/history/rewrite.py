"""An agent's own compression, as the history has it."""

from ..change import Change
from ..quick import dataclass

MARK_PREFIX = "rewrite:"


@dataclass(frozen=True, eq=False)
class Rewrite:
    """One queue's share of an outside operation. Equal only to itself, so it can key a cache."""

    operation: int
    time: float
    queue: str
    change: Change
    tokens_saved: int
    alerts: tuple[str, ...] = ()
    """The subjects of the alerts that tell of it."""
    action: str = ""
    """Its operation's."""

    @property
    def mark(self) -> str:
        return mark_of(self.operation, self.queue)


def mark_of(operation: int, queue: str) -> str:
    """What it waits under, and what a rejection is remembered by."""
    return f"{MARK_PREFIX}{operation}:{queue}"
