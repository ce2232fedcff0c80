"""Daily notes, which are OpenClaw's session log, and the files that dreaming keeps for itself."""

import re
from functools import lru_cache
from pathlib import Path

from ...model.patterns import lazy

FOLDER, REPORTS, STATE = "memory", "dreaming", ".dreams"
DIARY_NAMES = ("DREAMS.md", "dreams.md")
COMMON_NAME = "AGENTS.md"
PHASE_MARK = b"<!-- openclaw:dreaming:"
_NAME = lazy(r"(\d{4}-\d\d-\d\d)(?:-.+)?\.md", re.IGNORECASE)
_PHASE = lazy(
    r"(?:^## (?:Light|REM|Deep) Sleep\s*)?<!-- openclaw:dreaming:(light|rem|deep):start -->"
    r"(?:(?!<!-- openclaw:dreaming:).)*+<!-- openclaw:dreaming:\1:end -->",
    re.DOTALL | re.MULTILINE,
)
#: Every reading asks these of each of a year's notes.
_remembered = lru_cache(maxsize=10_000)


def day_named(path: Path) -> str:
    """The date in the name of a daily note or a report, else ""."""
    return found[1] if (found := _NAME.fullmatch(path.name)) else ""


@_remembered
def is_daily(path: Path) -> bool:
    """Of a file below `memory/`."""
    return bool(day_named(path)) and not is_report(path)


def is_report(path: Path) -> bool:
    """Of one phase of one night."""
    return path.parts[-4:-2] == (FOLDER, REPORTS)


@_remembered
def is_dreamt(path: Path, workspace: Path) -> bool:
    """Whether nothing but dreaming writes it."""
    own = (workspace / FOLDER / REPORTS, workspace / FOLDER / STATE)
    is_diary = path.parent == workspace and path.name in DIARY_NAMES
    return is_diary or any(map(path.is_relative_to, own))


def without_phases(text: str) -> str:
    """A daily note without the blocks that dreaming writes anew on each run."""
    return _PHASE.sub("", text).strip("\n") if "openclaw:dreaming:" in text else text


def phase_lines(text: str) -> set[int]:
    """The indexes of the lines of those blocks."""
    spans = ((text.count("\n", 0, m.start()), m[0].count("\n")) for m in _PHASE.finditer(text))
    return {n for first, more in spans for n in range(first, first + more + 1)}
