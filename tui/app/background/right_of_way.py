"""Background work stands aside while the screen answers a key.

Python runs one thread at a time, so a busy thread would else take half of every key's turn.
"""

import asyncio
import threading
import time

#: The screen may be waiting for a lock that the paused thread holds, so no pause is longer.
_LONGEST_PAUSE = 0.1

_is_free = threading.Event()
_is_free.set()
_claimed_until = 0.0


def claim() -> None:
    """The screen has something to answer. Any thread may say so."""
    global _claimed_until
    _claimed_until = time.monotonic() + _LONGEST_PAUSE
    _is_free.clear()


def release() -> None:
    """The answer is drawn, or there was none to draw."""
    _is_free.set()


def release_in(seconds: float) -> None:
    """Unless there is something new to answer by then. For the screen's thread."""
    if not _is_free.is_set():
        claimed = _claimed_until
        asyncio.get_running_loop().call_later(
            seconds, lambda: release() if claimed == _claimed_until else None
        )


def give_way(*_report: object) -> None:
    """For a background thread to call often. It can be a listener to progress."""
    if not _is_free.is_set() and not _is_free.wait(_claimed_until - time.monotonic()):
        release()
