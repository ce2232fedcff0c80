"""Asking for one line of text."""

from textual.app import ComposeResult
from textual.widgets import Input

from ....model.visible import one_line
from ...keyboard.actions import Scope, bindings, legend
from ...presenters.rows import Row, Tone
from ...widgets.lines import Lines
from .overlay import Dialog, Overlay


class Prompt(Overlay[str]):
    BINDINGS = bindings(Scope.PROMPT)
    AUTO_FOCUS = "Input"
    CLOSES_ON_A_CLICK = False

    def __init__(
        self,
        title: str,
        text: str,
        about: str = "",
        doing: str = "keep",
        most: int = 0,
        *,
        replaces: bool = False,
    ) -> None:
        """`doing` says what submitting does, and `most` is the longest answer, if there is one."""
        super().__init__()
        self._heading, self._about, self._doing = title, about, doing
        self._box = Input(one_line(text), compact=True, max_length=most, select_on_focus=replaces)

    def compose(self) -> ComposeResult:
        with Dialog(self._heading, legend(submit=self._doing, cancel="cancel")):
            if self._about:
                about = Lines()
                about.rows = (Row(self._about, Tone.QUIET, wrap=False, is_verbatim=True),)
                yield about
            yield self._box

    def on_input_submitted(self) -> None:
        if self.is_active:
            self.dismiss(self._box.value.strip())
