"""A proposal's receipt in full, where what it loses can be put back."""

from collections.abc import Awaitable, Callable, Collection

from textual.app import ComposeResult

from ....model.receipt import Receipt, Statement, loss_tally
from ...keyboard.actions import Scope, bindings, legend
from ...presenters.lazy_rows import keys_of
from ...presenters.review import receipts
from ...presenters.review.before_after import meter_rows
from ...presenters.rows import Row, Tone, labelled
from ...widgets.layout import wrap
from ...widgets.lines import Lines
from ...widgets.row_list import RowList
from ..overlays.overlay import Dialog, Overlay

_ABOUT = "Each statement that the change touches, and what becomes of it."
_TALLEST, _WIDEST = 44, 120
#: The frame, its padding and a label.
_BESIDE_TOTAL = 13


class ReceiptSheet(Overlay[None]):
    BINDINGS = bindings(Scope.RECEIPT)
    AUTO_FOCUS = "RowList"

    def __init__(
        self, offered: Receipt, now: Receipt, toggle: Callable[[Collection[str]], Awaitable[None]]
    ) -> None:
        """`offered` is the receipt as it came, and `now` with whatever has been put back."""
        super().__init__()
        self._offered, self._now, self._toggle = offered, now, toggle
        self._meters, self._list = Lines(), RowList()
        keys = legend(move="scroll", close="back to the diff")
        if not offered.lossless:
            whole = "its whole block or entry"
            keys = legend(toggle="put back or not", put_back_block=whole, close="back to the diff")
        self._frame = Dialog("Receipt", keys, self._meters, self._list)
        self._list.follower = self._reveal

    def compose(self) -> ComposeResult:
        yield self._frame

    def on_mount(self) -> None:
        self._draw()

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

    def _reveal(self) -> None:
        """The rows below the selected one belong to it, so they are brought into view too."""
        keys, selected = keys_of(self._list.rows), self._list.selected or ""
        at = self._list.viewport.cursor or 0
        if following := next(filter(None, keys[at + 1 : at + 5]), ""):
            self._list.select(following)
        else:
            self._list.scroll_end()
        self._list.select(selected)

    def _draw(self) -> None:
        now = self._now
        said = loss_tally(now.statements) if now.before == now.after else str(now)
        # Its lines do not wrap by themselves.
        lines = wrap(said.capitalize() + ".", min(self.app.size.width, _WIDEST) - _BESIDE_TOTAL)
        tone = receipts.tone_of(now)
        total = (labelled("In all" * (not n), line, tone) for n, line in enumerate(lines))
        # The blank line keeps the list still when a meter starts to move.
        self._meters.show(Row(_ABOUT, Tone.QUIET), *total, *(list(meter_rows(now)) or [Row()]))
        still_lost = {statement.text for statement in now.statements if statement.is_lost}
        self._list.show(receipts.sheet_rows(self._offered, still_lost))
        self._fit()

    def _fit(self) -> None:
        """No taller than what it lists."""
        room = self._list.room or self.app.size.width // 2
        lines = self._list.viewport.height_at(room, _TALLEST)
        self._frame.styles.height = min(len(self._meters.rows) + lines + 3, _TALLEST)


def _beside(one: Statement, other: Statement) -> bool:
    return bool(one.origin and other.origin and one.origin.block == other.origin.block)
