"""Small screens laid over another: something to read, to pick from, or to confirm."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen

from ..actions import Scope, bindings, legend
from ..presenters.rows import Row
from ..widgets.row_list import RowList


class Sheet(ModalScreen[str | None]):
    """Closes with the key of the row that was picked, if any."""

    BINDINGS = bindings(Scope.SHEET)

    def __init__(
        self,
        title: str,
        rows: Sequence[Row],
        keys: str = "",
        selected: str = "",
    ) -> None:
        super().__init__()
        self._list = RowList()
        keys = keys or legend(move="scroll", close="close")
        self._list.border_title, self._list.border_subtitle = Text(title), Text(keys)
        self._rows, self._selected = rows, selected

    def compose(self) -> ComposeResult:
        yield self._list

    def on_mount(self) -> None:
        self._list.show(self._rows)
        if self._selected:
            self._list.select(self._selected)

    def action_pick(self) -> None:
        self.dismiss(self._list.selected)

    def action_help(self) -> None:
        self.dismiss(None)

    def on_row_list_activated(self) -> None:
        self.action_pick()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class LiveSheet(Sheet):
    """One whose rows follow the memory."""

    def __init__(self, title: str, source: Callable[[], Sequence[Row]]) -> None:
        super().__init__(title, source())
        self._source = source

    def redraw(self) -> None:
        self._list.show(self._source())


class Confirmation(Sheet):
    """Closes with a true value only for `y`."""

    BINDINGS = bindings(Scope.QUESTION)

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__(title, rows, legend(yes="yes", no="no"))

    def action_yes(self) -> None:
        self.dismiss("yes")
