"""Search as you type, through every layer. It closes with the hit that was picked."""

import asyncio
from itertools import islice

from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input

from ...curate.state import MemoryState
from ...model.search import Hit, search
from ...model.visible import counted
from ..actions import Scope, bindings
from ..presenters.hints import hints_of
from ..presenters.hits import hit_rows
from ..presenters.items import States
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.row_list import RowList

MOST_HITS = 500


class SearchScreen(Screen[Hit | None], inherit_bindings=False):
    BINDINGS = bindings(Scope.SEARCH, priority=True)

    def __init__(self, state: MemoryState, states: States, everyone: bool, query: str) -> None:
        super().__init__()
        self.box = Input(query, placeholder="Words to find", compact=True, max_length=200)
        self.results = RowList(id="results")
        self.results.can_focus = False
        self._state, self._states, self._everyone = state, states, everyone
        self._hits: list[Hit] = []
        self._searched: tuple[str, bool] | None = None
        self._keys = KeyBar()

    def compose(self) -> ComposeResult:
        yield from (self.box, self.results, self._keys)

    def on_mount(self) -> None:
        self._keys.show(hints_of(Scope.SEARCH))
        self.set_focus(self.box)
        self.on_input_changed()

    def on_resize(self) -> None:
        self._searched = None
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._search_soon()

    def on_row_list_activated(self) -> None:
        self._pick()

    async def on_input_submitted(self) -> None:
        await self._search()  # A fast typist can be ahead of the list.
        self._pick()

    def action_pick(self) -> None:
        """Sent through the box, so that it comes after the keys typed before it."""
        self.box.call_later(self.box.action_submit)

    def action_move(self, direction: int) -> None:
        self.results.action_step(direction)

    def action_widen(self) -> None:
        self._everyone = not self._everyone
        self.on_input_changed()

    def _pick(self) -> None:
        if self.results.selected:
            self.dismiss(self._hits[int(self.results.selected)])

    @work(exclusive=True)
    async def _search_soon(self) -> None:
        await self._search()

    async def _search(self) -> None:
        wanted = query, everyone = self.box.value, self._everyone
        if wanted == self._searched:
            return
        states = list(self._states.values()) if everyone else [self._state]
        found = (hit for state in states for hit in search(state.snapshot, query))
        self._hits = hits = await asyncio.to_thread(lambda: list(islice(found, MOST_HITS)))
        self._searched = wanted
        names = {state.agent.key: state.agent.name for state in states if len(states) > 1}
        rows = hit_rows(hits, names, self.app.size.width)
        empty = "No layer holds all these words." if query.strip() else "Every layer is searched."
        self.results.show(rows or [Row(empty, Tone.QUIET)], afresh=True)
        number = f"the first {MOST_HITS}" if len(hits) == MOST_HITS else counted(len(hits), "hit")
        scope = counted(len(states), "agent") if everyone else self._state.agent.name
        self.results.border_title = f"{number} in {scope}"
