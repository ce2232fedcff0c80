"""The history, opened when it is first needed and kept in step with the survey."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..curate.state import MemoryState
from ..model.errors import RefusedError
from ..model.history.operation import Via
from ..model.limits import Retention
from ..model.progress import reported, unstoppable
from ..places import Places
from ..survey import Survey

if TYPE_CHECKING:
    from ..store.store import Store
    from .applier import Applier
    from .handover import Handover
    from .inbox import Inbox
    from .recorder import Recorder


@dataclass(frozen=True)
class Opened:
    store: "Store"
    recorder: "Recorder"
    applier: "Applier"
    inbox: "Inbox"
    handover: "Handover"


class Archive:
    def __init__(
        self, places: Places, retention: Retention, survey: Survey, read_only: bool
    ) -> None:
        self.lock = threading.RLock()
        """Guards the survey too."""
        self.is_watching = False
        self.via = Via.COMMAND_LINE
        self.opened: Opened | None = None
        self._places, self._retention, self._survey = places, retention, survey
        self._read_only = read_only
        self._is_recording = False

    def open(self) -> Opened:
        if self.opened is None:
            # Imported here so that `status` and `show` neither pay for the history nor create it.
            from ..store.store import Store
            from .applier import Applier
            from .handover import Handover
            from .inbox import Inbox
            from .recorder import Recorder

            store = Store(self._places.state, self._retention)
            recorder = Recorder(store, self._survey)
            applier = Applier(store, recorder, self._survey, lambda: self.via)
            handover = Handover(store, self._survey)
            self.opened = Opened(store, recorder, applier, Inbox(store), handover)
            with self.session():
                store.prune()
        return self.opened

    @contextlib.contextmanager
    def session(self) -> Iterator[Opened]:
        with self.lock:
            self._survey.finish()
            opened = self.open()
            # One that began here would commit a recording early.
            with contextlib.nullcontext() if self._is_recording else opened.store.session():
                yield opened

    @contextlib.contextmanager
    def writing(self, agent: str) -> Iterator[tuple[Opened, MemoryState]]:
        self.check_writable()
        with self.session() as opened:
            stewards = self._survey.reread(agent).company.stewards()
            try:
                self._record(opened, [*stewards, agent])
            finally:
                self._commit(opened)
            yield opened, self._survey.states[agent]

    def check_writable(self) -> None:
        if self._read_only:
            raise RefusedError("Sevenfold was started with --read-only.")

    def record(self, meanwhile: Callable[[], None] | None = None) -> None:
        """All agents go in one commit, and `meanwhile` is called just before it."""
        with self.lock:
            if self._is_recording:
                return
            self._survey.finish()
            opened, states = self.open(), self._survey.states
            behind = set(opened.recorder.behind(is_watching=self.is_watching))
            if due := [key for key in states if key in behind or opened.handover.is_due(key)]:
                stewards = (each for key in due for each in (*states[key].company.stewards(), key))
                with self._recording(opened):
                    self._record(opened, [*dict.fromkeys(stewards)], is_watching=self.is_watching)
                    if meanwhile:
                        meanwhile()

    def deleted(self, *, ever: bool) -> set[str]:
        """The agents that only the history knows here. Unless `ever`, those with news."""
        with self.session() as opened:
            store = opened.store
            for agent in filter(opened.handover.is_due, self._survey.states):
                opened.handover.settle(agent)
                opened.recorder.forget(agent)

            def has_news(key: str) -> bool:
                held = (path for path, content in store.sightings.files_of(key).items() if content)
                return bool(store.alerts.open(key)) or not all(map(os.path.lexists, held))

            found = self._survey.would_find(store.sightings.agents())
            return {key for key in found if ever or has_news(key)}

    def close(self) -> None:
        with self.lock:
            if self.opened is not None:
                self.opened.store.database.close()
            self.opened = None

    @contextlib.contextmanager
    def _recording(self, opened: Opened) -> Iterator[None]:
        """The agents that were recorded before one failed stay recorded."""
        with opened.store.session():
            self._is_recording = True
            try:
                yield
            finally:
                self._is_recording = False
                self._commit(opened)

    def _commit(self, opened: Opened) -> None:
        try:
            opened.store.database.sql.commit()
        except BaseException:
            self._forget(opened, self._survey.states)
            raise

    def _forget(self, opened: Opened, agents: Iterable[str]) -> None:
        for agent in agents:
            opened.recorder.forget(agent)
            opened.handover.forget(agent)

    def _record(self, opened: Opened, agents: list[str], *, is_watching: bool = False) -> None:
        """An edit to a shared file goes to the first of its agents, so its steward must lead."""
        for agent in reported("Recording", agents):
            if agent in self._survey.states:
                try:
                    with unstoppable(), opened.store.database.whole():
                        opened.handover.settle(agent, is_watching=is_watching)
                        opened.recorder.record(agent, is_watching=is_watching)
                except BaseException:
                    self._forget(opened, [agent])
                    raise
