"""A queue as the person has it: in a steady order, with whatever they picked themselves."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...curate.accounting.put_back import with_put_back
from ...curate.carry import carried_over
from ...curate.curator import Curator
from ...curate.merging.drafted import DraftedMerge
from ...curate.proposal import Proposal, Queue
from ...curate.rewriting.rewrites import RewriteIdea
from ...curate.rewriting.submitted import SubmittedIdea


def key_of(proposal: Proposal) -> str:
    """Outlives the id: it stays the same when only the diff's details change."""
    if isinstance(proposal.idea, RewriteIdea):
        return proposal.idea.subjects[0]  # The agent's next edit of the file may join it.
    if isinstance(proposal.idea, DraftedMerge) and proposal.idea.drafted.entry:
        return proposal.idea.subjects[0]  # It waits beside the offline draft of the same entries.
    return "\0".join(proposal.sources if proposal.idea.entry else proposal.idea.subjects)


class Arrivals(NamedTuple):
    curator: Curator
    picked: list[Proposal]
    queue: list[Proposal]
    steered: Mapping[Hashable, list[Proposal]]
    """By each choice that the person has made, what it comes to in this memory."""


@dataclass(frozen=True)
class _PutBack:
    texts: frozenset[str]
    offered: Proposal
    amended: Proposal


class Desk:
    queue: Queue

    def __init__(self) -> None:
        self.listed: dict[str, Proposal] = {}
        """By key, in the order in which they first appeared."""
        self.picked_key = ""
        self._picked: Sequence[str] = ()
        self._curator: Curator | None = None
        self._put_back: dict[str, _PutBack] = {}

    def pick(self, keys: Sequence[str]) -> None:
        """Put up a note, by its block's id, or a group of entries, by their keys."""
        self._picked = keys
        self._curator = None

    def is_behind(self, curator: Curator) -> bool:
        return curator is not self._curator

    @property
    def has_own_work(self) -> bool:
        """Whether catching up takes more than reading the curator's queue."""
        is_steady = self.queue is not Queue.P6 and self._curator is not None
        return bool(self._picked or self._choices()) or (is_steady and bool(self.listed))

    def arrivals(self, curator: Curator) -> Arrivals:
        """The slow half of catching up. It changes nothing, so any thread may do it."""
        own = [p for p in self.listed.values() if not isinstance(p.idea, SubmittedIdea)]
        before = self._curator if self._carries_over_to(curator) else None
        queue = carried_over(own, before, curator, self.queue)
        picked = self._own_pick(curator)
        return Arrivals(curator, picked, queue, self._steer_again(curator, [*queue, *picked]))

    def take(self, arrivals: Arrivals) -> None:
        """They go to the end, so that nothing moves under the person's eyes."""
        self._curator, picked, queue, steered = arrivals
        self._renew(steered)
        self.picked_key = key_of(picked[0]) if picked else ""
        current = {key_of(p): p for p in (*picked, *queue, *picked)}
        self.listed = {key: current[key] for key in self.listed if key in current} | current

    def keys_of(self, shown: Sequence[Proposal]) -> list[str]:
        """Steering can change what a proposal is about, and it stays under its first key."""
        keys = {self.shown(key).id: key for key in self.listed}
        return [keys.get(proposal.id) or key_of(proposal) for proposal in shown]

    def decided(self, key: str) -> None:
        if key == self.picked_key:
            self._picked = ()
        self._put_back.pop(key, None)
        self._curator = None

    def shown(self, key: str) -> Proposal:
        offered = self.offered(key)
        if (known := self._put_back.get(key)) is None:
            return offered
        if known.offered is not offered:
            self.put_back(key, known.texts, offered, with_put_back(offered, known.texts))
        return self._put_back[key].amended

    def offered(self, key: str) -> Proposal:
        """Before anything is put back."""
        listed = self.listed[key]
        return (
            listed if isinstance(listed.idea, RewriteIdea | SubmittedIdea) else self._steered(key)
        )

    def toggled(self, key: str, texts: Collection[str]) -> frozenset[str]:
        """The statements to put back: with these, or without them if they all were among them."""
        chosen = self._put_back[key].texts if key in self._put_back else frozenset()
        return chosen.difference(texts) if chosen.issuperset(texts) else chosen.union(texts)

    def put_back(
        self, key: str, texts: frozenset[str], offered: Proposal, amended: Proposal
    ) -> None:
        self._put_back[key] = _PutBack(texts, offered, amended)

    def _steered(self, key: str) -> Proposal:
        """The proposal with the choices that this queue's own keys have made."""
        return self.listed[key]

    def _carries_over_to(self, curator: Curator) -> bool:
        return True

    def _choices(self) -> Collection[Hashable]:
        """Those that the person has made with this queue's own keys."""
        return ()

    def _steer_again(
        self, curator: Curator, queue: list[Proposal]
    ) -> dict[Hashable, list[Proposal]]:
        return {}

    def _renew(self, steered: Mapping[Hashable, list[Proposal]]) -> None:
        """The memory has changed: these replace whatever was worked out against the old one."""

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        return []
