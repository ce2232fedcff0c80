"""Each agent's growth and standing, worked out again only for those that changed."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...model.history.growth import Growth
from ...model.progress import paced
from .backlog import Backlog, Same

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ...workspace import Workspace
    from ..presenters.agents import Ranking, Standing
    from .live import View

#: So many agents can be read or ranked while a key waits.
_FEW = 12


class Standings:
    def __init__(self, workspace: "Workspace", backlog: Backlog) -> None:
        self._workspace, self._backlog = workspace, backlog
        self.waiting: dict[str, int] = {}
        """The length of each agent's queues, as last counted."""
        self._revision: object = None
        self._growths: dict[str, tuple[MemoryState, object, Growth]] = {}
        self._standings: dict[str, Standing] = {}

    def follow(self, view: "View") -> None:
        self._revision = view.revision
        self._backlog.sometime("ranking", partial(self.ranking, view, at_once=True))

    def with_everyone(self, view: "View") -> "View":
        """The first frame has only the main agent. A key that needs a few others reads them."""
        workspace = self._workspace
        if view.revision is not None or workspace.unread_agents > _FEW:
            return view
        if workspace.unread_agents:
            workspace.refresh()
        states = view.of(workspace).states
        return view if states.keys() == view.states.keys() else replace(view, states=states)

    def growth(self, state: "MemoryState") -> Growth:
        known = self._growths.get(state.agent.key)
        if known is None or known[0] is not state or known[1] != self._revision:
            growth = self._workspace.growth(state)
            if known and known[0] is state and known[2].samples[:-1] == growth.samples[:-1]:
                growth = known[2]  # Another agent's history moved on.
            elif known:
                growth.succeed(known[2])
            known = self._growths[state.agent.key] = state, self._revision, growth
        return known[2]

    def ranking(self, view: "View", *, at_once: bool = False) -> "Ranking | None":
        """The most urgent first. Of many agents, it can be a moment old, or None at first."""
        from ..presenters.panes.sight import is_measured

        states = view.states.values()
        is_quick = at_once or (len(states) <= _FEW and all(map(is_measured, states)))
        inputs = Same(view), dict(self.waiting)
        get = self._backlog.now if is_quick else self._backlog.soon
        return get("ranking", inputs, partial(self._ranked, view))

    def _ranked(self, view: "View") -> "Ranking":
        from ...curate.urgency import Summary
        from ..presenters.agents import Ranking, Standing

        alerts, standings = Counter(alert.agent for alert in view.alerts), {}
        for key, state in paced(view.states.items()):
            old, growth = self._standings.get(key), self.growth(state)
            summary = Summary(state, growth, self.waiting.get(key), alerts[key])
            standings[key] = old if old and old.summary == summary else Standing.of(summary, old)
        self._standings = standings
        return Ranking.of(standings.values())
