"""The line above the keys that tells of a draft: that it is awaited, has come, or has failed."""

from textual.geometry import Size

from ..presenters.rows import Row
from .canvas import Stroke
from .layout import lay_out
from .lines import Lines


class DraftLine(Lines):
    """It wraps, since a failure takes more than a line to tell."""

    def tell(self, row: Row | None) -> None:
        if (rows := (row,) if row else ()) != self.rows:
            self.show(*rows)
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return sum(len(lay_out(row, width)) for row in self.rows)

    def draw(self, width: int, height: int) -> list[Stroke]:
        return [Stroke(line) for row in self.rows for line in lay_out(row, width)]
