"""Tells the screens how far long work is, while there is any."""

from typing import TYPE_CHECKING

from textual.timer import Timer

from ..keyboard.actions import Scope, action, key_of
from ..screens.base import LiveScreen

if TYPE_CHECKING:
    from textual.screen import Screen

    from ..app import SevenfoldApp
    from .live import Live

_POLL_SECONDS = 0.25
#: Queues are worked out a while after a write, so polling goes on for this many idle polls.
_IDLE_POLLS = 6


class ProgressPoll:
    def __init__(self, app: "SevenfoldApp", live: "Live") -> None:
        self._app, self._live = app, live
        self.text = ""
        """What the queues' thread is doing, if it has been for long enough to mention."""
        self._timer: Timer | None = None
        self._busy = self._idle = 0
        self._waits_on: Screen[object] | None = None

    def cancels(self, key: str) -> bool:
        """Whether the key was for calling off a write that waits, and for nothing else."""
        if self._waits_on is None:
            return False
        is_back = key in action(Scope.MAIN, "back").keys.split(",")[:1]
        if is_back or key == "ctrl+c":
            self._live.cancel()
        return is_back

    def watch(self) -> None:
        """Work may have begun."""
        self._idle = 0
        if self._timer is None:
            self._timer = self._app.set_interval(_POLL_SECONDS, self._poll)

    def settle(self) -> None:
        """Work may have ended."""
        if self._live.progress is None and not self._app.is_writing:
            self._busy = 0
            self._tell("", "")
        elif not self._app.is_writing:
            self._tell(self.text, "")

    def _poll(self) -> None:
        report, is_writing = self._live.progress, self._app.is_writing
        is_busy = report is not None or is_writing
        self._busy, self._idle = (self._busy + 1, 0) if is_busy else (0, self._idle + 1)
        if self._idle >= _IDLE_POLLS and self._timer:
            self._timer.stop()
            self._timer = None
        what, done, total = report or ("Writing", 0, 0)
        text = f"{what}…" + (f" {done * 100 // total}%" if total else "") if self._busy > 1 else ""
        self._tell(*((self.text, text) if is_writing else (text, "")))

    def _tell(self, queues: str, write: str) -> None:
        if (write or self._waits_on) and self._app.screen_stack:
            from ..widgets.wait_line import WaitLine

            screen = self._waits_on or self._app.screen
            self._waits_on = screen if write else None
            if screen.is_attached:
                WaitLine.tell(screen, write and f"{write}  {key_of('back')} cancels")
        if queues != self.text:
            self.text = queues
            for screen in self._app.screen_stack:
                if isinstance(screen, LiveScreen) and screen.is_mounted:
                    screen.show_progress()
