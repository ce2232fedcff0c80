"""The help: one page that scrolls, under tabs that show where in it the reader is."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from textual import events
from textual.app import ComposeResult

from ...keyboard.actions import Scope, bindings, legend
from ...presenters.rows import Row, Tone
from ...widgets.lines import Lines
from ...widgets.row_list import RowList
from .overlay import Dialog, Overlay


class Page(RowList):
    def __init__(self, scrolled: Callable[[], None]) -> None:
        super().__init__()
        self._scrolled = scrolled

    def repaint(self) -> None:
        super().repaint()
        self._scrolled()


class HelpScreen(Overlay[None]):
    BINDINGS = bindings(Scope.HELP)
    AUTO_FOCUS = "RowList"

    def __init__(self, title: str, sections: Mapping[str, Sequence[Row]]) -> None:
        super().__init__()
        self._heading, self._names = title, list(sections)
        self._starts = [0, *accumulate(map(len, sections.values()))][:-1]
        self._asked: tuple[int, int] | None = None
        """The section last turned to, and the first row in view then. The last are short."""
        self._tabs, self._page = Lines(), Page(self._draw_tabs)
        self._page.show([row for rows in sections.values() for row in rows])

    def compose(self) -> ComposeResult:
        keys = legend(move="scroll", next_section="next section", close="close")
        yield Dialog(f"Help · {self._heading}", keys, self._tabs, self._page)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._tabs:
            ends = accumulate(len(name) + 3 for name in self._names)
            x = event.screen_x - self._tabs.region.x
            self._turn_to(next((n for n, end in enumerate(ends) if x < end), self._current))

    def action_turn(self, direction: int) -> None:
        self._turn_to((self._current + direction) % len(self._names))

    @property
    def _current(self) -> int:
        first = self._page.viewport.first
        if self._asked and self._asked[1] == first:
            return self._asked[0]
        return sum(start <= first for start in self._starts) - 1

    def _turn_to(self, number: int) -> None:
        viewport = self._page.viewport
        viewport.jump((self._starts[number] + bool(number)) / len(viewport.rows))
        self._asked = number, viewport.first
        self._page.repaint()

    def _draw_tabs(self) -> None:
        tabs = [
            span
            for number, name in enumerate(self._names)
            for span in (
                (f" {name} ", Tone.CHOSEN if number == self._current else Tone.QUIET),
                (" ", Tone.PLAIN),
            )
        ]
        self._tabs.show(Row(lead=tuple(tabs), wrap=False))
