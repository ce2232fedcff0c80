"""A few rows that neither scroll nor wrap."""

from collections.abc import Sequence

from textual.geometry import Size
from textual.strip import Strip

from ..presenters.rows import Row
from .layout import lay_out
from .toned import Toned


class Lines(Toned):
    rows: Sequence[Row] = ()

    def show(self, *rows: Row) -> None:
        if rows != self.rows:
            resized, self.rows = len(rows) != len(self.rows), rows
            self.refresh(layout=resized)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return self.paint(lay_out(self.rows[y], width)[0] if y < len(self.rows) else (), width)
