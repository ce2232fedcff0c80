"""Which agent is speaking, for the commands that agents run themselves."""

from ..curate.state import MemoryState
from ..model.paths import real_path
from ..workspace import Workspace


def resident(workspace: Workspace) -> MemoryState | None:
    """The agent in whose own folder the command runs. A whole project is nobody's own."""
    start = workspace.places.start
    homes = {state: real_path(state.agent.home) for state in workspace.states()}
    inside = [
        state
        for state, home in homes.items()
        if start.is_relative_to(home) and not real_path(state.agent.project).is_relative_to(home)
    ]
    return max(inside, key=lambda state: len(homes[state].parts), default=None)


def speakers(workspace: Workspace, name: str | None) -> list[MemoryState]:
    """The named or the resident agent. Otherwise the main one, and those at home in the project."""
    if name:
        return workspace.states(name)
    if found := resident(workspace):
        return [found]
    main, *others = workspace.states()
    return [main, *(state for state in others if state.agent.home == state.agent.project)]
