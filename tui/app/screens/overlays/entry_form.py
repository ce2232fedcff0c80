"""Editing the draft of a merged entry, or the name and description of a new one."""

from textual.app import ComposeResult
from textual.widgets import Input, Label, TextArea

from ....model.errors import UsageError
from ....model.masking.veil import Veil
from ....model.snapshot import NewEntry
from ...keyboard.actions import Scope, bindings, legend
from .overlay import Dialog, Overlay


class EntryForm(Overlay[NewEntry]):
    BINDINGS = bindings(Scope.FORM, priority=True)
    AUTO_FOCUS = "Input"
    CLOSES_ON_A_CLICK = False

    def __init__(
        self, entry: NewEntry, title: str = "Merged entry", has_content: bool = True
    ) -> None:
        super().__init__(classes="" if has_content else "-card")
        self._heading, self._has_content = title, has_content
        # These widgets draw whatever they hold, secrets and control characters included.
        self._veil = veil = Veil()
        self._title = Input(veil.cover(entry.title), compact=True, select_on_focus=False)
        self._summary = Input(veil.cover(entry.summary), compact=True, select_on_focus=False)
        self._content = TextArea(veil.cover(entry.content), compact=True)

    def compose(self) -> ComposeResult:
        keep = "keep the draft" if self._has_content else "keep"
        with Dialog(self._heading, legend(keep=keep, next_field="next field", cancel="cancel")):
            yield Label("Title" if self._has_content else "Name")
            yield self._title
            about = "Summary" if self._has_content else "When to open it"
            yield Label(f"{about}, which the agent is sent on every turn")
            yield self._summary
            if self._has_content:
                yield Label("Content")
                yield self._content

    def on_input_submitted(self) -> None:
        if not self._has_content:
            self.action_keep()

    def action_keep(self) -> None:
        fields = self._title.value.strip(), self._summary.value.strip(), self._content.text.strip()
        try:
            if not all(fields[: 2 + self._has_content]):
                raise UsageError("No field may be empty.")
            self.dismiss(NewEntry(*map(self._veil.uncover, fields)))
        except UsageError as error:
            self.notify(error.message, severity="error", markup=False)
