"""A line of the keys that apply now. Each can be clicked."""

from collections.abc import Sequence

from textual import events
from textual.strip import Strip

from ..presenters.hints import Hint
from .toned import Toned


class KeyBar(Toned):
    hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self.hints:
            self.hints = hints
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return self.paint(
            (span for hint in self._fitting() for span in hint.spans), self.size.width
        )

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for hint in self._fitting():
            if (x := x - hint.width) < 0:
                self.app.simulate_key(hint.action.keys.split(",")[0])
                return

    def _fitting(self) -> list[Hint]:
        """Where room is short, hints go from the end, all but the last, which is for help."""
        hints = list(self.hints)
        while len(hints) > 1 and sum(hint.width for hint in hints) > self.size.width:
            del hints[-2]
        return hints
