"""Working the app as a person does: press a key, then look until the screen has followed."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.message import Message

from ...curate.proposal import Queue
from ...keys.spelling import shown
from ..keyboard.actions import BY_BINDING, key_of
from ..screens.queues.review import ReviewScreen
from ..widgets.row_list import RowList

if TYPE_CHECKING:
    from .app import TourApp

#: If what a step waits for has not come by then, it never will.
PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.02
#: How long a key is shown before it is pressed: one that matters, and one on the way there.
_KEY_SECONDS, _PASSING_SECONDS = 0.8, 0.3
_UNBOUND = "no-key"
_WAYS_OUT = ("cancel", "close", "leave", "no")


class LostError(Exception):
    """The app is not where the story needs it to be."""


class Hands:
    def __init__(self, app: "TourApp") -> None:
        self._app = app
        self.key = self.doing = ""
        """The latest key, as it is shown, and what it does."""
        self.is_pressed = False

    @property
    def review(self) -> ReviewScreen[Any] | None:
        """The queue that is open, even under a sheet."""
        return next((s for s in self._app.screen_stack if isinstance(s, ReviewScreen)), None)

    @property
    def rows(self) -> RowList | None:
        return focused if isinstance(focused := self._app.focused, RowList) else None

    def rest(self) -> None:
        self.key = self.doing = ""

    async def until(self, condition: Callable[[], object]) -> None:
        looks = PATIENCE_SECONDS / _LOOK_SECONDS  # Counted, since the machine may have slept.
        while not condition():
            if (looks := looks - 1) < 0:
                raise LostError
            await asyncio.sleep(_LOOK_SECONDS)

    async def press(
        self, name: str, doing: str, effect: Callable[[], object], *, in_passing: bool = False
    ) -> None:
        """Press whichever key the action of that name has, and wait for its `effect`."""
        app, screen, painted = self._app, self._app.screen, asyncio.Event()
        screen.call_after_refresh(painted.set)
        await self.until(lambda: painted.is_set() or app.screen is not screen)
        await self.until(lambda: self._is_ready_for(name))
        key = self._key_for(name)
        self.key = key_of(name) if key.startswith(_UNBOUND) else shown(key)
        self.doing, self.is_pressed = doing, False
        app.narrate()
        await app.transport.hold(_PASSING_SECONDS if in_passing else _KEY_SECONDS)
        await self.until(lambda: self._is_ready_for(name) and app.may_press)
        await app.strike(key)
        self.is_pressed = True
        app.narrate()
        await self.until(effect)
        if in_passing:
            self.rest()

    async def turn(self, name: str, doing: str, *, in_passing: bool = False) -> None:
        """Press a key that leads to another screen."""
        app, old = self._app, self._app.screen
        await self.press(name, doing, lambda: app.screen is not old, in_passing=in_passing)
        await self.until(self._is_drawn)

    async def glance(self, name: str, doing: str) -> None:
        """Press a key that only moves the view, whether or not there is anywhere to move to."""
        app, old = self._app, self._app.last_key
        await self.press(name, doing, lambda: app.last_key is not old, in_passing=True)
        await asyncio.sleep(_LOOK_SECONDS)

    async def go_home(self) -> None:
        """Close whatever is open, and decide nothing."""
        app = self._app
        while app.screen is not app.main:
            await self.until(lambda: any(map(self._key_for, _WAYS_OUT)))
            await self.turn(next(filter(self._key_for, _WAYS_OUT)), "goes back", in_passing=True)

    async def go_to_agent(self, agent: str) -> None:
        app = self._app

        def has_left(old: str) -> bool:
            return app.state.agent.key != old

        while has_left(agent):
            moved = partial(has_left, app.state.agent.key)
            await self.press("next_agent", "goes to the next agent", moved, in_passing=True)

    async def go_to_queue(self, queue: Queue) -> ReviewScreen[Any]:
        app = self._app
        if app.screen is not self.review:
            await self.go_home()
        # On the main screen the merge key takes up whatever entries the viewer has marked.
        if queue is Queue.MERGE and not self.review:
            await self.turn("trim_queue", "opens the queues", in_passing=True)
        if not self.review or self.review.desk.queue is not queue:
            await self.turn(f"{queue}_queue", f"opens the {queue} queue")
        if not (review := self.review):
            raise LostError
        return review

    async def select(self, key: str) -> None:
        """Move to a row of the list that has the focus."""
        while (rows := self.rows) and rows.selected != key:
            keys, old = [row.key for row in rows.rows if row.key], rows.selected
            if key not in keys or old not in keys:
                raise LostError
            way = "down" if keys.index(key) > keys.index(old) else "up"
            moved = partial(_has_left, rows, old)
            await self.press(way, f"moves {way}", moved, in_passing=True)
        await self.until(self._is_drawn)

    def _key_for(self, name: str) -> str:
        """Textual's name for it, if the action is bound on this screen."""
        keys = (
            key
            for key, active in self._app.screen.active_bindings.items()
            if (bound := BY_BINDING.get(active.binding.id or "")) and bound.name == name
        )
        # The narrator should not show one key with two meanings.
        return min(keys, key=lambda key: shown(key) == key_of("demo_pause"), default="")

    def _is_ready_for(self, name: str) -> bool:
        """The app would ignore a key that comes before its diff is drawn, or too soon again."""
        key = self._key_for(name)
        is_held = self._app.last_key.then(key, Message().time).is_held
        return bool(key) and not is_held and self._is_drawn()

    def _is_drawn(self) -> bool:
        app, screen = self._app, self._app.screen
        if not (app.is_settled and screen.is_mounted):
            return False
        if isinstance(screen, ReviewScreen) and not screen.shown:
            return not (app.queues and app.queues[screen.desk.queue])
        ready_at: float | None = getattr(screen, "ready_at", 0)
        return ready_at is not None and Message().time >= ready_at


def _has_left(rows: RowList, key: str) -> bool:
    return rows.selected != key
