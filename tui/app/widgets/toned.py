"""Drawing spans in the stylesheet's colours, with no markup in between."""

from collections.abc import Iterable
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from ...model.visible import one_line
from ..presenters.rows import Span, Tone


class Toned(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row--cursor", *(f"tone--{tone}" for tone in Tone)}

    def paint(self, spans: Iterable[Span], width: int, *, is_cursor: bool = False) -> Strip:
        base = self.get_component_rich_style("row--cursor") if is_cursor else self.rich_style
        segments = [Segment(text, base + self._style_of(tone)) for text, tone in spans]
        return Strip(segments).adjust_cell_length(width, base)

    def render_str(self, text_content: str | Content) -> Content:
        """Textual makes border titles with this, and would read a plain string as markup."""
        return Content(one_line(str(text_content)))

    def _style_of(self, tone: Tone) -> Style:
        return self.get_component_rich_style(f"tone--{tone}", partial=True)
