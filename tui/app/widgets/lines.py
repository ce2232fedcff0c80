"""A few rows that neither scroll nor wrap."""

from collections.abc import Sequence

from textual.geometry import Size

from ..presenters.rows import Row
from .canvas import Canvas, Stroke
from .layout import lay_out


class Lines(Canvas):
    rows: Sequence[Row] = ()

    def show(self, *rows: Row) -> None:
        if rows != self.rows:
            resized, self.rows = len(rows) != len(self.rows), rows
            self.repaint()
            if resized:
                self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows)

    def draw(self, width: int, height: int) -> list[Stroke]:
        return [Stroke(lay_out(row, width)[0]) for row in self.rows[:height]]
