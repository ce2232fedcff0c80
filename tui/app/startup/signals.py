"""Ending in good order when told to by a signal: the terminal restored, the last write recorded."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: An app that has not ended by then, as when an editor has the terminal, is ended by the alarm.
_GRACE_SECONDS = 4


@contextmanager
def ending_in_order(ask_to_end: Callable[[], object]) -> Iterator[None]:
    """The process still dies of the signal, once the block is left. A second one does not wait."""
    if sys.platform == "win32":
        yield
        return
    caught: list[int] = []

    def catch(number: int, _: object) -> None:
        caught.append(number)
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
        signal.alarm(_GRACE_SECONDS)
        ask_to_end()

    fatal = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, catch)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            os.kill(os.getpid(), caught[0])
