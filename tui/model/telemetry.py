"""What a runtime records about itself, as opposed to the memory that it loads."""

from collections.abc import Mapping
from dataclasses import field
from datetime import date

from .quick import dataclass


@dataclass(frozen=True, slots=True)
class Fixed:
    """A part of every request that nobody can curate, such as the tool definitions."""

    name: str
    text: str = ""
    guessed_tokens: int = 0
    """For text that is in no file we can read. It makes the figure an estimate."""


@dataclass(frozen=True, slots=True)
class Visit:
    """A search or a page read. Exactly one of `query` and `url` is set."""

    time: float | None
    query: str = ""
    url: str = ""
    result: str = ""
    """What came back, as far as the runtime kept it: a search's hits, or why a read failed."""


@dataclass(frozen=True)
class Telemetry:
    version: str = ""
    """Empty where the runtime left no sign of it."""
    notice: str = ""
    """Why this version may load memory in another way. It makes every figure an estimate."""
    fixed: tuple[Fixed, ...] = ()
    window: int | None = None
    window_is_assumed: bool = False
    reads: Mapping[str, float] | None = None
    """When each entry was last read, by its key. None where the runtime keeps no record."""
    calls: Mapping[date, int] = field(default_factory=dict)
    """Requests that carried this memory, by local day."""
    misses_calls: bool = False
    """Part of the record was too large to read, so there were more."""


def version_notice(program: str, version: str, checked: str) -> str:
    """For `Telemetry.notice`. An unknown version is taken to be the one that was checked."""
    if version in ("", checked):
        return ""
    return (
        f"{program} {version} may load memory differently from {checked}, "
        "the version that Sevenfold was checked against."
    )
