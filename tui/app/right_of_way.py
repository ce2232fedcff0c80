"""Background work stands aside while the screen answers a key.

Python runs one thread at a time, so a busy thread would else take half of every key's turn.
"""

import threading
import time

#: The screen may be waiting for a lock that the paused thread holds, so no pause is longer.
_LONGEST_PAUSE = 0.05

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


def give_way(*_report: object) -> None:
    """For a background thread to call often. It can be a listener to progress."""
    if not _is_free.is_set() and not _is_free.wait(_claimed_until - time.monotonic()):
        release()
