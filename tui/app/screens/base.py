"""What the screens that follow the memory have in common."""

from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.app import App
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

if TYPE_CHECKING:
    from ..app import SevenfoldApp


class LiveScreen(Screen[None], inherit_bindings=False):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-medium"), (44, "-tall")]  # noqa: RUF012
    # Textual's own repaints the whole screen at each change.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    @property
    def sevenfold(self) -> "SevenfoldApp":
        return cast("SevenfoldApp", self.app)

    def redraw(self) -> None:
        """The memory, the history or the queues have changed. Must not move focus or selection."""

    def show_progress(self) -> None:
        """`SevenfoldApp.progress` has changed."""

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def _on_screen_resume(self, event: events.ScreenResume) -> None:
        """Runs before Textual's own, which would style again what has only just been styled."""
        event.refresh_styles = False

    def _screen_resized(self, size: Size) -> None:
        """A screen is told the size that it has just been laid out at, and need not be again."""
        if size != self.outer_size:
            super()._screen_resized(size)

    def _post_register(self, app: App[Any]) -> None:
        """Textual would style the screen, lay it out, give it these classes, and do both again."""
        super()._post_register(app)
        across = self._get_breakpoint_classes(app.size.width, self.HORIZONTAL_BREAKPOINTS)
        down = self._get_breakpoint_classes(app.size.height, self.VERTICAL_BREAKPOINTS)
        self.add_class(*across, *down, update=False)
