"""One table of agents, the most urgent first. It closes with the key of the one picked."""

import contextlib
import threading
import time
from contextvars import copy_context

from textual.app import ComposeResult

from ...model.errors import SevenfoldError
from ...model.progress import Cancelled, listening
from ..background.right_of_way import give_way
from ..keyboard.actions import Scope, bindings
from ..presenters.agents import Ranking, agent_facts, agent_table, agents_banner, layer_rows
from ..presenters.hints import hints_of
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen

_REDRAW_SECONDS = 0.5
_TALL = 30


class AgentsScreen(LiveScreen):
    BINDINGS = bindings(Scope.AGENTS)
    AUTO_FOCUS = "#table"

    def __init__(self, selected: str = "") -> None:
        super().__init__()
        self.table = RowList(id="table")
        self.table.follower = self._follow_selection
        self._selected = selected
        self._ranking: Ranking | None = None
        self._banner, self._header = Lines(id="banner"), Lines(id="agent-columns")
        self._facts, self._keys = Lines(id="agent-facts"), KeyBar()
        self._to_count = threading.Event()
        self._counted_view: object = None
        self._is_left = False

    def compose(self) -> ComposeResult:
        yield from (self._banner, self._header, self.table, self._facts, self._keys)

    def on_mount(self) -> None:
        self._keys.show(hints_of(Scope.AGENTS))
        self.redraw()
        counter = threading.Thread(target=copy_context().run, args=[self._count], daemon=True)
        self.call_after_refresh(counter.start)

    def on_unmount(self) -> None:
        self._is_left = True
        self._to_count.set()

    def redraw(self) -> None:
        app, width = self.sevenfold, self.sevenfold.size.width
        if app.view is not self._counted_view:
            self._counted_view = app.view
            self._to_count.set()
        if (ranking := app.standings.ranking(app.view)) is None:
            self.table.show([Row("Measuring every agent's memory…", Tone.QUIET)])
            return
        self._ranking, (header, rows) = ranking, agent_table(ranking, width)
        self._banner.show(
            agents_banner(ranking, app.workspace.everywhere, app.workspace.unread_agents, width)
        )
        self._header.show(header)
        self.table.viewport.show(rows)
        # Until the person picks one, the selection stays on the most urgent.
        self.table.select(self._selected or ranking.keys[0])
        self._show_facts()

    def on_row_list_activated(self) -> None:
        self.action_go()

    def action_go(self) -> None:
        if self.table.selected:
            self.sevenfold.switch_agent(self.table.selected)
            self.dismiss()

    async def action_search(self) -> None:
        self.dismiss()
        await self.sevenfold.main.action_search(everyone=True)

    def _follow_selection(self) -> None:
        self._selected = self.table.selected or ""
        self._show_facts()

    def _show_facts(self) -> None:
        if self._ranking and (cursor := self.table.viewport.cursor) is not None:
            standing = self._ranking.standings[cursor]
            state, (width, height) = standing.summary.state, self.sevenfold.size
            layers = [Row(), *layer_rows(state)] if height >= _TALL else []
            self._facts.show(
                *agent_facts(standing, self.sevenfold.workspace.places.home, width), *layers
            )
            self._facts.entitle(state.agent.name)

    def _count(self) -> None:
        """Each agent's queues, on a thread of its own. Leaving the table cancels it."""
        with contextlib.suppress(Cancelled), listening(self._pause):
            while self._to_count.wait():
                self._to_count.clear()
                self._count_once()

    def _count_once(self) -> None:
        app, drawn = self.sevenfold, time.monotonic()
        self._pause()
        for key in app.view.states:
            self._pause()
            with contextlib.suppress(SevenfoldError):  # The app has said why.
                app.waiting[key] = app.workspace.waiting(key)
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                self.call_later(self.redraw)
                drawn = time.monotonic()
        self.call_later(self.redraw)

    def _pause(self, *_report: object) -> None:
        give_way()
        if self._is_left:
            raise Cancelled
