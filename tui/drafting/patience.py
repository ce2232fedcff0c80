"""How long an exchange with a model may take, and the means to end it early."""

import threading
import time

from ..model.errors import RefusedError

#: How often a wait looks up from its work.
TICK_SECONDS = 0.05
MOST_REPLY_BYTES = 2**20
TOO_MUCH = f"The reply is larger than the limit of {MOST_REPLY_BYTES >> 20} MiB."


class Patience:
    def __init__(self, seconds: float, cancelled: threading.Event) -> None:
        self.seconds = seconds
        self._deadline, self._cancelled = time.monotonic() + seconds, cancelled

    def check(self) -> None:
        if self._cancelled.is_set():
            raise RefusedError("The draft was cancelled.")
        if time.monotonic() >= self._deadline:
            raise self.timed_out()

    def timed_out(self) -> RefusedError:
        return RefusedError(
            f"The model timed out: no whole reply came in {self.seconds:g} s.",
            "Try less text, or raise drafter.timeout.",
        )
