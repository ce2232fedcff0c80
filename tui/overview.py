"""The half of a workspace that looks: the agents, their history and their queues."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from .agents import Agents

# The meters need none of these, so each is imported where it is first used.
if TYPE_CHECKING:
    from .curate.curator import Curator
    from .curate.state import MemoryState
    from .history.docket import Docket
    from .model.history.growth import Growth
    from .model.history.operation import Operation
    from .model.history.submission import Submission
    from .timeline import Timeline


class Overview(Agents):
    @cached_property
    def timeline(self) -> Timeline:
        from .timeline import Timeline

        return Timeline(self._archive, self._survey)

    def check_writable(self) -> None:
        self._archive.check_writable()

    def record(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Enter in the history whatever changed on disk since the last record.

        If there was anything, `meanwhile` can read it there, before the wait for the disk.
        """
        if not self._has_sought_deleted:
            self.include_deleted(ever=False)
        self._archive.record(meanwhile)

    def log(self, name: str | None = None, most: int | None = None) -> list[Operation]:
        self.record()
        return self.timeline.operations(self.keys(name), most)

    def history_revision(self) -> object:
        """Differs whenever any Sevenfold has recorded, decided or drafted something."""
        from .store.tables.drafts import merges_revision

        with self._lock:
            recorded = self._archive.open().store.database.revision()
        return recorded, merges_revision(self.places.state)

    def curator(self, agent: str) -> Curator:
        self.record()
        return self._docket.curator(agent)

    def submissions(self, name: str | None = None) -> list[Submission]:
        """Every proposal that was submitted, with its outcome as of now. Newest first."""
        self.record()
        found = []
        with self._archive.session() as opened:
            submitters = opened.store.submissions.agents()
            for state in (each for each in self.states(name) if each.agent.key in submitters):
                opened.inbox.in_queue(state)
                found += opened.store.submissions.of(state.agent.key)
        return sorted(found, key=lambda each: -each.number)

    def curators(self, name: str | None = None) -> list[Curator]:
        self.record()
        return list(map(self.curator, self.keys(name)))

    def growth(self, state: MemoryState) -> Growth:
        """As far as it has been recorded, and then the present. Never waits for the lock."""
        from .model.history.growth import Growth

        opened = self._archive.opened
        past = opened.recorder.sampler.past(state) if opened else []
        return Growth.until(past, state.meters, time.time())

    def waiting(self, agent: str) -> int:
        """The length of its queues. They are counted again only if they can have changed."""
        with self._lock:
            if agent not in self._survey.states:  # Another runtime has claimed its pad.
                return 0
            curator = self.curator(agent)
        length = self._docket.length(curator)
        self.tidy()
        return length

    @cached_property
    def _docket(self) -> Docket:
        from .history.docket import Docket

        return Docket(self._archive, self._survey, self.places.state)
