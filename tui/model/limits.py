"""What a layer fills against: a runtime's own limit or one of our budgets."""

from enum import IntEnum, StrEnum
from pathlib import Path

from .layers import Level
from .quick import dataclass

NEAR = 0.8


class Unit(StrEnum):
    TOKENS = "tokens"
    LINES = "lines"
    UTF16 = "UTF-16 units"
    CHARACTERS = "characters"
    BYTES = "bytes"
    COLUMNS = "columns"
    ENTRIES = "entries"


class Pressure(IntEnum):
    OK = 0
    NEAR = 1
    OVER = 2


@dataclass(frozen=True, slots=True)
class Limit:
    name: str
    used: int
    cap: int
    unit: Unit
    exact: bool = True
    paths: frozenset[Path] = frozenset()
    """The files that count against it. If none is named, all of its layer's do."""
    leads: bool = False
    """The runtime shows it to its agent, so it is the meter until another limit is close."""

    def counts(self, path: Path) -> bool:
        return not self.paths or path in self.paths

    @property
    def fill(self) -> float:
        return self.used / max(self.cap, 1)

    @property
    def pressure(self) -> Pressure:
        if self.used > self.cap:
            return Pressure.OVER
        return Pressure.NEAR if self.fill >= NEAR else Pressure.OK

    def __str__(self) -> str:
        return f"{'' if self.exact or not self.used else '≈'}{self.used:,}/{self.cap:,} {self.unit}"


@dataclass(frozen=True, slots=True)
class Budgets:
    pad: int = 2000
    identity: int = 2000
    codex: int = 50
    """Entries, for a codex whose runtime sets no cap."""

    def tokens_for(self, level: Level) -> int:
        return self.pad if level is Level.PAD else self.identity


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass(frozen=True, slots=True)
class Retention:
    """How much history is kept."""

    days: int = 365
    megabytes: int = 250
