"""The app with a narrator above it, and an autopilot that gives way to the viewer."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from textual import events
from textual.screen import Screen
from textual.worker import Worker

from ...demo.script import LEAD, Act
from ...demo.stage import Stage
from ...workspace import Workspace
from ..app import SevenfoldApp
from ..keyboard.actions import Scope, action
from ..screens.main import MainScreen
from .advice import NEXT, outcome, suggestion
from .beats import BEATS
from .hands import LostError
from .narrator import Caption, Narrator
from .player import Player
from .transport import Mode, Transport

_TOUCHES = (
    events.Key,
    events.Paste,
    events.MouseDown,
    events.MouseScrollDown,
    events.MouseScrollUp,
)
#: How long the agents leave the last figures as they are, unless the viewer takes over.
_CURTAIN_SECONDS = 20
AnyScreen = TypeVar("AnyScreen", bound=Screen[Any])


class TourApp(SevenfoldApp):
    OWN_SCOPES = (Scope.DEMO,)

    def __init__(
        self,
        workspace: Workspace,
        agent: str,
        *,
        stage: Stage,
        transport: Transport,
        **options: Any,
    ) -> None:
        super().__init__(workspace, agent, **options)
        self.transport = transport
        self.player = Player(self, stage, workspace.keys(LEAD)[0])
        self.beat = 0
        """The index of the one that is playing."""
        self.outcome = ""
        """What the story achieved, once it has ended."""
        self._beats_told = 0
        self._autopilot: Worker[None] | None = None
        self._caption: Caption | None = None
        self._narrated_screens: WeakSet[Screen[Any]] = WeakSet()
        transport.on_change = self.narrate
        stage.is_directed = True

    @property
    def may_press(self) -> bool:
        return self.transport.mode in (Mode.PLAYING, Mode.STEPPING)

    @property
    def caption(self) -> Caption:
        mode, hands = self.transport.mode, self.player.hands
        position = f"{self.beat + 1}/{len(BEATS)}"
        if mode is Mode.ENDED:
            return Caption(mode, position, NEXT, self.outcome)
        if mode is Mode.TAKEN_OVER:
            return Caption(mode, position, "", suggestion(self))
        told = BEATS[self.beat].title, self.player.line
        return Caption(mode, position, *told, hands.key, hands.doing, hands.is_pressed)

    def get_default_screen(self) -> MainScreen:
        return self._narrated(super().get_default_screen())

    def get_screen(self, *arguments: Any) -> Any:
        return self._narrated(super().get_screen(*arguments))

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            # Either signal would otherwise leave the scratch folder behind.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)
            signal.signal(signal.SIGHUP, self._hang_up)
        self.screen_change_signal.subscribe(self, lambda _: self.narrate())
        self._drive(self._play if self.transport.mode.has_the_keys else self._free_the_agents)

    def redraw(self) -> None:
        super().redraw()
        self.player.facts.observe()
        self.narrate()

    def narrate(self) -> None:
        if (caption := self.caption) != self._caption:
            self._caption = caption
            for screen in self.screen_stack:
                screen.query_children(Narrator).refresh()

    async def on_event(self, event: events.Event) -> None:
        """The autopilot's keys do not come this way, so whatever does is the viewer's."""
        if isinstance(event, _TOUCHES) and not event.is_forwarded and self._is_control(event):
            return
        await super().on_event(event)

    async def strike(self, key: str) -> None:
        """Press a key, in turn with the viewer's. If they take over first, it is never pressed."""
        struck = asyncio.get_running_loop().create_future()
        autopilot = self._autopilot

        async def in_turn() -> None:
            if self._autopilot is autopilot and not struck.done():
                struck.set_result(None)
                await super(TourApp, self).on_event(events.Key(key, None))

        self.call_later(in_turn)
        await struck

    def _hang_up(self, number: int, _: object) -> None:
        """The terminal has gone, so this can count neither on the driver nor on the event loop."""
        try:
            self.on_unmount()
        finally:
            self.player.stage.clear()
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    def _is_control(self, event: events.Event) -> bool:
        """Act on the viewer's touch. Returns whether it was meant for the story alone."""
        transport, key = self.transport, event.key if isinstance(event, events.Key) else ""

        def means(name: str) -> bool:
            return bool(key) and key in action(Scope.DEMO, name).keys.split(",")

        if means("demo_resume"):
            if not transport.mode.has_the_keys:
                self._drive(partial(self._play, is_resumed=True))
            transport.switch(Mode.PLAYING)
        elif transport.mode.has_the_keys and means("demo_pause"):
            transport.toggle()
        elif transport.mode.has_the_keys and means("demo_step"):
            transport.step()
        else:
            if transport.mode is not Mode.TAKEN_OVER:
                self._hand_over(Mode.TAKEN_OVER)
            return False
        return True

    def _hand_over(self, mode: Mode) -> None:
        self.transport.switch(mode)
        self._drive(self._free_the_agents)

    def _drive(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        """It cancels whatever was running."""
        self._autopilot = self.run_worker(work, group="tour", exclusive=True)

    async def _free_the_agents(self) -> None:
        """What they wrote before the app's first record would be no news to it."""
        if self.transport.mode is Mode.ENDED:
            await asyncio.sleep(_CURTAIN_SECONDS)
        with contextlib.suppress(LostError):
            await self.player.hands.until(lambda: self.player.facts.are_counted)
        self.player.stage.is_directed = False

    async def _play(self, is_resumed: bool = False) -> None:
        player = self.player
        player.stage.is_directed = True
        try:
            if is_resumed:
                await player.say("Back to the story, from where you have left things.")
                await player.count_queues()
            await player.hands.go_home()
            await player.hands.go_to_agent(player.facts.agent)
            for number in range(len(BEATS)):
                await self._play_beat(number)
            await player.hands.go_home()
        except LostError:
            self._hand_over(Mode.TAKEN_OVER)
            self.say("The story can't go on from here, so the keys are yours.", seconds=10)
        else:
            self.beat, self.outcome = len(BEATS) - 1, outcome(player.facts)
            self._hand_over(Mode.ENDED)

    async def _play_beat(self, number: int) -> None:
        beat, player = BEATS[number], self.player
        if player.stage.act is Act.ROUTINE:
            await player.let_writes_end()
            await player.count_queues()
        is_new = number >= self._beats_told
        is_due = beat.is_due(player) and (is_new or beat.is_undone(player))
        if is_due or (is_new and beat.otherwise):
            self.beat = number
            player.hands.rest()
            await (beat.play(player) if is_due else player.say(beat.otherwise, 2))
        self._beats_told = max(self._beats_told, number + 1)

    def _narrated(self, screen: AnyScreen) -> AnyScreen:
        if screen not in self._narrated_screens:
            self._narrated_screens.add(screen)
            screen.compose_add_child(Narrator(lambda: self.caption))
        return screen
