"""What the screens that follow the memory have in common."""

from typing import TYPE_CHECKING, cast

from textual.screen import Screen

from ..actions import Scope
from ..presenters.help import help_rows
from .dialogs import Sheet

if TYPE_CHECKING:
    from ..app import SevenfoldApp


class LiveScreen(Screen[None], inherit_bindings=False):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-medium"), (44, "-tall")]  # noqa: RUF012

    @property
    def sevenfold(self) -> "SevenfoldApp":
        return cast("SevenfoldApp", self.app)

    def redraw(self) -> None:
        """The memory, the history or the queues have changed. Must not move focus or selection."""

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def open_help(self, *scopes: Scope) -> None:
        rows = help_rows((*scopes, Scope.MOVING), self.sevenfold.workspace.counting_method)
        self.app.push_screen(Sheet("Help", rows))
