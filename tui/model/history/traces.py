"""Where the history holds a text."""

from pathlib import Path

from ..quick import dataclass

#: What stands in the place of a purged text.
MARK = "[purged]"


@dataclass(frozen=True, slots=True)
class Traces:
    text: str
    operations: tuple[int, ...]
    copies: int
    """Versions of files, summaries and passages."""
    live: tuple[Path, ...]
    """Memory files that still hold it. It would come straight back from them."""
    as_lines: bool = False
    """Only where it has its lines to itself, as a block does."""
