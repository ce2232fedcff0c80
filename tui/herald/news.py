"""What an agent has not yet heard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..curate.health.failures import Failure, Fault, oversize
from ..curate.state import MemoryState
from ..model.layers import LOADED_WHOLE, Level
from ..model.operation import Operation
from ..model.snapshot import Agent
from ..model.submission import Submission
from ..places import Places
from ..runtimes import plain
from ..runtimes.base import Rank
from ..runtimes.claude_code.home import RUNTIME
from ..settings import FILE_NAME, load_settings
from ..store.header import database_path
from ..store.peek import decided_after
from ..survey import Survey
from ..tokens.counter import CounterSource


@dataclass(frozen=True)
class News:
    agents: Sequence[Agent]
    operations: Sequence[Operation]
    decisions: Sequence[Submission]
    """On the agent's own proposals."""
    breaches: Mapping[str, Failure]
    """By a name that stays while the figures change."""
    until: float
    is_whole: bool
    """False if the history could not be read."""


class Audience:
    """The memories that the hook's agent works with."""

    def __init__(self, places: Places, name: str | None, tokenizer: str | None) -> None:
        self._places = places
        wanted = tokenizer or load_settings(places).tokenizer
        survey = Survey(places, None, everywhere=False)
        survey.refresh(CounterSource(wanted, places.vocabularies, may_download=False).current())
        found = list(survey.states.values())
        self._states = [s for s in found if s.agent.name == name] if name else _heard_by(found)
        self.keys = [state.agent.key for state in self._states]

    @property
    def sources(self) -> set[Path]:
        """The files and folders one of which changes when there is news."""
        places = self._places
        files = {folder / FILE_NAME for folder in (places.config, *places.upward)}
        for state in self._states:
            loaded = {*state.memory.pads, *(doc.path for _, doc in state.snapshot.documents())}
            files |= loaded | {path.parent for path in loaded}
        return files | {places.start, database_path(places.state)}

    def news(self, since: float) -> News:
        found = decided_after(self._places.state, self.keys, since)
        operations, decisions = found or ([], [])
        return News(
            [state.agent for state in self._states],
            _standing(operations),
            [each for each in decisions if not each.by],
            dict(breach for state in self._states for breach in _breaches(state)),
            max([since, *(op.time for op in operations), *(each.time for each in decisions)]),
            found is not None,
        )


def _heard_by(found: Sequence[MemoryState]) -> list[MemoryState]:
    """The client's main agent; and a plain folder, unless that agent has a pad of its own."""
    own = [s for s in found if s.agent.runtime == RUNTIME and s.memory.rank is not Rank.SUBAGENT]
    if any(state.snapshot[Level.PAD].documents for state in own):
        return own
    return own + [state for state in found if state.agent.runtime == plain.RUNTIME][:1]


def _standing(operations: Sequence[Operation]) -> list[Operation]:
    """A change and its undo cancel out."""
    ids = {operation.id for operation in operations}
    return [op for op in operations if not op.undone and op.description.undoes not in ids]


def _breaches(state: MemoryState) -> Iterator[tuple[str, Failure]]:
    """Skills and subagents are the person's to shorten."""
    for each in oversize(state):
        if each.level in (*LOADED_WHOLE, Level.CODEX):
            place = each.path if each.kind is Fault.CUT else state.agent.key
            yield f"{each.kind} {each.level} {place}", each
