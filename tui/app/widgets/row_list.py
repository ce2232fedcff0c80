"""A scrolling list that draws only the lines in view, and keeps its selection by key."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ..actions import Scope, bindings
from ..presenters.rows import Row
from .layout import Line, height_of, lay_out
from .selection import successor
from .toned import Toned


class RowList(ScrollView, Toned, can_focus=True, inherit_bindings=False):
    BINDINGS = bindings(Scope.MOVING)
    COMPONENT_CLASSES = Toned.COMPONENT_CLASSES

    class Moved(Message):
        """The person moved the selection. New rows never send this."""

        def __init__(self, source: "RowList") -> None:
            super().__init__()
            self.source = source

    class Activated(Moved):
        """The person double-clicked a row."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.rows: Sequence[Row] = ()
        self._cursor: int | None = None
        self._tops = [0]
        self._width = 0
        self._laid_out: dict[int, list[Line]] = {}

    @property
    def selected(self) -> str | None:
        return None if self._cursor is None else self.rows[self._cursor].key

    @property
    def _room(self) -> int:
        """One column stays free, so that text does not touch the scrollbar."""
        return max(self.scrollable_content_region.width - 1, 0)

    def show(self, rows: Sequence[Row], *, afresh: bool = False) -> None:
        """New rows. Unless `afresh`, the selected one stays selected and in its place on screen."""
        if rows == self.rows and not afresh:
            return
        before, old = self.rows, self._cursor or 0
        had_selection = self._cursor is not None
        drop = self._tops[old] - self.scroll_offset.y if self._cursor is not None else None
        self.rows = rows
        if afresh or not had_selection:
            self._cursor = self._keyed_from(0, 1)
        else:
            self._cursor = successor(before, old, rows)
        self._measure()
        if afresh:
            self._scroll(0)
        elif drop is not None and self._cursor is not None:
            self._scroll(self._tops[self._cursor] - drop)

    def select(self, key: str, *, at_top: bool = False) -> None:
        number = next((n for n, row in enumerate(self.rows) if row.key == key), None)
        if number is not None:
            self._cursor = number
            if at_top:
                self._scroll(self._tops[number] if number > 1 else 0)
            self._reveal()

    def action_step(self, direction: int) -> None:
        ahead = (
            self._keyed_from(self._cursor + direction, direction)
            if self._cursor is not None
            else None
        )
        if ahead is None or self._overflows(direction):
            self._scroll(self.scroll_offset.y + direction)
        else:
            self._move(ahead)

    def action_page(self, direction: int) -> None:
        distance = direction * max(self.size.height - 1, 1)
        self._scroll(self.scroll_offset.y + distance)
        if self._cursor is not None:
            landing = self._row_at(
                max(0, min(self._tops[self._cursor] + distance, self._tops[-1] - 1))
            )
            ahead = self._keyed_from(landing, direction)
            self._move(self._keyed_from(landing, -direction) if ahead is None else ahead)

    def action_edge(self, direction: int) -> None:
        self._scroll(self._tops[-1] if direction > 0 else 0)
        self._move(self._keyed_from(len(self.rows) - 1 if direction > 0 else 0, -direction))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        number = self._row_at(offset.y + self.scroll_offset.y)
        if number < len(self.rows) and self.rows[number].key:
            self._move(number)
            if event.chain > 1:
                self.post_message(self.Activated(self))

    def on_resize(self) -> None:
        if self._width != self._room:
            top = self._row_at(self.scroll_offset.y)
            self._measure()
            self._scroll(self._tops[min(top, len(self.rows))])
            if self.has_focus:
                self._reveal()

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        number = self._row_at(line)
        if number >= len(self.rows) or not self._width:
            return self.paint((), self.size.width)
        if number not in self._laid_out:
            self._laid_out[number] = lay_out(self.rows[number], self._width)
        spans = self._laid_out[number][line - self._tops[number]]
        return self.paint(spans, self._width + 1, is_cursor=number == self._cursor)

    def _measure(self) -> None:
        self._width = width = self._room
        self._laid_out.clear()
        self._tops = [0, *accumulate(height_of(row, width) if width else 1 for row in self.rows)]
        self.virtual_size = Size(0, self._tops[-1])
        self.refresh()

    def _row_at(self, line: int) -> int:
        return bisect_right(self._tops, line) - 1

    def _keyed_from(self, start: int, direction: int) -> int | None:
        numbers = range(start, len(self.rows) if direction > 0 else -1, direction)
        return next((number for number in numbers if self.rows[number].key), None)

    def _overflows(self, direction: int) -> bool:
        """Whether a row taller than the view has more to show that way."""
        assert self._cursor is not None
        top, bottom = self._tops[self._cursor : self._cursor + 2]
        first, height = self.scroll_offset.y, self.size.height
        return bottom - top > height and (bottom > first + height if direction > 0 else top < first)

    def _move(self, number: int | None) -> None:
        if number is not None and number != self._cursor:
            self._cursor = number
            self._reveal()
            self.post_message(self.Moved(self))

    def _reveal(self) -> None:
        if self._cursor is not None and self.size.height:
            top, bottom = self._tops[self._cursor : self._cursor + 2]
            self._scroll(min(max(self.scroll_offset.y, bottom - self.size.height), top))
        self.refresh()

    def _scroll(self, line: int) -> None:
        self.scroll_to(y=max(line, 0), animate=False, immediate=True, force=True)
