"""The P6 queue, with the verdicts that the person has chosen."""

from collections.abc import Hashable, Mapping

from ...curate.curator import Curator
from ...curate.proposal import Proposal, Queue, Verdict
from ...drafter import Opinion
from ...model.history.decisions import Batch
from .base import Arrivals, Desk, key_of


class P6Desk(Desk):
    queue = Queue.P6

    def __init__(self) -> None:
        super().__init__()
        self._verdicts: dict[str, tuple[Verdict, int]] = {}
        self._ways: dict[Hashable, list[Proposal]] = {}
        """By a note's key and a verdict."""
        self.opinions: dict[str, Opinion] = {}
        """A model's. None of them chooses a verdict: only the person's key does."""
        self.is_auditing = False
        self._audited: list[Proposal] = []
        self._audited_by: Curator | None = None

    def toggle_audit(self) -> None:
        self.is_auditing = not self.is_auditing
        self._audited, self._audited_by, self._curator = [], None, None

    @property
    def to_audit(self) -> Curator | None:
        """The memory as it is now, if the audit is of an earlier one."""
        return self._curator if self.is_auditing and self._audited_by is not self._curator else None

    def take_audit(self, curator: Curator, proposals: list[Proposal]) -> None:
        if self.is_auditing:
            self._audited, self._audited_by, self._curator = proposals, curator, None

    def take(self, arrivals: Arrivals) -> None:
        """An audit takes a while, so the last one stands in until the next is ready."""
        order, curator = list(self.listed), arrivals.curator
        super().take(arrivals)
        audited = {key_of(p): p for p in self._audited if _still_waits(p, curator)}
        current = audited | self.listed
        self.listed = {k: current[k] for k in (*order, *self.listed, *audited) if k in current}

    def decided(self, key: str) -> None:
        super().decided(key)
        self._verdicts.pop(key, None)

    def ways(self, key: str, verdict: Verdict | None) -> list[Proposal]:
        """Any thread may ask. What it finds for a memory that has since changed is not kept."""
        known, curator, listed = self._ways, self._curator, self.listed.get(key)
        if verdict is None or curator is None or listed is None:
            return []
        if (key, verdict) not in known:
            known[key, verdict] = curator.ways(listed, verdict)
        return known[key, verdict]

    def known_ways(self, key: str, verdict: Verdict | None) -> int:
        """How many there are, without working any out."""
        return len(self._ways.get((key, verdict), ())) if verdict else 0

    def way_number(self, key: str) -> int:
        verdict, number = self._verdicts.get(key, (None, 0))
        return number % max(len(self.ways(key, verdict)), 1)

    def choose(self, key: str, verdict: Verdict, way: int = 0) -> None:
        self._verdicts[key] = verdict, way

    def toggle_junk(self, key: str) -> None:
        if self._verdicts.pop(key, None) != (Verdict.FORGET, 0):
            self.choose(key, Verdict.FORGET)

    def is_chosen(self, key: str) -> bool:
        return key in self._verdicts

    def batch_of(self, key: str) -> Batch | None:
        return self._curator.batch_of(self.listed[key]) if self._curator else None

    def batch_with(self, key: str) -> list[str]:
        """The keys of the notes that came with one. None of them if it came alone."""
        batch = self.batch_of(key)
        keys = [other for other in self.listed if batch and self.batch_of(other) == batch]
        return keys if len(keys) > 1 else []

    def _steered(self, key: str) -> Proposal:
        if key in self._verdicts and (ways := self.ways(key, self._verdicts[key][0])):
            return ways[self._verdicts[key][1] % len(ways)]
        return self.listed[key]

    def _choices(self) -> list[tuple[str, Verdict]]:
        return [(key, verdict) for key, (verdict, _) in [*self._verdicts.items()]]

    def _steer_again(
        self, curator: Curator, queue: list[Proposal]
    ) -> dict[Hashable, list[Proposal]]:
        notes = {key_of(proposal): proposal for proposal in queue}
        chosen = (choice for choice in self._choices() if choice[0] in notes)
        return {(key, verdict): curator.ways(notes[key], verdict) for key, verdict in chosen}

    def _renew(self, steered: Mapping[Hashable, list[Proposal]]) -> None:
        self._ways = dict(steered)

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        notes = curator.state.snapshot.notes
        return [curator.classify(notes[key]) for key in self._picked if key in notes]


def audit(curator: Curator) -> list[Proposal]:
    """The queue with every older note in it. It is slow, so it belongs on a thread of its own."""
    return curator.auditing().queue(Queue.P6)


def _still_waits(proposal: Proposal, curator: Curator) -> bool:
    idea, decisions = proposal.idea, curator.of(proposal).decisions
    note = idea.blocks[0] if idea.blocks else None
    if note is None or note.id not in decisions.baseline or decisions.is_pinned(note):
        return False
    return decisions.rejected.isdisjoint(idea.subjects)
