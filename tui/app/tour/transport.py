"""Play, pause and step: whether the story may go on, and for how long it lingers."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from enum import Enum, auto


class Mode(Enum):
    PLAYING = auto()
    PAUSED = auto()
    STEPPING = auto()
    """Playing as far as the next stop."""
    TAKEN_OVER = auto()
    ENDED = auto()

    @property
    def has_the_keys(self) -> bool:
        return self not in (Mode.TAKEN_OVER, Mode.ENDED)


class Transport:
    def __init__(self, speed: float = 1.0, mode: Mode = Mode.PLAYING) -> None:
        self.speed, self.mode = speed, mode
        self.on_change: Callable[[], None] = lambda: None
        self._changed = asyncio.Event()
        self._steps = 0

    def switch(self, mode: Mode) -> None:
        self.mode = mode
        self._changed.set()
        self.on_change()

    def toggle(self) -> None:
        self.switch(Mode.PLAYING if self.mode is Mode.PAUSED else Mode.PAUSED)

    def step(self) -> None:
        self._steps += 1
        self.switch(Mode.STEPPING)

    async def hold(self, seconds: float, *, is_stop: bool = False) -> None:
        """Linger, for the viewer's sake alone. A pause stops the clock, and a step ends it."""
        left, steps = seconds / self.speed, self._steps
        if is_stop and self.mode is Mode.STEPPING:
            self.switch(Mode.PAUSED)
        while (is_paused := self.mode is Mode.PAUSED) or (left > 0 and steps == self._steps):
            self._changed.clear()
            started = time.monotonic()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if is_paused else left):
                    await self._changed.wait()
            left -= 0 if is_paused else time.monotonic() - started
