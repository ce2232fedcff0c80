"""The history: alerts and operations above, the selected one's diff below, and the ways back."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Container

from ...curate.remedy import Remedy
from ...model.errors import RefusedError, SevenfoldError
from ...model.history.alert import Alert
from ...model.history.operation import Author, Operation
from ...model.text.removals import Removal
from ...model.visible import counted
from ...timeline import Happening, Timeline
from ..background.awaited import Chore
from ..flows.remedy import offer, offer_purge
from ..keyboard.actions import Scope, bindings, key_of, legend
from ..presenters.crumbs import crumbs
from ..presenters.hints import timeline_hints, without_writing
from ..presenters.rows import Row, Tone
from ..presenters.timeline import Account, account_of, empty_history, heading_rows, list_rows
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen
from .deciding import VAST
from .overlays.waiting import TICK_SECONDS, progress_row

_PAGE = 300


class TimelineScreen(LiveScreen):
    BINDINGS = bindings(Scope.TIMELINE)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (VAST, "-vast")]  # noqa: RUF012
    AUTO_FOCUS = "#operations"

    def __init__(self, selected: str = "") -> None:
        super().__init__()
        self.list, self.diff = RowList(id="operations"), RowList(id="diff")
        self.happening: Happening | None = None
        """What the diff shows. None while the selection's is being read."""
        self._account = Account()
        self._alerts: dict[str, Alert] = {}
        self._operations: list[Operation] = []
        self._unseen: set[int] = set()
        self._first_selected, self._most, self._is_narrow = selected, _PAGE, False
        self._listed: object = None
        self._drawn: object = None
        self._to_read = asyncio.Event()
        self._accounting: asyncio.Task[Account] | None = None
        self.list.border_title = "Newest first"
        self._banner, self._keys = Lines(id="banner"), KeyBar()

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Container(self.list, self.diff, id="middle")
        yield self._keys

    def on_mount(self) -> None:
        self._is_narrow = self.sevenfold.workspace.everywhere and not self.sevenfold.view.alerts
        self.run_worker(self._follow())
        self.redraw()

    @property
    def _timeline(self) -> Timeline:
        return self.sevenfold.workspace.timeline

    @property
    def _agents(self) -> list[str]:
        app = self.sevenfold
        return [app.state.agent.key] if self._is_narrow else list(app.view.states)

    @property
    def alert(self) -> Alert | None:
        return self._alerts.get(self.list.selected or "")

    @property
    def picked(self) -> Path | Removal | None:
        return self._account.parts.get(self.diff.selected or "") if self.diff.has_focus else None

    def redraw(self) -> None:
        self._to_read.set()

    def on_descendant_focus(self) -> None:
        self._draw_frame()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if message.source is self.list:
            self.happening = self._drawn = None
            if self._accounting:
                self._accounting.cancel()
            if (
                self.list.selected == str(self._operations[-1].id)
                and len(self._operations) == self._most
            ):
                self._most += _PAGE
            self.redraw()

    def action_open(self) -> None:
        if self._account.parts:
            self.set_focus(self.diff, scroll_visible=False)
        elif self.happening:
            self.sevenfold.say("It removed nothing, so there is nothing to pick.")

    def action_back(self) -> None:
        if self.diff.has_focus:
            self.set_focus(self.list, scroll_visible=False)
        else:
            self.dismiss()

    def action_read(self, direction: int) -> None:
        self.diff.action_page(direction)

    def action_narrow(self) -> None:
        self._is_narrow = not self._is_narrow
        self.redraw()

    async def action_restore(self) -> None:
        part, restoring = self.picked, self._timeline.restoring
        if isinstance(part, Path):
            await self._offer("Restore this file?", partial(restoring, files=[part]))
        elif part is not None:
            await self._offer("Restore this block?", partial(restoring, blocks=[part]))
        elif self.alert and self.alert.overwritten:
            await self.action_redo()
        else:
            await self._offer("Restore all that it removed?", restoring)

    async def action_undo(self) -> None:
        await self._offer("Undo this operation?", self._undoing)

    async def action_redo(self) -> None:
        number = self.alert.overwritten if self.alert else None
        await self._offer("Apply your change again?", self._timeline.redoing, number)

    async def action_accept(self) -> None:
        app = self.sevenfold
        if (alert := self.alert) is None or self.diff.has_focus:
            app.say("Select an alert in the list to dismiss it.")
            return
        is_meant = self.happening is not None and not app.last_key.is_held
        if is_meant and not await app.attempt(partial(self._timeline.dismiss, alert)):
            app.say("Dismissed. Its operation can still be restored or undone.")

    async def action_purge(self) -> None:
        if isinstance(part := self.picked, Removal) and part.line:
            await offer_purge(self.sevenfold, part, self._forget_diff)
        else:
            said = f"{key_of('purge')} takes a picked block of text."
            self.sevenfold.say(f"{said} `sevenfold purge` takes any text.")

    def _undoing(self, happening: Happening) -> Remedy:
        remedy = self._timeline.undoing(happening)
        is_outside = happening.operations[0].description.author is Author.OUTSIDE
        if is_outside and not remedy.change.edits:
            raise RefusedError("Nothing of this operation is left to undo.")
        return remedy

    def _forget_diff(self) -> None:
        self._drawn = None

    async def _offer(
        self, question: str, remedy_for: Callable[[Happening], Remedy], number: int | None = None
    ) -> None:
        if self.happening is None:
            return
        numbers = [number] if number else [each.id for each in self.happening.operations]
        timeline, agents = self._timeline, self._agents
        await offer(
            self.sevenfold, question, lambda: remedy_for(timeline.happening(numbers, agents))
        )

    async def _follow(self) -> None:
        """Off the screen's thread, since another Sevenfold may be holding the history."""
        while await self._to_read.wait():
            self._to_read.clear()
            try:
                await self._read_list()
                await self._read_selection()
            except SevenfoldError as error:
                self.diff.show([Row(error.in_full, Tone.BAD)], afresh=True)
            self._draw_frame()

    async def _read_list(self) -> None:
        view, agents = self.sevenfold.view, self._agents
        if self._listed == (inputs := (view.revision, agents, self._most)):
            return
        wanted = int(self._first_selected or 0)
        operations = await asyncio.to_thread(self._timeline.operations, agents, self._most)
        if wanted and operations and wanted < operations[-1].id:
            operations = await asyncio.to_thread(
                self._timeline.operations, agents, None, wanted - 1
            )
            self._most = len(operations)
        alerts = await asyncio.to_thread(self._timeline.alerts, agents)
        self._listed, self._operations = inputs, operations
        self._alerts = {alert.subject: alert for alert in alerts}
        self._unseen |= {operation.id for operation in operations if view.is_unseen(operation)}
        self.list.show(
            list_rows(
                view,
                list(self._alerts.values()),
                operations,
                self._unseen,
                len(operations) == self._most,
            )
        )
        if wanted:
            self.list.select(self._first_selected)
            self._first_selected = ""
        if any(map(view.is_unseen, operations)):
            await asyncio.to_thread(self._timeline.look, agents, operations[0].id)

    async def _read_selection(self) -> None:
        key, alert = self.list.selected, self.alert
        if key is None:
            self.diff.show(empty_history(self.sevenfold.state))
            return
        inputs = key, alert, next((each for each in self._operations if str(each.id) == key), None)
        if inputs == self._drawn:
            return
        numbers = alert.operations if alert else [int(key)]
        happening = await asyncio.to_thread(self._timeline.happening, numbers, self._agents)
        is_same = isinstance(self._drawn, tuple) and self._drawn[0] == key
        account = await self._account_of(happening, alert, quietly=is_same)
        if account and key == self.list.selected:
            self.happening, self._account, self._drawn = happening, account, inputs
            self.diff.show(account.rows, afresh=not is_same)
            if self.diff.has_focus and not (is_same and account.parts):
                self.action_back()

    async def _account_of(
        self, happening: Happening, alert: Alert | None, *, quietly: bool
    ) -> Account | None:
        """None if the selection has moved on. A long wait shows its progress."""
        chore = Chore("Working out what it changed")
        work = chore.run(partial(account_of, happening, alert))
        task = self._accounting = asyncio.create_task(work)
        try:
            while not (await asyncio.wait([task], timeout=TICK_SECONDS))[0]:
                if not quietly:
                    rows = [*heading_rows(happening, alert), progress_row(chore.progress)]
                    self._account = Account(rows)
                    self.diff.show(rows, afresh=True)
            return None if task.cancelled() else task.result()
        finally:
            task.cancel()

    def _draw_frame(self) -> None:
        app, states = self.sevenfold, self.sevenfold.view.states
        scope = app.state.agent.name if len(self._agents) == 1 else counted(len(states), "agent")
        more = "+" * (len(self._operations) == self._most)
        counts = f"{counted(len(self._operations), 'operation').replace(' ', more + ' ')} "
        tail = [(f" {counts}", Tone.QUIET)]
        tail += [(f"· ⚠ {counted(len(self._alerts), 'alert')} ", Tone.BAD)] * bool(self._alerts)
        purpose = "every edit, and the way back from it"
        self._banner.show(crumbs(scope, "History", app.size.width, "", purpose, tail))
        is_picking = self.diff.has_focus
        picking = legend(move="choose a part", restore="restores it", back="back to the list")
        offer = legend(open="picks a part to restore" * bool(self._account.parts))
        self.diff.entitle("What changed" * bool(self._operations), picking if is_picking else offer)
        told = self.happening.operations[0].description if self.happening else None
        is_ours = told is not None and told.author is Author.SEVENFOLD
        hints = timeline_hints(self.diff.has_focus, bool(self.alert), is_ours, len(states))
        if not self._operations:
            hints = [hint for hint in hints if hint.action.name in ("leave", "one_agent")]
        self._keys.show(without_writing(hints) if app.workspace.read_only else hints)
