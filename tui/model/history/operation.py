"""A change that happened, ours or an agent's."""

from enum import StrEnum
from pathlib import Path

from ..meters import signed
from ..quick import dataclass

UNDO, RESTORE, RESCUED = "undo", "restore", "rescued"


class Author(StrEnum):
    SEVENFOLD = "sevenfold"
    OUTSIDE = "outside"


class Via(StrEnum):
    """The front end in which a person decided."""

    APP = "app"
    COMMAND_LINE = "command line"


@dataclass(frozen=True, slots=True)
class Description:
    agent: str
    """The agent's key."""
    author: Author
    action: str
    """A queue's name, or a remedy's such as `undo`; for an outside edit, the layer's name."""
    summary: str
    prompt_delta: int = 0
    stored_delta: int = 0
    exact: bool = True
    undoes: int | None = None
    via: str = ""
    """A `Via`, or "" for an outside edit and for what was decided before format 5."""

    @property
    def token_change(self) -> str:
        return signed(self.prompt_delta, self.exact)


@dataclass(frozen=True, slots=True)
class Operation:
    id: int
    time: float
    description: Description
    paths: tuple[Path, ...]
    undone: bool = False
    warnings: tuple[str, ...] = ()
    open_until: float | None = None
    """For a burst that is still going on: a write before this moment joins it."""

    @property
    def is_standing_decision(self) -> bool:
        """What a bare undo walks back through: ours, still in force, and not itself an undo."""
        told = self.description
        return told.author is Author.SEVENFOLD and told.action != UNDO and not self.undone
