"""The files and limits of a workspace, which differ by version."""

from ...model.patterns import lazy
from ...model.quick import dataclass

AGENTS, SOUL, IDENTITY, USER = "AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md"
TOOLS, HEARTBEAT, BOOTSTRAP, MEMORY = "TOOLS.md", "HEARTBEAT.md", "BOOTSTRAP.md", "MEMORY.md"
RETIRED = (TOOLS, HEARTBEAT)
#: Where versions before 2026.8 recorded a workspace's set-up. An upgrade removes them.
SET_UP_FILES = ("openclaw-workspace-state.json", ".openclaw/workspace-state.json")

FILE_UNITS = 20_000
TOTAL_UNITS = 60_000
USER_UNITS = 4_000
FILE_BYTES = 2 * 2**20

CURRENT, EARLIER = (2026, 9, 6), (2026, 7, 35)
_NUMBER = lazy(r"(\d{4})\.(\d{1,2})\.(\d{1,4})")


@dataclass(frozen=True, slots=True)
class Version:
    number: tuple[int, ...] = CURRENT
    name: str = ""
    """Empty if the number is only inferred."""
    sign: str = ""
    """The file from which it is inferred."""

    @classmethod
    def named(cls, name: str | None) -> "Version | None":
        found = _NUMBER.match(name or "")
        return cls(tuple(map(int, found.groups())), found[0]) if found else None

    @property
    def is_earlier(self) -> bool:
        """Before 2026.8, which retired two files, capped USER.md and began to filter entries."""
        return self.number < (2026, 8)

    @property
    def frames_digest(self) -> bool:
        """Whether a line of the digest brings the prose above it, and Chinese words count."""
        return self.number > (2026, 9, 3)

    @property
    def files(self) -> tuple[str, ...]:
        """In the order in which they use up the total."""
        if self.is_earlier:
            return AGENTS, SOUL, TOOLS, IDENTITY, USER, HEARTBEAT, BOOTSTRAP, MEMORY
        return AGENTS, SOUL, IDENTITY, USER, BOOTSTRAP, MEMORY

    @property
    def notice(self) -> str:
        if EARLIER[:2] <= self.number[:2] <= CURRENT[:2]:
            return ""
        nearest = ".".join(map(str, EARLIER if self.is_earlier else CURRENT))
        return f"OpenClaw {self.name} was not checked. It is metered as {nearest}."
