"""The trim queue, with the moves that the person has steered."""

from collections.abc import Hashable, Sequence

from ...curate.curator import Curator
from ...curate.proposal import Proposal, Queue
from ...curate.trimming.filing import Move
from ...curate.trimming.steering import Steering
from ...curate.trimming.step import Trim
from ...model.paths import slug
from .base import Arrivals, Desk, key_of


class TrimDesk(Desk):
    queue = Queue.TRIM

    def __init__(self) -> None:
        super().__init__()
        self._own: dict[str, Move] = {}
        """They take the place of whatever the plan has for the same text."""
        self._latest: Curator | None = None

    def take(self, arrivals: Arrivals) -> None:
        order, curator = list(self.listed), arrivals.curator
        self._latest = curator
        super().take(arrivals)
        self._own = {key: move for key, move in self._own.items() if _still_holds(move, curator)}
        taken = {block_id for move in self._own.values() for block_id in _claims(move)}
        current = {
            key: proposal
            for key, proposal in self.listed.items()
            if not isinstance(idea := proposal.idea, Trim) or taken.isdisjoint(_claims(idea.move))
        }
        for key, move in self._own.items():
            (current[key],) = arrivals.steered.get((key, id(move))) or [_moved(curator, move)]
        self.listed = {key: current[key] for key in order if key in current} | current

    def decided(self, key: str) -> None:
        super().decided(key)
        self._own.pop(key, None)

    def move_of(self, key: str) -> Move | None:
        """None for a step that moves nothing, such as dropping blank lines."""
        idea = self.listed[key].idea if key in self.listed else None
        return idea.move if isinstance(idea, Trim) else None

    def steering(self, move: Move) -> Steering:
        assert self._latest
        return _steering(self._latest, move)

    def names_besides(self, key: str) -> set[str]:
        """Those of the new entries that the other steps make."""
        others = filter(None, (self.move_of(other) for other in self.listed if other != key))
        return {slug(move.destination.title) for move in others if move.destination.is_new}

    def steer(self, key: str, proposals: Sequence[Proposal]) -> None:
        """Put these in the place of one proposal. The first keeps its key."""
        if key not in self.listed:
            return
        keys = [key, *(f"{key_of(proposal)}\0split" for proposal in proposals[1:])]
        new = dict(zip(keys, proposals, strict=True))
        self._own |= {own: p.idea.move for own, p in new.items() if isinstance(p.idea, Trim)}
        listed: dict[str, Proposal] = {}
        for other, proposal in self.listed.items():
            listed |= new if other == key else {other: proposal}
        self.listed = listed

    def _choices(self) -> list[str]:
        return [*self._own]

    def _steer_again(
        self, curator: Curator, queue: list[Proposal]
    ) -> dict[Hashable, list[Proposal]]:
        """A move that the person changes meanwhile is another object, and is not found here."""
        own = ((key, move) for key, move in [*self._own.items()] if _still_holds(move, curator))
        return {(key, id(move)): [_moved(curator, move)] for key, move in own}

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        """A draft, by its id."""
        queue = curator.queue(self.queue) if self._picked else []
        return [proposal for proposal in queue if proposal.id in self._picked]


def _steering(curator: Curator, move: Move) -> Steering:
    owner = curator.planner_of(move.document.path)
    return Steering(move, owner.state, owner.decisions)


def _moved(curator: Curator, move: Move) -> Proposal:
    return _steering(curator, move).proposal()


def _claims(move: Move) -> list[str]:
    return [note.block.id for part in move.parts for note in part.notes]


def _still_holds(move: Move, curator: Curator) -> bool:
    owner = curator.planner_of(move.document.path)
    notes, decisions = owner.state.snapshot.notes, owner.decisions
    is_there = all(block_id in notes for block_id in _claims(move))
    return is_there and not any(map(decisions.is_pinned, move.blocks))
