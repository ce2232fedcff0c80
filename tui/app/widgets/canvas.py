"""A widget that works out its whole picture, and repaints only the lines that differ."""

from itertools import zip_longest
from typing import NamedTuple

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip

from ..presenters.rows import width_of
from .layout import Line
from .toned import Toned


class Stroke(NamedTuple):
    """One line. The body fills the room between the edges, and only it shows the cursor."""

    body: Line = ()
    is_cursor: bool = False
    left: Line = ()
    right: Line = ()


class Canvas(Toned):
    _picture: list[Stroke] | None = None
    _drawn_at = Size(0, 0)
    _strips: dict[int, Strip] | None = None
    """By line, for a widget with no frame. Textual keeps those of the others."""

    @property
    def extent(self) -> Size:
        """The room inside its border and padding."""
        (width, height), gutter = self.outer_size, self.styles.gutter
        return Size(max(width - gutter.width, 0), max(height - gutter.height, 0))

    def draw(self, width: int, height: int) -> list[Stroke]:
        raise NotImplementedError

    def repaint(self) -> None:
        """What `draw` gives may have changed."""
        if self._picture is None or self._drawn_at != self.extent:
            self._picture = None
            self.refresh()
            return
        old, self._picture = self._picture, self.draw(*self._drawn_at)
        pairs = enumerate(zip_longest(old, self._picture, fillvalue=Stroke()))
        if changed := [y for y, (was, now) in pairs if was != now]:
            strips = self._strips or {}
            for y in changed:
                strips.pop(y, None)
            self.refresh(*(Region(0, y, self._drawn_at.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._picture is None or self._drawn_at != self.extent:
            self._drawn_at = self.extent
            self._picture = self.draw(*self._drawn_at)
            self._styles_cache.clear()
            self._strips = None
        if self._drawn_at != self.outer_size or self.get_line_filters():
            return super().render_lines(crop)
        strips = self._strips = self._strips or {}
        strips.update({y: self.render_line(y) for y in crop.line_range if y not in strips})
        return [strips[y].crop(*crop.column_span) for y in crop.line_range]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._picture = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        picture, width = self._picture or [], self._drawn_at.width
        body, is_cursor, left, right = picture[y] if y < len(picture) else Stroke()
        spare = width - width_of((*left, *body, *right))
        segments = [
            *self.segments(left),
            *self.segments(body, is_cursor),
            *[Segment(" " * spare, self.ink(None, is_cursor))] * (spare > 0),
            *self.segments(right),
        ]
        return Strip(segments, width) if spare >= 0 else Strip(segments).crop(0, width)
