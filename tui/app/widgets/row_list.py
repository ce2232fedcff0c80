"""A scrolling list that draws only the lines in view, and keeps its selection by key."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.geometry import Size
from textual.message import Message

from ..keyboard.actions import Scope, bindings
from ..presenters.rows import Row, Tone
from .canvas import Canvas, Stroke
from .viewport import Viewport

#: The scrollbar, and a free column so that text does not touch it.
_BESIDE_TEXT = 2
_WHEEL_LINES = 2
_THUMB, _TRACK = (("┃", Tone.FRAME),), ((" ", Tone.FRAME),)


class RowList(Canvas, can_focus=True, inherit_bindings=False):
    BINDINGS = bindings(Scope.MOVING)
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row--cursor"}

    class Moved(Message):
        """The person moved the selection. New rows never send this."""

        def __init__(self, source: "RowList") -> None:
            super().__init__()
            self.source = source

    class Activated(Moved):
        """The person double-clicked a row."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.viewport = Viewport()
        self.follower: Callable[[], None] | None = None
        """Called in place of sending `Moved`, so that what follows is in the same frame."""
        self._is_dragged = False

    @property
    def rows(self) -> Sequence[Row]:
        return self.viewport.rows

    @property
    def selected(self) -> str | None:
        return self.viewport.selected

    @property
    def room(self) -> int:
        """How wide a row can be."""
        return max(self.extent.width - _BESIDE_TEXT, 0)

    def show(self, rows: Sequence[Row], *, afresh: bool = False) -> None:
        """New rows. Unless `afresh`, the selected one stays selected and in its place on screen."""
        self.viewport.show(rows, afresh=afresh)
        self.repaint()
        if self.styles.is_auto_height:
            self.refresh(layout=True, repaint=False)

    def select(self, key: str, *, at_top: bool = False) -> None:
        self.viewport.select(key, at_top=at_top)
        self.repaint()

    def scroll_end(self, **_: object) -> None:
        self.viewport.jump(1)
        self.repaint()

    def action_step(self, direction: int) -> None:
        self._steer(self.viewport.step, direction)

    def action_page(self, direction: int) -> None:
        self._steer(self.viewport.page, direction)

    def action_edge(self, direction: int) -> None:
        self._steer(self.viewport.edge, direction)

    def watch_has_focus(self, has_focus: bool) -> None:
        """The focus changes only colours, but Textual would lay out the whole screen again."""
        was_required = self._layout_required
        super().watch_has_focus(has_focus)
        self._layout_required = was_required

    def _on_focus(self, event: events.Focus) -> None:
        if self.has_focus:  # Its screen has set that already, and Textual would paint it again.
            event.prevent_default()
            self.screen.post_message(events.DescendantFocus(self))

    def _on_blur(self, event: events.Blur) -> None:
        if not self.has_focus:
            event.prevent_default()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and not self._is_on_scrollbar(event):
            self.click_line(offset.y, event.chain)

    def click_line(self, y: int, clicks: int) -> None:
        if (number := self.viewport.keyed_at(y)) is not None:
            self._steer(self.viewport.move, number)
            if clicks > 1:
                self.post_message(self.Activated(self))

    def on_mouse_scroll_down(self) -> None:
        self._steer(self.viewport.scroll, _WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._steer(self.viewport.scroll, -_WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._is_on_scrollbar(event):
            self._is_dragged = True
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._is_dragged:
            y = event.get_content_offset_capture(self).y
            self.viewport.jump(y / max(self.extent.height - 1, 1))
            self.repaint()

    def on_mouse_up(self) -> None:
        if self._is_dragged:
            self._is_dragged = False
            self.release_mouse()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.viewport.height_at(max(width - _BESIDE_TEXT, 1), viewport.height)

    def draw(self, width: int, height: int) -> list[Stroke]:
        self.viewport.resize(max(width - _BESIDE_TEXT, 0), height)
        thumb = self.viewport.thumb()
        return [
            Stroke(line, is_cursor, right=_THUMB if y in thumb else _TRACK)
            for y, (line, is_cursor) in enumerate(self.viewport.visible())
        ]

    def _is_on_scrollbar(self, event: events.MouseEvent) -> bool:
        offset = event.get_content_offset(self)
        is_there = offset is not None and offset.x == self.extent.width - 1
        return is_there and bool(self.viewport.thumb())

    def _steer(self, how: Callable[[int], None], amount: int) -> None:
        before = self.viewport.cursor
        how(amount)
        self.repaint()
        if self.viewport.cursor == before:
            return
        if self.follower:
            self.follower()
        else:
            self.post_message(self.Moved(self))
