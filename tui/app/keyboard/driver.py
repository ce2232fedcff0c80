"""Reading keys from a POSIX terminal, without Textual's waits."""

import contextlib
import os
import select
from codecs import getincrementaldecoder

from textual import constants, events, screen
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from ...model.heap import note_key
from ..background.right_of_way import claim

#: How long to wait for the rest of an escape sequence, unless $ESCDELAY says.
_ESCAPE_SECONDS = 0.025
#: Nothing is animated, so this is only how long a change can wait behind the frame before it.
_FRAME_SECONDS = 1 / 240


class PromptDriver(LinuxDriver):
    """Textual's own polls ten times a second, and so an escape or a quit takes up to 0.2 s."""

    def start_application_mode(self) -> None:
        if "ESCDELAY" not in os.environ:
            constants.ESCAPE_DELAY = _ESCAPE_SECONDS  # type: ignore[misc]
        if "TEXTUAL_FPS" not in os.environ:
            screen.UPDATE_PERIOD = _FRAME_SECONDS  # type: ignore[misc]
        if not hasattr(self, "_bell"):
            self._bell = os.pipe()
        if select.select([self._bell[0]], [], [], 0)[0]:
            os.read(self._bell[0], 4096)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def _sigcont_application(self, *_: object) -> None:
        """Textual would start a second set of threads beside the first, and never end that."""
        if self._auto_restart:
            self._loop.call_soon_threadsafe(self._resume)

    def _resume(self) -> None:
        if self._key_thread is not None:  # It was stopped from outside, with no time to let go.
            self.suspend_application_mode()
        self.resume_application_mode()

    def disable_input(self) -> None:
        if self._key_thread is not None and self._key_thread.is_alive():
            os.write(self._bell[1], b".")
        super().disable_input()

    def run_input_thread(self) -> None:
        parser, patience = XTermParser(self._debug), None
        decode = getincrementaldecoder("utf-8")("replace").decode
        while self._bell[0] not in (ready := self._readable(patience)):
            if not ready:
                found, patience = parser.tick(), None
            else:
                data = b""
                with contextlib.suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:  # The terminal has gone.
                    self._app.call_later(self._app.exit)
                    return
                text = decode(data)
                found, patience = parser.feed(text) if text else (), constants.ESCAPE_DELAY + 0.001
            for message in found:
                if isinstance(message, events.Key):
                    claim()
                    note_key()
                self.process_message(message)

    def _readable(self, patience: float | None) -> list[int]:
        return select.select([self.fileno, self._bell[0]], [], [], patience)[0]
