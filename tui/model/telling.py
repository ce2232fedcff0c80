"""A message for an agent, and how memory text is quoted in one."""

from enum import StrEnum
from pathlib import Path

from .blocks import digest
from .layers import Level
from .quick import dataclass
from .snapshot import Agent
from .visible import visible


class Errand(StrEnum):
    RELOAD = "reload"
    CONSOLIDATE = "consolidate"
    MAIL = "mail"


@dataclass(frozen=True)
class Letter:
    errand: Errand
    to: Agent
    text: str
    """Exactly what the agent will read."""
    path: Path
    """Where its runtime looks for it. A file that is there already is never replaced."""
    data: bytes
    subject: str = ""
    levels: tuple[Level, ...] = ()
    """The layers that it asks the agent to reload."""
    entries: tuple[str, ...] = ()
    """The keys of the entries that it asks the agent to merge."""
    cautions: tuple[str, ...] = ()


def quoted(text: str) -> str:
    """Memory text as data, with its secrets masked and its hidden characters spelled out.

    A runtime may join the lines into one. The text still can't close its own quotation, since it
    would have to hold its own hash.
    """
    shown = visible(text).strip("\n")
    tag = digest(shown)[:8]
    lines = (f"> {line}".rstrip() for line in shown.split("\n"))
    return "\n".join([f"[quote {tag}]", *lines, f"[end of quote {tag}]"])


def layers_in_words(levels: tuple[Level, ...]) -> str:
    *rest, last = (level.title.lower() for level in levels)
    return f"{', '.join(rest)} and {last}" if rest else last
