"""The background threads that keep the screen's picture of the memory current."""

from __future__ import annotations

import math
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...model import heap
from ...model.errors import RefusedError, SevenfoldError
from ...model.history.operation import Author, Operation
from ...model.progress import Cancelled, listening
from .queue_thread import Job, Progress, QueueThread
from .queue_thread import Queues as Queues
from .right_of_way import give_way
from .transcript_thread import TranscriptThread

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ...model.history.alert import Alert
    from ...model.history.submission import Submission
    from ...workspace import Workspace

T = TypeVar("T")

FEED_LENGTH = 100
#: The meters and the feed are drawn together, unless the record takes longer than this.
_PATIENCE_SECONDS = 0.1
#: The reader may be waiting for something that a paused thread holds, so no pause is longer.
_LONGEST_PAUSE = 0.2
#: How long quitting may be held up by a last look for writes that are not recorded yet.
_LAST_LOOK_SECONDS = 1.0
# Every system call hands Python to a busy thread, which by default keeps it for 5 ms.
_SWITCH_SECONDS = 0.0005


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
    def of(cls, workspace: Workspace) -> View:
        return cls({state.agent.key: state for state in workspace.states()})


class Live:
    """One thread reads and records. Slower work has threads of its own, which give way to it."""

    def __init__(
        self, workspace: Workspace, agent: str, deliver: Callable[[View | Queues], object]
    ) -> None:
        self._workspace = workspace
        self._agent = agent
        self._deliver = deliver
        self._view = View.of(workspace)
        self._lock, self._showing = threading.Lock(), threading.RLock()
        self._suspects: set[Path] | None = set()
        self._ticket = self._seen_ticket = 0
        self._to_read, self._has_read = threading.Event(), threading.Event()
        self._pause_ends = 0.0
        self._reading: Progress | None = None
        self._stopped = self._has_failed = False
        self._gives_up_at = math.inf
        self._reader = threading.Thread(target=self._loop, name="reader", daemon=True)
        self._queues = QueueThread(workspace, deliver, self._complain, self._give_way)
        self._transcripts = TranscriptThread(
            workspace, lambda: self._suspect(set()), self._give_way
        )
        self._attended: dict[int, Progress] = {}
        """By thread, how far each piece of work is that the person is waiting for."""
        self._called_off: set[int] = set()

    def start(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        heap.share_among_threads()
        self._reader.start()
        self._queues.start()
        self.request()

    def stop(self) -> None:
        # A first look that has not ended is left for the next start.
        has_looked = self._view.revision is not None
        self._stopped, self._gives_up_at = True, time.monotonic() + _LAST_LOOK_SECONDS * has_looked
        self._queues.stop()
        self._transcripts.stop()
        self._called_off.update(self._attended)
        self._to_read.set()
        if self._reader.is_alive():
            self._reader.join(timeout=2)

    def request(self, agent: str | None = None) -> int:
        """Look again at `agent`, or else at everything, and deliver its queues even if the same."""
        with self._lock:
            self._agent = agent or self._agent
            self._ticket += 1
            ticket = self._ticket
        self._queues.is_cancelled = False
        self._transcripts.try_again(agent)
        self._suspect(set() if agent else None)
        return ticket

    @property
    def queues_are_shown(self) -> bool:
        """While they are not, they follow an agent's writes at their leisure."""
        return self._queues.is_hurried

    @queues_are_shown.setter
    def queues_are_shown(self, are_shown: bool) -> None:
        if are_shown != self._queues.is_hurried:
            self._queues.is_hurried = are_shown
            self._queues.wake()

    @property
    def progress(self) -> Progress | None:
        """Of the work that matters most to the person."""
        attended = next(iter([*self._attended.values()]), None)
        return attended or self._reading or self._queues.progress or self._transcripts.progress

    @property
    def is_cancelled(self) -> bool:
        return self._queues.is_cancelled

    def cancel(self) -> bool:
        """Stop the work that `progress` tells of, if any. The queues then wait for a `request`."""
        if attended := set(self._attended):
            self._called_off |= attended
        elif self._queues.progress:
            self._queues.is_cancelled = True
        elif self._transcripts.progress:
            self._transcripts.skip()
        else:
            return False
        return True

    def attend(self, work: Callable[[], T]) -> T:
        """Do work that the person waits for. Until it starts to write, it can be cancelled."""
        own = threading.get_ident()

        def hear(*progress: *Progress) -> None:
            self._attended[own] = progress
            if own in self._called_off:
                raise Cancelled

        self._called_off.discard(own)
        try:
            with listening(hear):
                return work()
        except Cancelled:
            raise RefusedError("Cancelled.", "Nothing was changed.") from None
        finally:
            self._attended.pop(own, None)

    def _suspect(self, paths: set[Path] | None) -> None:
        with self._lock:
            self._suspects = (
                None if paths is None or self._suspects is None else self._suspects | paths
            )
            if not self._to_read.is_set():
                self._pause_ends = time.monotonic() + _LONGEST_PAUSE
            self._has_read.clear()
            self._to_read.set()

    def _give_way(self) -> None:
        if not self._has_read.is_set() and (left := self._pause_ends - time.monotonic()) > 0:
            self._has_read.wait(left)
        give_way()

    def _loop(self) -> None:
        with suppress(Cancelled), listening(self._hear):
            self._workspace.watch(self._suspect, directly=True)
            while self._to_read.wait() and not self._stopped:
                try:
                    self._read()
                    self._has_failed = False
                except Exception as error:  # The panes outlive whatever a file does to a parser.
                    self._has_failed = True
                    self._complain(error)
                self._reading = None
                with self._lock:
                    if not self._to_read.is_set():
                        self._has_read.set()
            with suppress(Exception):  # The next start records what this could not.
                self._workspace.refresh()
                self._workspace.record()

    def _hear(self, what: str, done: int, total: int) -> None:
        if time.monotonic() > self._pause_ends:  # Only a long read is worth telling of.
            self._reading = what, done, total
        if time.monotonic() > self._gives_up_at:
            raise Cancelled
        give_way()

    def _complain(self, error: Exception) -> None:
        bug = f"Sevenfold hit a bug: {error!r:.200}"
        self._amend(trouble=error.in_full if isinstance(error, SevenfoldError) else bug)

    def _read(self) -> None:
        with self._lock:
            self._to_read.clear()
            suspects, self._suspects = self._suspects, set()
            agent, ticket = self._agent, self._ticket
        workspace, is_asked = self._workspace, ticket != self._seen_ticket
        before = self._view.states
        if is_asked:
            workspace.keep_in_view(agent)
            if suspects is not None:
                workspace.refresh_agent(agent)
        # The events that a failed read was for are gone.
        workspace.refresh(None if self._has_failed else suspects)
        states = View.of(workspace).states
        shown = states.get(agent) or next(iter(states.values()))
        self._record(states, shown)
        if workspace.keys() != list(states):  # The history knew of an agent that was deleted.
            self._suspect(None)
        self._catch_up(states, is_asked or self._has_failed)
        self._seen_ticket = ticket
        self._queues.want(Job(shown, ticket, self._view.revision))
        self._transcripts.want(shown, states)
        give_way()
        workspace.sweep(is_busy=is_asked or states != before or not self._queues.is_at_rest)

    def _record(self, states: Mapping[str, MemoryState], shown: MemoryState) -> None:
        """The screen has it before the disk does. The meters don't wait long for the feed."""
        if states == (old := self._view.states):
            self._workspace.record(lambda: self._catch_up(states))
            return
        for key, state in states.items():  # Counted here, not on the screen's thread.
            _ = state.context if state is shown else state is old.get(key) or state.meters
        impatience = threading.Timer(_PATIENCE_SECONDS, self._show_meters, (old, states))
        impatience.start()
        try:
            self._workspace.record(lambda: self._catch_up(states))
        except Exception:
            self._show_meters(old, states)
            raise
        finally:
            impatience.cancel()

    def _catch_up(self, states: Mapping[str, MemoryState], is_asked: bool = False) -> None:
        from ...model.history.submission import Outcome

        workspace, view = self._workspace, self._view
        revision, notice = workspace.history_revision(), workspace.watch_notice
        if not is_asked and revision == view.revision and states == view.states:
            self._amend(notice=notice)
            return
        timeline = workspace.timeline
        own = (each for each in workspace.submissions() if each.agent in states)
        waiting = tuple(each for each in own if each.outcome is Outcome.WAITING)
        operations = tuple(timeline.operations(states, FEED_LENGTH))
        alerts, looked = tuple(timeline.alerts(states)), timeline.looked()
        self._show(View(states, operations, "", revision, alerts, looked, notice, waiting))

    def _show_meters(self, old: object, states: Mapping[str, MemoryState]) -> None:
        with self._showing:
            if self._view.states is old:
                self._amend(states=states)

    def _amend(self, **fields: Any) -> None:
        with self._showing:
            if any(getattr(self._view, name) != value for name, value in fields.items()):
                self._show(replace(self._view, **fields))

    def _show(self, view: View) -> None:
        with self._showing:
            if view != self._view:
                self._view = view
                self._deliver(view)
