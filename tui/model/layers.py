"""The seven layers, from the dearest to keep to the cheapest."""

from enum import IntEnum


class Level(IntEnum):
    CONVERSATION = 0
    PAD = 1
    IDENTITY = 2
    CODEX = 3
    LIBRARY = 4
    NETWORK = 5
    WORLD = 6

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def purpose(self) -> str:
        return _PURPOSES[self]


_PURPOSES = {
    Level.CONVERSATION: "The turns so far. A molt, or compaction, replaces them with a summary.",
    Level.PAD: "Working notes. Sent on every turn, as far as the runtime loads them.",
    Level.IDENTITY: "Who the agent is and how it works. Sent on every turn.",
    Level.CODEX: "Knowledge by subject. At most its index is sent.",
    Level.LIBRARY: "Shared skills. Only their catalog is sent.",
    Level.NETWORK: "Other agents, each with a memory of its own.",
    Level.WORLD: "Searches, pages and links. Nothing is sent.",
}

#: The layers that are sent whole, and so have a token budget.
LOADED_WHOLE = (Level.PAD, Level.IDENTITY)
