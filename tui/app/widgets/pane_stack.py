"""The seven panes, as one widget, so that going from one to another lays nothing out."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING

from textual import events

from ...model.layers import Level
from ...model.progress import paced
from ..background.pages import Pages
from ..presenters.panes import frames
from ..presenters.panes.sight import Sight
from .canvas import Stroke
from .pane import BESIDE_ROWS, Head, LayerPane
from .row_list import RowList

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ...model.history.growth import Growth

#: A frame and a gauge.
_FRAMED = 3
_OTHERS = len(Level) - 1
#: The other panes grow only while the current one keeps this many lines.
_LEAST_CURRENT, _AMPLE_CURRENT = 13, 20


class PaneStack(RowList):
    """As a list, it is the current pane's outline."""

    def __init__(self, pages: Pages, on_pick: Callable[[Level], None]) -> None:
        super().__init__(id="panes")
        self.panes = [LayerPane(level, pages) for level in Level]
        self._on_pick = on_pick
        self._level, self._is_reading = Level.PAD, False
        self._sight: Sight | None = None
        self._heads: list[Head] = []
        self._tops = [0]

    def follow(self, sight: Sight, measured: "MemoryState", growth: "Growth") -> None:
        """`measured` is the state whose meters are drawn. `turn_to` must come next."""
        self._sight = sight
        if not self._heads or (self._heads[0].state, self._heads[0].growth) != (measured, growth):
            self._heads = [Head(measured, growth, level) for level in Level]

    def prepare(self) -> None:
        """Work out what each pane will show once it is the current one. For any thread."""
        width, height = self._drawn_at
        for head in paced(self._heads):
            head.facts(width - BESIDE_ROWS, height < _LEAST_CURRENT + _OTHERS * _FRAMED)

    def turn_to(self, level: Level, is_reading: bool) -> None:
        self._level, self._is_reading = level, is_reading
        self.viewport = self.panes[level].outline
        if self._sight:
            self.panes[level].follow(self._sight)
        self.repaint()

    def draw(self, width: int, height: int) -> list[Stroke]:
        if self._sight is None:
            return []
        heights, strokes = self._heights(height), []
        self._tops = list(accumulate(heights, initial=0))
        is_roomy = min(heights) >= _FRAMED
        for pane, head, own in zip(self.panes, self._heads, heights, strict=True):
            is_current = pane.level is self._level
            if own > _FRAMED:
                pane.follow(self._sight)
            if is_current or is_roomy:
                frame = self._current_frame() if is_current else frames.RESTING
                strokes += pane.framed(head, width, own, frame, is_roomy)
            else:
                strokes += pane.collapsed(head, width, own)
        return strokes

    def click_line(self, y: int, clicks: int) -> None:
        if y >= self._tops[-1]:
            return
        level = Level(bisect_right(self._tops, y) - 1)
        pane, height = self.panes[level], self._tops[level + 1] - self._tops[level]
        line = y - self._tops[level] - pane.rows_from
        is_listed = height > _FRAMED and 0 <= line < pane.outline.height
        number = pane.outline.keyed_at(line) if is_listed else None
        was_current = level is self._level
        self._on_pick(level)
        if number is not None:
            self._steer(pane.outline.move, number)
            if clicks > 1 and was_current:
                self.post_message(self.Activated(self))

    def _is_on_scrollbar(self, event: events.MouseEvent) -> bool:
        return False

    def _current_frame(self) -> frames.Frame:
        if self._is_reading:
            return frames.READ
        is_double = self.app.theme_variables.get("focus-border") == "double"
        return frames.FOCUSED_WITHOUT_COLOUR if is_double else frames.FOCUSED

    def _heights(self, height: int) -> list[int]:
        """In a tall terminal, each of the others lists as much as it holds, up to a fair share."""
        assert self._sight
        least = min(max((height - _LEAST_CURRENT) // _OTHERS, 1), _FRAMED)
        heights = [least] * len(Level)
        if (most := (height - _AMPLE_CURRENT) // _OTHERS) > _FRAMED:
            for layer in self._sight.state.snapshot.layers:
                held = len(layer.entries) + len(layer.items) + most * bool(layer.documents)
                heights[layer.level] = min(_FRAMED + max(held, 1), most)
        heights[self._level] = 0
        heights[self._level] = max(height - sum(heights), 1)
        return heights
