"""Small screens laid over another: something to read, to pick from, or to confirm."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.message import Message

from ...keyboard.actions import Scope, bindings, legend
from ...presenters.rows import Row
from ...widgets.row_list import RowList
from .overlay import Overlay

if TYPE_CHECKING:
    from ...app import SevenfoldApp


class Sheet(Overlay[str]):
    """Closes with the key of the row that was picked, if any."""

    BINDINGS = bindings(Scope.SHEET)
    AUTO_FOCUS = "RowList"

    def __init__(self, title: str, rows: Sequence[Row], keys: str = "", selected: str = "") -> None:
        super().__init__()
        self._list = RowList()
        self._list.entitle(title, keys or legend(move="scroll", close="close"))
        self._rows, self._selected = rows, selected

    def compose(self) -> ComposeResult:
        yield self._list

    def on_mount(self) -> None:
        self._list.show(self._rows)
        if self._selected:
            self._list.select(self._selected)

    def action_pick(self) -> None:
        self.dismiss(self._list.selected)

    def on_row_list_activated(self) -> None:
        self.action_pick()


class LiveSheet(Sheet):
    """One whose rows follow the memory."""

    def __init__(self, title: str, source: Callable[[], Sequence[Row]]) -> None:
        super().__init__(title, source())
        self._source = source

    def redraw(self) -> None:
        self._list.show(self._source())


class Confirmation(Sheet):
    """Closes with a true value only for a yes."""

    BINDINGS = bindings(Scope.QUESTION)

    def __init__(self, title: str, rows: Sequence[Row], keys: str = "") -> None:
        super().__init__(title, rows, keys or legend(yes="yes", no="no", move="scroll"))
        self.ready_at: float | None = Message().time if self.app.is_headless else None
        """When it was drawn, on the clock that stamps key presses. With no terminal, at once."""

    def on_mount(self) -> None:
        if self.ready_at is None:
            self.call_after_refresh(self._drawn)

    def action_yes(self) -> None:
        """Not by a key that was typed ahead, nor by the one that asked the question, held down."""
        key = cast("SevenfoldApp", self.app).last_key
        if self.ready_at is not None and key.time >= self.ready_at and not key.is_held:
            self.dismiss("yes")

    def action_pick(self) -> None:
        self.dismiss(None)

    def _drawn(self) -> None:
        self.ready_at = Message().time
