"""Asking the person for the few words that a remedy lacks."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from ...curate.health.checkup import LONGEST_WORDS
from ..presenters.rows import Row, Tone
from ..widgets.lines import Lines


class WordsPrompt(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]

    def __init__(self, question: str, about: str, words: str) -> None:
        super().__init__()
        self._question, self._about = question, Lines()
        self._about.rows = (Row(about, Tone.QUIET, wrap=False),)
        self._box = Input(words, compact=True, max_length=LONGEST_WORDS, select_on_focus=False)

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = self._question
            frame.border_subtitle = "enter see the diff · esc cancel"
            yield self._about
            yield self._box

    def on_input_submitted(self) -> None:
        self.dismiss(self._box.value.strip())
