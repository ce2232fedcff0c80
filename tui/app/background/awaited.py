"""Slow work that a screen needs, done on another thread, where it can be followed and stopped."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from ...curate.state import MemoryState
from ...model.progress import Cancelled, listening
from .queue_thread import Progress as Progress
from .right_of_way import give_way

T = TypeVar("T")
#: Below these, a proposal is worked out in less time than it takes to see a notice of the wait.
_MOST_BYTES, _MOST_FILES, _MOST_AGENTS = 60_000, 100, 20


def is_large(state: MemoryState, agents: int) -> bool:
    files = state.snapshot.files
    is_many = agents > _MOST_AGENTS or len(files) > _MOST_FILES
    return is_many or sum(map(len, files.values())) > _MOST_BYTES


class Chore:
    """For work that only looks. Cancelling the task that awaits it stops its thread too."""

    def __init__(self, what: str) -> None:
        self.progress: Progress = what, 0, 0
        self._is_unwanted = False

    async def run(self, work: Callable[[], T]) -> T:
        def listened() -> T:
            give_way()
            with listening(self._heard):
                return work()

        try:
            return await asyncio.to_thread(listened)
        except asyncio.CancelledError:
            self._is_unwanted = True
            raise

    def _heard(self, what: str, done: int, total: int) -> None:
        if self._is_unwanted:
            raise Cancelled
        if total:
            self.progress = what, done, total
        give_way()
