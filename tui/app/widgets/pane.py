"""One layer's pane: its meter, then its facts and its outline. `PaneStack` draws all seven."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ...model.layers import Level
from ..background.pages import Pages
from ..presenters.panes import frames
from ..presenters.panes.frames import Frame
from ..presenters.panes.guidance import nothing_here
from ..presenters.panes.meters import facts
from ..presenters.panes.outline import Outline, Subject, entries_header, outline_rows
from ..presenters.panes.sight import Sight
from ..presenters.rows import Row, Tone
from .canvas import Stroke
from .layout import Line, lay_out
from .viewport import Viewport

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ...model.history.growth import Growth

T = TypeVar("T")

#: A frame, and a free column on each side within it.
BESIDE_ROWS = 4
_SPARK_WIDTH, _ROOM_FOR_SPARKLINE = 6, 32
_MARGIN = (" ", Tone.PLAIN)


class Head:
    """What a pane shows of a layer's meter. A large layer makes these slow, so each is kept.

    Nothing kept may refer back to it: a cycle would hold each old state until a full collection.
    """

    def __init__(self, state: "MemoryState", growth: "Growth", level: Level) -> None:
        self.state, self.growth, self._level = state, growth, level
        self._kept: dict[tuple[object, ...], Any] = {}

    def sparkline(self) -> str:
        return self._once(type(self.growth).sparkline, self.growth, _SPARK_WIDTH)

    def meter(self, width: int, frame: Frame | None) -> Line:
        return self._once(frames.meter_line, self.state, width, frame)

    def gauge(self, width: int) -> Line:
        return self._once(frames.gauge_line, self.state, width)

    def facts(self, width: int, with_sparkline: bool) -> list[Row]:
        sparkline = self.sparkline() if with_sparkline and width >= _ROOM_FOR_SPARKLINE else ""
        return self._once(_facts, self.state, sparkline, width)

    def _once(self, make: Callable[..., T], source: object, *how: object) -> T:
        if (key := (make, *how)) not in self._kept:
            self._kept[key] = make(source, self._level, *how)
        return cast(T, self._kept[key])


def _facts(state: "MemoryState", level: Level, sparkline: str, width: int) -> list[Row]:
    return facts(state, level, sparkline, width) + entries_header(state, level)


class LayerPane:
    def __init__(self, level: Level, pages: Pages) -> None:
        self.level = level
        self.outline = Viewport()
        self.rows_from = 0
        """The line of the pane on which its outline starts."""
        self._pages = pages
        self._lines = Outline((), lambda number: self._lines[number])
        self._sight: Sight | None = None

    @property
    def subject(self) -> Subject | None:
        cursor = self.outline.cursor
        return None if cursor is None else self._lines[cursor].subject

    def follow(self, sight: Sight) -> None:
        if (old := self._sight) is sight:
            return
        lines = self._pages.outline(sight.state, self.level, sight.by_cost)
        is_same = old is not None and old.state.agent.key == sight.state.agent.key
        afresh = not is_same or lines.is_by_cost != self._lines.is_by_cost
        self._sight, self._lines = sight, lines
        self.outline.show(outline_rows(sight, lines), afresh=afresh)

    def select(self, key: str, path: Path | None, line_number: int | None) -> None:
        """An entry or an item by its key; for a line of a file, the section that holds it."""
        starts = [(block.line, block.id) for block in self._lines.starts if block.path == path]
        above = (start for start in starts if start[0] <= (line_number or 0))
        self.outline.select(max(above, default=min(starts, default=(0, key)))[1])

    def collapsed(self, head: Head, width: int, height: int) -> list[Stroke]:
        lines = head.meter(width, None), frames.phrase_line(self.level)
        return [Stroke(line) for line in lines[:height]]

    def framed(
        self, head: Head, width: int, height: int, frame: Frame, is_roomy: bool
    ) -> list[Stroke]:
        """With `is_roomy`, the gauge has a line of its own. Only the current pane has a cursor."""
        room, is_current = max(width - BESIDE_ROWS, 1), frame is not frames.RESTING
        if is_roomy:
            top = frames.top_line(head.state, self.level, width, frame, head.sparkline())
            inside = [(head.gauge(width - 2), False)]
        else:
            top, inside = head.meter(width, frame), []
        if is_current:
            # The outline keeps two lines at least, and so the facts can be cut short.
            told = head.facts(room, not is_roomy)[: max(height - 4 - len(inside), 0)]
            inside += (((_MARGIN, *lay_out(row, room)[0]), False) for row in told)
            if is_roomy and told and told[-1].text:
                inside.append(((_MARGIN, ("┄" * room, Tone.FRAME)), False))
        self.rows_from, thumb = 1 + len(inside), range(0)
        if (left := height - 2 - len(inside)) > 0:
            self.outline.resize(room, left)
            shown = self.outline.visible() or [(lay_out(nothing_here(self.level), room)[0], False)]
            inside += (((_MARGIN, *line), is_cursor and is_current) for line, is_cursor in shown)
            thumb = self.outline.thumb()
        inside += [((), False)] * (height - 2 - len(inside))
        side, bar = ((frame.side, frame.tone),), (("┃", frame.tone),)
        body = (
            Stroke(line, is_cursor, side, bar if y - self.rows_from in thumb else side)
            for y, (line, is_cursor) in enumerate(inside, 1)
        )
        return [Stroke(top), *body, Stroke(frames.bottom_line(self.level, width, frame))][:height]
