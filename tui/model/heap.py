"""Has Python and glibc let go of memory, which left to themselves they do late or never."""

import gc
import sys
import time
from contextlib import suppress

_MOST_ARENAS = -8
_GROWTH = 1.02
#: A full collection stops every thread, so it waits for a pause in the keys. Meanwhile so many
#: blocks may pile up, which is about 10 MB.
_PAUSE_SECONDS, _SPARE_BLOCKS = 1.0, 120_000
#: A larger heap takes over a tenth of a second to collect, and so may double before a key waits.
_LARGE_BLOCKS = 1_100_000
#: Amid other work, collections are this many times their own length apart.
_REST = 100
_key_at = 0.0


def share_among_threads() -> None:
    """Each thread would have a heap of its own, whose free space no other can use."""
    _call("mallopt", _MOST_ARENAS, 1)


def give_back() -> None:
    _call("malloc_trim", 0)


def note_key() -> None:
    global _key_at
    _key_at = time.monotonic()


class Sweeper:
    """Python lets dead cycles, such as last minute's queues, pile up for hundreds of rounds."""

    def __init__(self) -> None:
        self._blocks = 0
        self._rested_at = 0.0

    def sweep(self, *, is_busy: bool = False) -> None:
        """Amid other work, growth may well be no garbage, and so it is looked into only seldom."""
        is_typing = (now := time.monotonic()) < _key_at + _PAUSE_SECONDS
        if is_busy and (is_typing or not self._blocks or now < self._rested_at):
            return
        spare = 0
        if is_typing and self._blocks:
            spare = self._blocks if self._blocks > _LARGE_BLOCKS else _SPARE_BLOCKS
        if sys.getallocatedblocks() > self._blocks * _GROWTH + spare:
            if self._blocks:
                gc.collect()
                give_back()
                self._rested_at = now + (time.monotonic() - now) * _REST
            self._blocks = sys.getallocatedblocks()
        # What has been let go of since is no room for new garbage.
        self._blocks = min(self._blocks, sys.getallocatedblocks())


def _call(name: str, *arguments: int) -> None:
    with suppress(ImportError, OSError, AttributeError):
        if sys.platform == "linux":
            import ctypes

            getattr(ctypes.CDLL(None), name)(*arguments)
