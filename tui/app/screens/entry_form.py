"""Editing the draft of a merged entry."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label, TextArea

from ...model.errors import UsageError
from ...model.snapshot import NewEntry
from ...model.veil import Veil


class EntryForm(ModalScreen[NewEntry | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "keep", "Keep", priority=True),
        Binding("escape", "dismiss", "Cancel", priority=True),
    ]

    def __init__(self, entry: NewEntry) -> None:
        super().__init__()
        # These widgets draw whatever they hold, secrets and control characters included.
        self._veil = veil = Veil()
        self._title = Input(veil.cover(entry.title), compact=True, select_on_focus=False)
        self._summary = Input(veil.cover(entry.summary), compact=True, select_on_focus=False)
        self._content = TextArea(veil.cover(entry.content), compact=True)

    def compose(self) -> ComposeResult:
        with Vertical() as form:
            form.border_title = "Merged entry"
            form.border_subtitle = "tab next field · ctrl+s keep the draft · esc cancel"
            yield Label("Title")
            yield self._title
            yield Label("Summary, which the index sends on every turn")
            yield self._summary
            yield Label("Content")
            yield self._content

    def action_keep(self) -> None:
        fields = self._title.value.strip(), self._summary.value.strip(), self._content.text.strip()
        try:
            if not all(fields):
                raise UsageError("An entry needs a title, a summary and content.")
            self.dismiss(NewEntry(*map(self._veil.uncover, fields)))
        except UsageError as error:
            self.notify(error.message, severity="error", markup=False)
