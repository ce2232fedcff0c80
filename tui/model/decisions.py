"""What the history knows that bears on the queues."""

from dataclasses import dataclass

from .blocks import Block


@dataclass(frozen=True, slots=True)
class Decisions:
    baseline: frozenset[str] = frozenset()
    """Notes that were there at first sight."""
    settled: frozenset[str] = frozenset()
    """Notes that a person has decided on, or that we wrote."""
    rejected: frozenset[str] = frozenset()
    """The subjects of rejected proposals."""
    passages: tuple[Block, ...] = ()
    """From the conversation, and still without a verdict."""

    def is_new(self, block_id: str) -> bool:
        return block_id not in self.baseline and block_id not in self.settled
