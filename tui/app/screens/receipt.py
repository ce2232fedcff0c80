"""A proposal's receipt in full, where what it loses can be put back."""

from collections.abc import Awaitable, Callable, Collection
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from ...model.receipt import Receipt, Statement, loss_tally
from ..presenters import receipts
from ..presenters.rows import Row, labelled
from ..widgets.lines import Lines
from ..widgets.row_list import RowList

_KEYS = "space put back or not · a its whole block or entry · esc back to the diff"


class ReceiptSheet(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("space,enter", "put_back", "Put back"),
        ("a", "put_back(True)", "Put its block back"),
        ("escape,q,r", "dismiss", "Close"),
    ]
    AUTO_FOCUS = "RowList"

    def __init__(
        self, offered: Receipt, now: Receipt, toggle: Callable[[Collection[str]], Awaitable[None]]
    ) -> None:
        """`offered` is the receipt as it came, and `now` with whatever has been put back."""
        super().__init__()
        self._offered, self._now, self._toggle = offered, now, toggle
        self._meters, self._list = Lines(), RowList()

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = "Receipt"
            frame.border_subtitle = _KEYS if self._offered.numbered else "↑↓ move · esc close"
            yield self._meters
            yield self._list

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def show(self, offered: Receipt, now: Receipt) -> None:
        if offered is not self._offered or now is not self._now:
            self._offered, self._now = offered, now
            self._draw()

    async def action_put_back(self, whole: bool = False) -> None:
        lost = self._offered.numbered.values()
        if picked := next((each for each in lost if each.text == self._list.selected), None):
            await self._toggle(
                [s.text for s in lost if s is picked or (whole and _beside(s, picked))]
            )
        elif self._list.selected:
            self.notify("That one is not lost.")

    async def on_row_list_activated(self) -> None:
        await self.action_put_back()

    def on_row_list_moved(self) -> None:
        """The rows below the selected one belong to it, so they are brought into view too."""
        keys, selected = [row.key for row in self._list.rows if row.key], self._list.selected
        if selected == keys[-1]:
            self._list.scroll_end(animate=False, immediate=True)
        elif selected:
            self._list.select(keys[keys.index(selected) + 1])
        self._list.select(selected or "")

    def _draw(self) -> None:
        now = self._now
        said = loss_tally(now.statements) if now.before == now.after else str(now)
        total = labelled("In all", said.capitalize() + ".", receipts.tone_of(now))
        # The blank line keeps the list still when a meter starts to move.
        self._meters.show(total, *(list(receipts.meter_rows(now)) or [Row()]))
        still_lost = {statement.text for statement in now.statements if statement.is_lost}
        width = self._list.scrollable_content_region.width - 1
        self._list.show(list(receipts.sheet_rows(self._offered, still_lost, width)))


def _beside(one: Statement, other: Statement) -> bool:
    return bool(one.origin and other.origin and one.origin.block == other.origin.block)
