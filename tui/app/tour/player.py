"""What a beat of the story can do: say a line, and have an agent write."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...demo.script import Act
from ...demo.stage import Stage
from .facts import Facts
from .hands import Hands

if TYPE_CHECKING:
    from .app import TourApp

#: A callable is asked again at each repaint, so that its figures follow the meters.
Line = str | Callable[[], str]


class Player:
    def __init__(self, app: "TourApp", stage: Stage, agent: str) -> None:
        self.app, self.stage = app, stage
        self.hands, self.facts = Hands(app), Facts(app, agent)
        self._line: Line = ""

    @property
    def line(self) -> str:
        return self._line if isinstance(self._line, str) else self._line()

    async def say(self, line: Line, seconds: float = 0) -> None:
        """With `seconds` to read it in, it is where a step stops."""
        self._line = line
        self.app.narrate()
        if seconds:
            await self.app.transport.hold(seconds, is_stop=True)

    async def write(self, act: Act) -> None:
        """Let an agent make its next write, and wait until the app has seen it by itself."""
        await self.hands.until(lambda: self.facts.are_counted)
        await self.app.transport.hold(0)
        if written := await asyncio.to_thread(self.stage.perform, act):
            path, content = written

            def is_seen() -> bool:
                states = self.app.view.states.values()
                own = (state for state in states if state.snapshot.files.get(path) == content)
                return any(not state.is_pending for state in own)

            await self.hands.until(is_seen)

    async def play_out(self, act: Act, seconds_each: float) -> None:
        while self.stage.act <= act:
            await self.write(act)
            await self.app.transport.hold(seconds_each)

    async def let_writes_end(self) -> None:
        """Writes that follow closely are one operation, which is examined once it has ended."""
        app = self.app
        await self.hands.until(lambda: not any(each.open_until for each in app.view.operations))

    async def count_queues(self) -> None:
        """On the main screen they follow at their leisure, unless the app is asked to look."""
        self.app.look_again()
        await self.hands.until(lambda: self.app.is_settled)
