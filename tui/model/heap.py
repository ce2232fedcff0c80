"""Has the C library return freed memory to the system. Anywhere but on glibc, it does nothing."""

import sys
from contextlib import suppress

_MOST_ARENAS = -8


def share_among_threads() -> None:
    """Each thread would have a heap of its own, whose free space no other can use."""
    _call("mallopt", _MOST_ARENAS, 1)


def give_back() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    with suppress(ImportError, OSError, AttributeError):
        if sys.platform == "linux":
            import ctypes

            getattr(ctypes.CDLL(None), name)(*arguments)
