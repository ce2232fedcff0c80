"""Something that an agent did, and that a person should hear of at once."""

from enum import StrEnum

from ..quick import dataclass


class AlertKind(StrEnum):
    COLLAPSE = "collapse"
    DELETION = "deletion"
    DAMAGE = "damage"
    OVERWRITE = "overwrite"
    UNMERGED = "unmerged"


@dataclass(frozen=True, slots=True)
class Alert:
    id: int
    agent: str
    kind: AlertKind
    time: float
    message: str
    operations: tuple[int, ...]
    """The outside operations that did it, oldest first."""
    overwritten: int | None = None
    """The approved operation that they reverted."""

    @property
    def subject(self) -> str:
        """Dismissing an alert is rejecting this."""
        return f"{SUBJECT_PREFIX}{self.id}"


SUBJECT_PREFIX = "alert:"
