"""What a runtime offers for setting an agent up with a memory that is not its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import field
from pathlib import Path

from ..model.change import Edit
from ..model.errors import RefusedError
from ..model.quick import dataclass
from ..model.snapshot import Agent, NewEntry
from .draft import Draft


class UnavailableError(RefusedError):
    """The runtime has no way to do it. Nothing is broken."""


@dataclass(frozen=True)
class SettingsEdit:
    """An edit to a file that may hold keys, so it must never enter the history."""

    edit: Edit
    shown: Edit
    """The same, without the keys."""
    effect: str
    remarks: tuple[str, ...] = ()
    hollows: Mapping[str, str] = field(default_factory=dict)
    """What was there but empty, and so must outlast the removal of what is added."""


class Fitting(ABC):
    """Like a `Memory`, it never writes."""

    def __init__(self, agent: Agent, working_folder: Path) -> None:
        self.agent = agent
        self.working_folder = working_folder
        """Where the agent's commands run."""

    @abstractmethod
    def load(self, draft: Draft, pad: Path) -> str:
        """Make the runtime send `pad` with every turn, and say how in a sentence."""

    @abstractmethod
    def add_skill(self, draft: Draft, skill: NewEntry) -> Path:
        """Write a skill where the runtime finds it whenever it loads that pad."""

    @abstractmethod
    def deny(self, commands: Sequence[str]) -> SettingsEdit:
        """The runtime's own rule against these Sevenfold commands, some with an option."""
