"""What every part of one reading of a Hermes profile goes by."""

from pathlib import Path

from ...model.limits import Limit
from ...model.quick import dataclass
from ...model.snapshot import Document
from ..assembly import Assembly
from ..files import File
from ..reading import Overlay, Reading
from .frozen import Frozen
from .home import Home
from .install import Install
from .scan import Scanner
from .settings import Settings

BLOCKED_BY_SCAN = "blocked by the threat scan"


@dataclass(frozen=True)
class Scene:
    assembly: Assembly
    home: Home
    settings: Settings
    install: Install
    scanner: Scanner
    frozen: Frozen
    """The prompt of the latest session."""

    @property
    def reading(self) -> Reading:
        return self.assembly.reading

    def was_loaded_as_is(self, path: Path) -> bool:
        """Whether the latest session's prompt shows what Hermes makes of this very file."""
        is_drafted = isinstance(self.reading, Overlay) and path in self.reading.written
        return not is_drafted and self.reading.modified(path) / 1e9 < self.frozen.time


@dataclass(frozen=True)
class Loaded:
    """Files that make one piece of the prompt."""

    documents: tuple[Document, ...] = ()
    stored: tuple[str, ...] = ()
    text: str = ""
    sent: str = ""
    """`text` with its headers."""
    limits: tuple[Limit, ...] = ()
    remarks: tuple[str, ...] = ()
    is_estimate: bool = False


def text_of(file: File) -> str | None:
    """As Python's text mode reads it. None where that raises."""
    if not file.is_utf8:
        try:
            file.data.decode()
        except UnicodeDecodeError:
            return None
    return file.lf_text
