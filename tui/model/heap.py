"""Has Python and glibc let go of memory, which left to themselves they do late or never."""

import gc
import sys
from contextlib import suppress

_MOST_ARENAS = -8
_GROWTH = 1.02


def share_among_threads() -> None:
    """Each thread would have a heap of its own, whose free space no other can use."""
    _call("mallopt", _MOST_ARENAS, 1)


def give_back() -> None:
    _call("malloc_trim", 0)


class Sweeper:
    """Python lets dead cycles, such as last minute's queues, pile up for hundreds of rounds."""

    def __init__(self) -> None:
        self._blocks = 0

    def sweep(self) -> None:
        if sys.getallocatedblocks() > self._blocks * _GROWTH:
            if self._blocks:
                gc.collect()
                give_back()
            self._blocks = sys.getallocatedblocks()
        # What has been let go of since is no room for new garbage.
        self._blocks = min(self._blocks, sys.getallocatedblocks())


def _call(name: str, *arguments: int) -> None:
    with suppress(ImportError, OSError, AttributeError):
        if sys.platform == "linux":
            import ctypes

            getattr(ctypes.CDLL(None), name)(*arguments)
