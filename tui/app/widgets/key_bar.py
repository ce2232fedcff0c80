"""A line of the keys that apply now. Each can be clicked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from textual import events
from textual.strip import Strip

from ..keyboard.actions import Scope, action
from ..presenters.hints import Hint
from ..presenters.rows import Tone
from .toned import Toned

if TYPE_CHECKING:
    from ..keyboard.keyed import KeyedApp

_ROOMY = 100


class KeyBar(Toned):
    """One without an id is a screen's footer, and keeps help and the palette at its right."""

    hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self.hints:
            self.hints = hints
            self.refresh()

    def render_line(self, y: int) -> Strip:
        spans, end = [], 0
        for x, hint in self._placed():
            spans += [(" " * (x - end), Tone.PLAIN), *hint.spans]
            end = x + hint.width
        return self.paint(spans, self.size.width)

    def on_click(self, event: events.Click) -> None:
        """As a key pressed at the time of the click, so that it passes the same guards."""
        for x, hint in self._placed():
            is_repeat = event.chain > 1 and hint.action.row.decides
            if x <= event.x < x + hint.width and not is_repeat:
                key = events.Key(hint.action.keys.split(",")[0], None)
                key.time = cast("KeyedApp", self.app).clicked_at or event.time
                self.app.post_message(key)

    def _placed(self) -> list[tuple[int, Hint]]:
        """Each hint that fits, and its column. Where room is short, the last ones go."""
        own = [h for h in self.hints if h.action.scope is not Scope.ANYWHERE and h.action.keys]
        own = [hint.in_full for hint in own] if self.size.width >= _ROOMY else own
        scope = own[0].action.scope if own else Scope.MAIN
        names = ("help", "palette") if self.id is None else ()
        pinned = [Hint(each) for name in names if (each := action(scope, name)).keys]
        room = self.size.width - sum(hint.width for hint in pinned)
        placed, x = [], 0
        for hint in own:
            if x + hint.width > room + (not pinned):  # The last one's closing space may go.
                break
            placed.append((x, hint))
            x += hint.width
        x = max(x, room)
        for hint in pinned:
            placed.append((x, hint))
            x += hint.width
        return placed
