"""Laid over the trim queue: the sentences of a move, and the name of its new entry."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from ...model.visible import one_line
from ..presenters.rows import Row
from ..widgets.lines import Lines
from ..widgets.row_list import RowList


class SentencesSheet(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("space,enter", "toggle_sentence", "Stay or go"),
        ("escape,q", "dismiss", "Close"),
    ]
    AUTO_FOCUS = "RowList"

    def __init__(self, toggle: Callable[[str], Awaitable[None]]) -> None:
        super().__init__()
        self._toggle = toggle
        self._meters, self._list = Lines(), RowList()

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = "Which sentences stay loaded"
            frame.border_subtitle = "space stay or go · ↑↓ move · esc back to the diff"
            yield self._meters
            yield self._list

    def show(self, meters: Sequence[Row], sentences: Sequence[Row]) -> None:
        self._meters.show(*meters)
        self._list.show(sentences)

    async def action_toggle_sentence(self) -> None:
        if key := self._list.selected:
            await self._toggle(key)

    async def on_row_list_activated(self) -> None:
        await self.action_toggle_sentence()


class NamePrompt(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]

    def __init__(self, name: str) -> None:
        super().__init__()
        self._box = Input(one_line(name))
        self._box.border_title = "Name of the new entry"
        self._box.border_subtitle = "enter keep · esc cancel"

    def compose(self) -> ComposeResult:
        yield self._box

    def on_input_submitted(self) -> None:
        self.dismiss(self._box.value)
