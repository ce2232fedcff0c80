"""The thread that reads the long transcripts at which the first frame only glanced."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from ...model import heap
from ...model.layers import Level
from ...model.progress import Cancelled, listening

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ...workspace import Workspace
    from .queue_thread import Progress

#: How much is read for agents that are not on the screen. The rest wait until they are.
_UNASKED_BYTES = 8 * 2**20


class TranscriptThread:
    def __init__(
        self, workspace: Workspace, finished: Callable[[], None], give_way: Callable[[], None]
    ) -> None:
        self.progress: Progress | None = None
        self._workspace, self._finished, self._give_way = workspace, finished, give_way
        self._room = _UNASKED_BYTES
        self._agent = ""
        """The one whose logs are being read."""
        self._skipped: set[str] = set()
        self._considered: object = None
        self._stopped = False

    def want(self, shown: MemoryState, states: Mapping[str, MemoryState]) -> None:
        if self._agent or self._stopped or self._considered == (shown, states):
            return
        self._considered = shown, states
        for state in (shown, *states.values()):
            if state.snapshot[Level.CONVERSATION].is_partial and state.reading.unread_bytes:
                cost = 0 if state is shown else state.reading.unread_bytes
                if cost <= self._room and state.agent.key not in self._skipped:
                    self._agent, self._room = state.agent.key, self._room - cost
                    threading.Thread(target=self._study, name="transcripts", daemon=True).start()
                    return

    def skip(self) -> None:
        """This agent's figures stay estimates, until the person turns to it again."""
        self._skipped.add(self._agent)

    def try_again(self, agent: str | None) -> None:
        if agent in self._skipped:
            self._skipped.discard(agent)
            self._considered = None

    def stop(self) -> None:
        self._stopped = True

    def _study(self) -> None:
        is_whole = False
        # Whatever fails here fails for the reader too, which says so.
        with suppress(Cancelled, Exception), listening(self._hear):
            is_whole = self._workspace.study(self._agent)
        if not is_whole:
            self.skip()
        self.progress, self._considered, self._agent = None, None, ""
        self._finished()
        heap.give_back()

    def _hear(self, what: str, done: int, total: int) -> None:
        self.progress = what, done, total
        self._give_way()
        if self._stopped or self._agent in self._skipped:
            raise Cancelled
