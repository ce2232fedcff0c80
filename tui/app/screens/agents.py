"""One table of agents, the most urgent first. It closes with the key of the one picked."""

import asyncio
import contextlib
import time
from collections import Counter

from textual.app import ComposeResult

from ...curate.urgency import Summary, most_urgent_first
from ...model.errors import SevenfoldError
from ..actions import Scope, bindings
from ..presenters.agents import agent_facts, agent_table, agents_banner
from ..presenters.hints import hints_of
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen

_REDRAW_SECONDS = 0.5


class AgentsScreen(LiveScreen):
    BINDINGS = bindings(Scope.AGENTS)

    def __init__(self, selected: str = "") -> None:
        super().__init__()
        self.table = RowList(id="table")
        self._selected = selected
        self._summaries: list[Summary] = []
        self._banner, self._header, self._facts = Lines(id="banner"), Lines(), Lines()
        self._keys = KeyBar()
        self._to_count = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield from (self._banner, self._header, self.table, self._facts, self._keys)

    def on_mount(self) -> None:
        self._keys.show(hints_of(Scope.AGENTS))
        self.run_worker(self._count())
        self.redraw()

    def redraw(self) -> None:
        self._to_count.set()
        self._draw()

    def on_row_list_moved(self) -> None:
        self._selected = self.table.selected or ""
        self._draw()

    def on_row_list_activated(self) -> None:
        self.action_go()

    def action_go(self) -> None:
        if self.table.selected:
            self.sevenfold.switch_agent(self.table.selected)
            self.dismiss()

    async def action_search(self) -> None:
        self.dismiss()
        await self.sevenfold.main.action_search(everyone=True)

    def action_help(self) -> None:
        self.open_help(Scope.AGENTS)

    async def _count(self) -> None:
        """In the background and an agent at a time, so that the table need not wait."""
        app = self.sevenfold
        while await self._to_count.wait():
            self._to_count.clear()
            drawn = time.monotonic()
            for key in app.view.states:
                with contextlib.suppress(SevenfoldError):  # The app has said why.
                    app.waiting[key] = await asyncio.to_thread(app.workspace.waiting, key)
                if time.monotonic() - drawn > _REDRAW_SECONDS:
                    self._draw()
                    drawn = time.monotonic()
            self._draw()

    def _draw(self) -> None:
        app = self.sevenfold
        alerts = Counter(alert.agent for alert in app.view.alerts)
        self._summaries = most_urgent_first(
            Summary(state, app.growth_of(state), app.waiting.get(key), alerts[key])
            for key, state in app.view.states.items()
        )
        header, rows = agent_table(self._summaries, app.size.width)
        self._banner.show(agents_banner(self._summaries, app.workspace.everywhere))
        self._header.show(header)
        self.table.show(rows)
        # Until the person picks one, the selection stays on the most urgent.
        self.table.select(self._selected or rows[0].key)
        for summary in self._summaries:
            if summary.state.agent.key == self.table.selected:
                self._facts.show(*agent_facts(summary, app.size.width))
