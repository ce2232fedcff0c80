"""The background threads that keep the screen's picture of the memory current."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..curate.curator import Curator
from ..curate.proposal import Proposal, Queue
from ..curate.rewriting.submitted import SubmittedIdea
from ..curate.state import MemoryState
from ..model.errors import SevenfoldError
from ..model.history.alert import Alert
from ..model.history.operation import Author, Operation
from ..model.history.submission import Outcome, Submission
from ..workspace import Workspace

FEED_LENGTH = 100


@dataclass(frozen=True)
class View:
    states: Mapping[str, MemoryState]
    operations: tuple[Operation, ...] = ()
    trouble: str = ""
    """Why the history or the memory can't be followed just now."""
    revision: object = None
    """Differs whenever the history does."""
    alerts: tuple[Alert, ...] = ()
    looked: Mapping[str, int] = field(default_factory=dict)
    notice: str = ""
    """Why edits are noticed late, if they are."""
    waiting: tuple[Submission, ...] = ()
    """What was proposed to the person, for any agent. Newest first."""

    def is_unseen(self, operation: Operation) -> bool:
        told = operation.description
        return told.author is Author.OUTSIDE and operation.id > self.looked.get(told.agent, 0)

    @classmethod
    def of(cls, workspace: Workspace) -> "View":
        return cls({state.agent.key: state for state in workspace.states()})


@dataclass(frozen=True)
class Queues:
    curator: Curator
    ticket: int
    """They reflect everything done before `Live.request` gave out this number."""

    def __getitem__(self, queue: Queue) -> list[Proposal]:
        return self.curator.queue(queue)


class Live:
    """One thread reads and records. Another works out queues, so that meters never wait for it."""

    def __init__(
        self, workspace: Workspace, agent: str, deliver: Callable[[View | Queues], object]
    ) -> None:
        self._workspace = workspace
        self._agent = agent
        self._deliver = deliver
        self._view = View.of(workspace)
        self._lock = threading.Lock()
        self._suspects: set[Path] | None = None
        self._ticket = 0
        self._job: tuple[Curator, int] | None = None
        self._to_read, self._to_curate = threading.Event(), threading.Event()
        self._stopped = False
        self._reader = threading.Thread(
            target=self._loop, args=(self._to_read, self._read), daemon=True
        )

    def start(self) -> None:
        self._reader.start()
        threading.Thread(
            target=self._loop, args=(self._to_curate, self._curate), daemon=True
        ).start()
        self._workspace.watch(self._suspect)
        self.request()

    def stop(self) -> None:
        self._stopped = True
        self._to_read.set()
        self._to_curate.set()
        if self._reader.is_alive():
            self._reader.join(timeout=2)

    def request(self, agent: str | None = None) -> int:
        """Look at everything again, and deliver the queues of `agent` even if they are the same."""
        with self._lock:
            self._agent = agent or self._agent
            self._ticket += 1
            ticket = self._ticket
        self._suspect(None)
        return ticket

    def _suspect(self, paths: set[Path] | None) -> None:
        with self._lock:
            self._suspects = (
                None if paths is None or self._suspects is None else self._suspects | paths
            )
        self._to_read.set()

    def _loop(self, wake: threading.Event, work: Callable[[], None]) -> None:
        while wake.wait() and not self._stopped:
            wake.clear()
            try:
                work()
            except SevenfoldError as error:
                self._show(replace(self._view, trouble=error.in_full))
            except Exception as error:  # The panes must outlive whatever a file does to a parser.
                self._show(replace(self._view, trouble=f"Sevenfold hit a bug: {error!r:.200}"))

    def _read(self) -> None:
        with self._lock:
            suspects, self._suspects = self._suspects, set()
            agent, ticket = self._agent, self._ticket
        workspace = self._workspace
        workspace.refresh(suspects)
        states = View.of(workspace).states
        if moved := states != self._view.states:
            for state in states.values():
                _ = state.meters  # Counted here, not on the screen's thread.
            self._show(replace(self._view, states=states))
        self._show(replace(self._view, notice=workspace.watch_notice))
        workspace.record()
        if workspace.keys() != list(states):  # The history knew of an agent that was deleted.
            self._suspect(None)
        revision = workspace.history_revision()
        is_asked = not self._job or self._job[1] != ticket
        if moved or is_asked or revision != self._view.revision:
            operations = tuple(workspace.log(most=FEED_LENGTH))
            alerts, looked = tuple(workspace.timeline.alerts(states)), workspace.timeline.looked()
            own = (each for each in workspace.submissions() if each.agent in states)
            waiting = tuple(each for each in own if each.outcome is Outcome.WAITING)
            notice = self._view.notice
            self._show(View(states, operations, "", revision, alerts, looked, notice, waiting))
            self._queue_up(
                workspace.curator(agent if agent in states else next(iter(states))), ticket
            )

    def _queue_up(self, curator: Curator, ticket: int) -> None:
        if self._job and self._job[0].inputs == curator.inputs:
            curator = self._job[0]
        if (curator, ticket) != self._job:
            self._job = curator, ticket
            self._to_curate.set()

    def _curate(self) -> None:
        assert self._job
        queues = Queues(*self._job)
        for queue in Queue:
            _ = [proposal.id for proposal in queues[queue]]
        submitted = (p for p in queues[Queue.MERGE] if isinstance(p.idea, SubmittedIdea))
        _ = [proposal.receipt for proposal in (*queues[Queue.TRIM], *submitted)]
        self._deliver(queues)

    def _show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._deliver(view)
