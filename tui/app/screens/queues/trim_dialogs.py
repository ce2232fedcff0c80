"""Laid over the trim queue: the sentences of a move, each to stay or to go."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult

from ...keyboard.actions import Scope, bindings, legend
from ...presenters.rows import Row, Tone
from ...widgets.lines import Lines
from ...widgets.row_list import RowList
from ..overlays.overlay import Dialog, Overlay

_ABOUT = "What stays is sent on every turn. What goes can still be looked up."


class SentencesSheet(Overlay[None]):
    BINDINGS = bindings(Scope.SENTENCES)
    AUTO_FOCUS = "RowList"

    def __init__(self, toggle: Callable[[str], Awaitable[None]]) -> None:
        super().__init__()
        self._toggle = toggle
        self._meters, self._list = Lines(), RowList()

    def compose(self) -> ComposeResult:
        keys = legend(move="choose", toggle="stay or go", close="back to the diff")
        yield Dialog("Which sentences stay loaded", keys, self._meters, self._list)

    def show(self, meters: Sequence[Row], sentences: Sequence[Row]) -> None:
        self._meters.show(Row(_ABOUT, Tone.QUIET), *meters)
        self._list.show(sentences)

    async def action_toggle_sentence(self) -> None:
        if key := self._list.selected:
            await self._toggle(key)

    async def on_row_list_activated(self) -> None:
        await self.action_toggle_sentence()
