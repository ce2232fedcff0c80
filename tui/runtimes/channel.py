"""How a runtime's agents can be told something. It words letters, and never writes one."""

from collections.abc import Sequence

from ..model.errors import RefusedError
from ..model.layers import Level
from ..model.snapshot import Agent, Entry
from ..model.telling import Letter


class Channel:
    """As it stands, that of a runtime that takes no messages. A refusal says why."""

    is_open = False

    def __init__(self, agent: Agent, instead: str = "") -> None:
        self.agent = agent
        self.instead = instead

    def reload(self, levels: Sequence[Level]) -> Letter:
        """Ask the running agent to load those of these layers that it can without a restart."""
        raise self.closed()

    def consolidate(self, entries: Sequence[Entry]) -> Letter:
        """Ask the running agent to merge entries itself."""
        raise self.closed()

    def recipients(self) -> list[str]:
        """The keys of the agents that this one's text can be mailed to."""
        return []

    def mail(self, subject: str, text: str) -> Letter:
        """Mail from the person to this agent."""
        raise self.closed()

    def has_taken(self, letter: Letter, since: float) -> bool:
        """Whether the runtime has picked up a letter that was left for it then. Read afresh."""
        return False

    def closed(self) -> RefusedError:
        return RefusedError(
            f"{self.agent.name} has no inbox that Sevenfold can write to.",
            self.instead,
        )
