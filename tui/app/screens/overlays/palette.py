"""The command palette: type a few letters of anything, and run it."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Input

from ...keyboard.actions import Legend, Scope, bindings, key_range, legend
from ...keyboard.commands import Command
from ...presenters.commands import command_rows
from ...presenters.rows import Row, Tone
from ...widgets.row_list import RowList
from .overlay import Dialog, Overlay


class Palette(Overlay[Command]):
    BINDINGS = bindings(Scope.PALETTE, priority=True)

    def __init__(self, commands: Sequence[Command]) -> None:
        super().__init__()
        placeholder = "Type an action, a layer, an agent or a theme"
        self.box = Input(placeholder=placeholder, compact=True, max_length=80)
        self.box.cursor_blink = False
        self.results, self._about = RowList(id="commands"), RowList(id="about")
        self.results.can_focus = self._about.can_focus = False
        self.results.follower = self._describe
        self._commands = commands
        self._listed: str | None = None
        self._list()

    def compose(self) -> ComposeResult:
        moving = f"{key_range('previous_match', 'next_match')} choose"
        keys = Legend.of(moving, legend(submit="run", cancel="close"))
        yield Dialog("Command palette", keys, self.box, self.results, self._about)

    def on_mount(self) -> None:
        self.set_focus(self.box)

    def on_input_changed(self) -> None:
        self._list()

    def on_row_list_activated(self) -> None:
        self._pick()

    def action_pick(self) -> None:
        self._after_typing(self._pick)

    def action_move(self, direction: int) -> None:
        self._after_typing(lambda: self.results.action_step(direction))

    def action_page(self, direction: int) -> None:
        self._after_typing(lambda: self.results.action_page(direction))

    def on_input_submitted(self) -> None:
        self.action_pick()

    def _after_typing(self, act: Callable[[], None]) -> None:
        """These keys have priority, and would overtake the letters that wait in the box."""

        def in_turn() -> None:
            self._list()
            act()

        self.box.call_later(in_turn)

    @property
    def _selected(self) -> Command | None:
        return self._commands[int(key)] if (key := self.results.selected) else None

    def _pick(self) -> None:
        if self.is_active and (command := self._selected) and not command.why_not:
            self.dismiss(command)

    def _list(self) -> None:
        if (query := self.box.value) == self._listed:
            return
        self._listed = query
        self.results.show(command_rows(self._commands, query), afresh=True)
        if not query.strip():  # Two keys in haste must not decide anything.
            harmless = (n for n, each in enumerate(self._commands) if not each.decides)
            self.results.select(str(next(harmless, 0)))
        self._describe()

    def _describe(self) -> None:
        rows = []
        if command := self._selected:
            said = f"Not now. {command.why_not}" if command.why_not else command.description
            rows = [Row(said, Tone.WARNING if command.why_not else Tone.PLAIN)]
        self._about.show(rows, afresh=True)
