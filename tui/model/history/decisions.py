"""What the history knows that bears on the queues."""

import re
from collections.abc import Mapping
from dataclasses import field
from datetime import date

from ..blocks import Block, digest, normalise
from ..change import Change
from ..drafting import Drafted
from ..quick import dataclass
from ..times import clock
from .alert import Alert
from .operation import Operation
from .rewrite import Rewrite
from .submission import Submission


@dataclass(frozen=True, slots=True)
class Batch:
    """The notes that came from outside between one decision of the person's and the next."""

    id: int
    """The operation that brought the first."""
    time: float

    def told(self, waiting: int) -> str:
        return f"{waiting:,} new since {clock(self.time)}"


@dataclass(frozen=True, slots=True)
class Ruling:
    """A verdict that was approved."""

    verdict: str
    operation: int
    time: float


@dataclass(frozen=True, slots=True)
class Overwritten:
    """An approved change that the agent has since reverted."""

    alert: Alert
    operation: Operation
    change: Change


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
    batches: Mapping[str, Batch] = field(default_factory=dict)
    """By the id of a note that waits for a verdict."""
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    """By `wording`."""
    overwritten: tuple[Overwritten, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()
    """The agent's own compressions that nobody has reviewed."""
    days: Mapping[str, frozenset[date]] = field(default_factory=dict)
    """By block id, the days on which the history saw a note come."""
    first_day: date | None = None
    """When the history began."""
    audits: bool = False
    """Whether the notes that were there at first sight are up for a verdict too."""
    submissions: tuple[Submission, ...] = ()
    """The rewrites that were proposed to the person, and are still in a queue."""
    drafts: tuple[Drafted, ...] = ()
    """The merges that the person's own model found or wrote."""
    has_more_rewrites: bool = False
    """Whether some wait that `rewrites` leaves out."""

    def is_pinned(self, block: Block) -> bool:
        return bool(self.rejected) and pin_of(block) in self.rejected

    def is_new(self, block_id: str) -> bool:
        return block_id not in self.baseline and block_id not in self.settled

    def ruling_on(self, note: Block) -> Ruling | None:
        return self.rulings.get(wording(note)) if self.rulings else None


def wording(note: Block) -> str:
    """The same for a note that comes back in another file, under another id or with a new date."""
    text = re.sub(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:]+)?", "", normalise(note.text))
    return digest(*re.findall(r"\w+", text.casefold()) or [note.text])


#: A pin is stored as a standing rejection, under this name in place of a queue's.
PINS = "pin"


def pin_of(block: Block) -> str:
    return digest(PINS, block.id)
