"""The thread that works out the queues of the agent on the screen, and is in nobody's way."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...model.progress import Cancelled, listening

if TYPE_CHECKING:
    from ...curate.curator import Curator
    from ...curate.proposal import Proposal, Queue
    from ...curate.state import MemoryState
    from ...workspace import Workspace

#: What is being done, how much of it is done, and the total, which is 0 when unknown.
Progress = tuple[str, int, int]

#: After an agent's write, queues that are not shown wait for this much quiet, but only so long.
_QUIET_SECONDS, _LONGEST_WAIT = 0.15, 1.0
#: They also rest this many times as long as they last took, so they cost a fraction of a core.
_REST, _LONGEST_REST = 4, 10.0
#: So that a look at another agent and back costs nothing.
_AGENTS_KEPT = 2


@dataclass(frozen=True)
class Queues:
    curator: Curator
    ticket: int
    """They reflect everything done before `Live.request` gave out this number."""

    def __getitem__(self, queue: Queue) -> list[Proposal]:
        return self.curator.queue(queue)


@dataclass(frozen=True)
class Job:
    state: MemoryState
    ticket: int
    revision: object

    def has_memory_of(self, other: Job) -> bool:
        own, theirs = self.state.snapshot, other.state.snapshot
        return own is theirs or (own.agent == theirs.agent and own.files == theirs.files)


class QueueThread:
    def __init__(
        self,
        workspace: Workspace,
        deliver: Callable[[Queues], object],
        complain: Callable[[Exception], None],
        give_way: Callable[[], None],
    ) -> None:
        self.progress: Progress | None = None
        self.is_cancelled = False
        self.is_hurried = False
        """Someone is looking at the queues themselves, and not only at their lengths."""
        self._workspace, self._deliver = workspace, deliver
        self._complain, self._give_way = complain, give_way
        self._news = threading.Condition()
        self._wanted: Job | None = None
        self._begun: Job | None = None
        self._checked: Job | None = None
        self._curators: dict[str, Curator] = {}
        """By agent, the latest last."""
        self._delivered: Queues | None = None
        self._first_news = self._last_news = self._rested_at = 0.0
        self._was_abandoned = self._stopped = False

    @property
    def is_at_rest(self) -> bool:
        return self.progress is None and (self._wanted is self._begun or self.is_cancelled)

    def start(self) -> None:
        threading.Thread(target=self._loop, name="queues", daemon=True).start()

    def stop(self) -> None:
        with self._news:
            self._stopped = True
            self._news.notify()

    def want(self, job: Job) -> None:
        with self._news:
            if job != self._wanted:
                self._last_news = time.monotonic()
                if self._wanted is self._begun:
                    self._first_news = self._last_news
                self._wanted = job
                self._news.notify()

    def wake(self) -> None:
        """`is_hurried` or `is_cancelled` has changed."""
        with self._news:
            self._news.notify()

    def _loop(self) -> None:
        while job := self._next():
            started = time.thread_time()
            try:
                self._work_out(job)
                self._was_abandoned = False
            except Cancelled:
                self._was_abandoned = True
            except Exception as error:
                self._complain(error)
            self.progress = None
            rest = min((time.thread_time() - started) * _REST, _LONGEST_REST)
            self._rested_at = time.monotonic() + rest * (not self._was_abandoned)

    def _next(self) -> Job | None:
        with self._news:
            while not self._stopped:
                if (wait := self._wait()) is not None and wait <= 0:
                    self._begun = self._checked = self._wanted
                    return self._begun
                self._news.wait(wait)
        return None

    def _wait(self) -> float | None:
        """Seconds until the wanted job is due. None if there is none."""
        wanted, begun = self._wanted, self._begun
        if wanted is None or wanted is begun or self.is_cancelled:
            return None
        if begun is None or wanted.ticket != begun.ticket or self.is_hurried:
            return 0
        quiet_at = min(self._last_news + _QUIET_SECONDS, self._first_news + _LONGEST_WAIT)
        return max(quiet_at, self._rested_at) - time.monotonic()

    def _work_out(self, job: Job) -> None:
        from ...curate.proposal import Queue
        from ...curate.rewriting.submitted import SubmittedIdea

        self.progress = "Working out the queues", 0, 0
        self._give_way()
        # This takes the workspace's lock, and so must not stop to wait for the reader.
        try:
            curator = self._workspace.curator(job.state.agent.key)
        except KeyError:  # The agent has gone, and another job will follow.
            return
        queues = Queues(self._kept(curator), job.ticket)
        if queues != self._delivered:
            with listening(self._hear):
                for queue in Queue:
                    _ = [proposal.id for proposal in queues[queue]]
                submitted = (p for p in queues[Queue.MERGE] if isinstance(p.idea, SubmittedIdea))
                _ = [proposal.receipt for proposal in (*queues[Queue.TRIM], *submitted)]
            self.progress, self._delivered = None, queues
            self._deliver(queues)
            self._workspace.tidy()

    def _kept(self, curator: Curator) -> Curator:
        """One that has done the same work already, if there is one."""
        agent = curator.state.agent.key
        if (old := self._curators.pop(agent, None)) and old.inputs == curator.inputs:
            curator = old
        self._curators = dict([*self._curators.items(), (agent, curator)][-_AGENTS_KEPT:])
        return curator

    def _hear(self, what: str, done: int, total: int) -> None:
        self.progress = what, done, total
        self._give_way()
        if self._stopped or self.is_cancelled or self._is_in_vain():
            raise Cancelled

    def _is_in_vain(self) -> bool:
        wanted, begun = self._wanted, self._begun
        if wanted is self._checked or wanted is None or begun is None:
            return False
        self._checked = wanted
        if wanted.ticket != begun.ticket:
            return wanted.revision != begun.revision or not wanted.has_memory_of(begun)
        # Never twice running, or an agent that keeps writing would leave the person no queues.
        return not self._was_abandoned and not wanted.has_memory_of(begun)
