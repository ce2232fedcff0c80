"""A screen laid over another, which shows through in grey."""

from typing import TypeVar

from rich.segment import Segment
from textual import events
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget

from ...look.glyphs import Verbatim
from ...widgets.toned import as_title

Result = TypeVar("Result")


class Dialog(Vertical):
    """The frame around an overlay of several parts."""

    def __init__(self, title: str, keys: str, *parts: Widget) -> None:
        super().__init__(*parts)
        self.border_title, self.border_subtitle = title, keys

    def render_str(self, text_content: str | Content) -> Content:
        return as_title(text_content)


class Overlay(ModalScreen[Result | None], inherit_bindings=False):
    """Textual would tint each span of the screen behind, which is half the time of opening."""

    CLOSES_ON_A_CLICK = True
    """Beside it. Not for one that would lose what was typed."""
    _behind: list[str] | None = None

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if not self.stack_updates:  # Its styles were applied a moment ago.
            event.refresh_styles = False

    def render_lines(self, crop: Region) -> list[Strip]:
        self._behind = None
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._behind is None:
            stack = self.app.screen_stack
            below = (
                stack[stack.index(self) - 1]._compositor.render_strips() if self in stack else []
            )
            self._behind = [strip.text for strip in below]
            self._grey, self._width = self.rich_style, self.size.width
        # What was to be made ASCII has been already.
        text = Verbatim(self._behind[y] if y < len(self._behind) else "")
        return Strip([Segment(text, self._grey)]).adjust_cell_length(self._width, self._grey)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and self.CLOSES_ON_A_CLICK:
            self.dismiss(None)
