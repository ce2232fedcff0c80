"""A rewrite that an agent, or a model at the person's request, has put up for approval."""

from dataclasses import field
from enum import StrEnum
from pathlib import Path

from ..errors import UsageError
from ..quick import dataclass

#: Sevenfold's limits: waiting proposals for each agent, a new text, a reason or a comment.
MOST_WAITING, MOST_BYTES, MOST_CHARACTERS = 20, 512 * 2**10, 2000
MARK_PREFIX = "submission:"


class Outcome(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"
    OUTDATED = "outdated"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class Submission:
    number: int
    ids: tuple[str, ...]
    """The id that `propose` gave it, then those that it had after its file changed."""
    agent: str
    queue: str
    path: Path
    target: Path
    """The real file, when it was proposed."""
    reason: str
    """Untrusted."""
    by: str
    """The model that drafted it, or "" for the agent."""
    proposed: float
    time: float
    """When it got its outcome."""
    outcome: Outcome = Outcome.WAITING
    remark: str = ""
    """Our own words on the outcome, such as why it is outdated."""
    comment: str = ""
    """The person's."""
    via: str = ""
    operation: int | None = None
    base: bytes = field(default=b"", repr=False)
    """The file that `new` was written against. Both are read only while it is in a queue."""
    new: bytes = field(default=b"", repr=False)

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def mark(self) -> str:
        return f"{MARK_PREFIX}{self.number}"


def checked_words(text: str, what: str) -> str:
    """A reason or a comment, as it can be stored."""
    if len(text := text.strip()) > MOST_CHARACTERS:
        raise UsageError(
            f"The {what} has {len(text):,} characters, and may have {MOST_CHARACTERS:,}."
        )
    return text.encode("utf-8", "replace").decode()
