"""Something wrong with a file, as the runtime that reads it tells it."""

from enum import StrEnum
from pathlib import Path

from .quick import dataclass


class ProblemKind(StrEnum):
    NOTICE = "notice"
    """Worth knowing, and no reason for `check` to fail."""
    SECRET = "secret"
    UNLOADABLE = "unloadable"
    """The agent is meant to have it, and does not get it as it was written."""
    CUT_ELSEWHERE = "cut elsewhere"
    """A session that starts in its folder loses some of it. `check` fails if it is named."""
    SKIPPED = "skipped"
    """We can't read it, or not all of it. It may be memory, or only a transcript."""


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path
    message: str
    can_convert: bool = False
    """Whether converting the file to UTF-8 would end it."""
    kind: ProblemKind = ProblemKind.NOTICE
    line: int = 1
    cause: str = ""
    """What is wrong and no more, where the message also has the line or some advice."""
    remedy: str = ""
    """A sentence, where the usual one for its kind would not help."""
