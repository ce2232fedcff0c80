"""Laid over a queue: a line for the agent that made the selected proposal."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen
from textual.widgets import Input

from ...model.history.submission import MOST_CHARACTERS
from ...model.visible import one_line


class CommentPrompt(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]

    def __init__(self, agent: str, comment: str) -> None:
        super().__init__()
        text = one_line(" ".join(comment.split()))
        self._box = Input(text, max_length=MOST_CHARACTERS, select_on_focus=False)
        self._box.border_title = Text(one_line(f"Comment for {agent}"))
        self._box.border_subtitle = "enter keep, then y or n · esc cancel"

    def compose(self) -> ComposeResult:
        yield self._box

    def on_input_submitted(self) -> None:
        self.dismiss(self._box.value)
