"""Gives each agent's curator all that the history has decided, and keeps the queues' lengths."""

from dataclasses import replace
from pathlib import Path

from ..curate.curator import Curator
from ..curate.sharing.panel import Panel
from ..curate.state import MemoryState
from ..model.history.decisions import Decisions
from ..store.tables.drafts import drafted_merges, merges_revision
from ..survey import Survey
from .archive import Archive, Opened

#: An app left open holds only the oldest and the newest. The rest come up as those are decided.
_REWRITES_AT_EACH_END = 15


class Docket:
    def __init__(self, archive: Archive, survey: Survey, state_folder: Path) -> None:
        self._archive, self._survey, self._folder = archive, survey, state_folder
        self._panel: tuple[Panel, object] | None = None
        self._lengths: dict[str, tuple[object, int]] = {}

    def curator(self, agent: str) -> Curator:
        with self._archive.session() as opened:
            state = self._survey.states[agent]
            # Sharing only skills, as a whole network may, gives agents nothing to agree on.
            if not state.company.reviewed:
                return Curator(state, self._decisions(opened, state))
            return self._seated(opened)[agent]

    def length(self, curator: Curator) -> int:
        """Of its queues. They are counted again only if they can have changed."""
        agent, inputs = curator.state.agent.key, curator.inputs
        if agent not in self._lengths or self._lengths[agent][0] != inputs:
            self._lengths[agent] = inputs, curator.waiting
        return self._lengths[agent][1]

    def _seated(self, opened: Opened) -> Panel:
        """One panel serves all the agents that share files, until something changes."""
        states = {key: state for key, state in self._survey.states.items() if state.company.files}

        def revision() -> object:
            return states, opened.store.database.revision(), merges_revision(self._folder)

        if self._panel is None or self._panel[1] != revision():
            seats = {key: (state, self._decisions(opened, state)) for key, state in states.items()}
            self._panel = Panel(seats), revision()
        return self._panel[0]

    def _decisions(self, opened: Opened, state: MemoryState) -> Decisions:
        agent, lookout = state.agent.key, opened.recorder.lookout
        at_each_end = _REWRITES_AT_EACH_END if self._archive.is_watching else None
        rewrites = lookout.rewrites.waiting(agent, agents := self._survey.states, at_each_end)
        is_full = at_each_end is not None and len(rewrites) == 2 * at_each_end
        return replace(
            opened.store.ledger.decisions(agent, state.snapshot.notes, state.memory.pads[0]),
            overwritten=lookout.overwritten(agent),
            rewrites=rewrites,
            has_more_rewrites=is_full
            and lookout.rewrites.are_more_than(len(rewrites), agent, agents),
            submissions=opened.inbox.in_queue(state),
            drafts=drafted_merges(self._folder, agent),
        )
