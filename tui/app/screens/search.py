"""Search as you type, through every layer. It closes with the hit that was picked."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from itertools import islice

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input

from ...curate.state import MemoryState
from ...model.progress import Cancelled, listening
from ...model.search import Finder, Hit
from ...model.visible import counted
from ..background.right_of_way import give_way
from ..keyboard.actions import Scope, bindings
from ..presenters.hints import search_hints
from ..presenters.hits import hit_rows, no_hits
from ..presenters.panes.items import States
from ..widgets.key_bar import KeyBar
from ..widgets.row_list import RowList

MOST_HITS = 500
#: The words, and whether every agent is searched.
_Wanted = tuple[str, bool]


class SearchScreen(Screen[Hit | None], inherit_bindings=False):
    BINDINGS = bindings(Scope.SEARCH, priority=True)

    def __init__(self, state: MemoryState, states: States, everyone: bool, query: str) -> None:
        super().__init__()
        self.box = Input(query, placeholder="Words to find", compact=True, max_length=200)
        self.box.cursor_blink = False
        self.box.border_title = "Search"
        self.results = RowList(id="results")
        self.results.can_focus = False
        self._state, self._states, self._everyone = state, states, everyone
        self._hits: list[Hit] = []
        self._wanted: _Wanted | None = None
        self._is_listed = asyncio.Event()
        """Set once the list begins with the hits of what is wanted."""
        self._finders: dict[str, Finder] = {}
        self._searching = threading.Lock()
        self._keys = KeyBar()

    def compose(self) -> ComposeResult:
        yield from (self.box, self.results, self._keys)

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.on_input_changed()

    def on_unmount(self) -> None:
        self._wanted = None

    def on_resize(self) -> None:
        if self._is_listed.is_set():
            self._list(afresh=False)

    def on_input_changed(self) -> None:
        if (wanted := (self.box.value, self._everyone)) != self._wanted:
            self._wanted = wanted
            self._is_listed.clear()
            self._keys.show(search_hints(self._everyone, len(self._states)))
            self.run_worker(self._search(wanted), exclusive=True)

    def on_row_list_activated(self) -> None:
        self._pick()

    def action_pick(self) -> None:
        self._once_listed(self._pick)

    def action_move(self, direction: int) -> None:
        self._once_listed(lambda: self.results.action_step(direction))

    def action_page(self, direction: int) -> None:
        self._once_listed(lambda: self.results.action_page(direction))

    def on_input_submitted(self) -> None:
        self.action_pick()

    def action_widen(self) -> None:
        self._everyone = not self._everyone
        self.on_input_changed()

    def why_not(self, name: str) -> str:
        if name == "widen" and len(self._states) < 2:
            return "There is only one agent here."
        return "Nothing is found yet." * (name == "submit" and not self._hits)

    def _once_listed(self, act: Callable[[], None]) -> None:
        """A fast typist is ahead of the list, and these keys overtake the letters in the box."""

        async def in_turn() -> None:
            self.on_input_changed()
            await self._is_listed.wait()
            act()

        self.box.call_later(in_turn)

    def _pick(self) -> None:
        if self.is_active and self.results.selected:
            self.dismiss(self._hits[int(self.results.selected)])

    @property
    def _searched(self) -> list[MemoryState]:
        return list(self._states.values()) if self._everyone else [self._state]

    async def _search(self, wanted: _Wanted) -> None:
        """A screenful first, so that the rest can take its time."""
        states, screenful = self._searched, min(self.app.size.height, MOST_HITS)
        found = (hit for state in states for hit in self._finder(state).search(wanted[0]))
        self._hits = await asyncio.to_thread(self._take, found, screenful, wanted)
        self._list(afresh=True, has_more=len(self._hits) == screenful)
        self._is_listed.set()
        if len(self._hits) == screenful:
            self._hits += await asyncio.to_thread(self._take, found, MOST_HITS - screenful, wanted)
            self._list(afresh=False)

    def _finder(self, state: MemoryState) -> Finder:
        if state.agent.key not in self._finders:
            self._finders[state.agent.key] = Finder(state.snapshot)
        return self._finders[state.agent.key]

    def _take(self, found: Iterator[Hit], most: int, wanted: _Wanted) -> list[Hit]:
        def heard(*_: object) -> None:
            give_way()
            if self._wanted is not wanted:
                raise Cancelled

        try:
            with self._searching, listening(heard):
                heard()  # The letter is drawn before any text is gone through.
                return list(islice(found, most))
        except Cancelled:
            return []

    def _list(self, *, afresh: bool, has_more: bool = False) -> None:
        states, hits = self._searched, self._hits
        names = {state.agent.key: state.agent.name for state in states if len(states) > 1}
        scope = counted(len(states), "agent") if self._everyone else self._state.agent.name
        number = f"the first {MOST_HITS}" if len(hits) == MOST_HITS else counted(len(hits), "hit")
        has_words, can_widen = bool(self.box.value.strip()), len(self._states) > len(states)
        rows = hit_rows(hits, names, *self.app.size) if hits else no_hits(has_words, can_widen)
        self.results.show(rows, afresh=afresh)
        if not has_more:
            self.results.entitle(f"{number} in {scope}" if has_words else scope)
