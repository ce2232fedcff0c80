"""The P6 queue, with the verdicts that the person has chosen."""

from ...curate.curator import Curator
from ...curate.proposal import Proposal, Queue, Verdict
from ...model.decisions import Batch
from .base import Desk


class P6Desk(Desk):
    queue = Queue.P6

    def __init__(self) -> None:
        super().__init__()
        self._verdicts: dict[str, tuple[Verdict, int]] = {}
        self._ways: dict[tuple[str, Verdict], list[Proposal]] = {}

    def decided(self, key: str) -> None:
        super().decided(key)
        self._verdicts.pop(key, None)

    def ways(self, key: str, verdict: Verdict | None) -> list[Proposal]:
        if verdict is None or self._curator is None:
            return []
        if (key, verdict) not in self._ways:
            self._ways[key, verdict] = self._curator.ways(self.listed[key], verdict)
        return self._ways[key, verdict]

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

    def _outdate(self) -> None:
        self._ways.clear()

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        notes = curator.state.snapshot.notes
        return [curator.classify(notes[key]) for key in self._picked if key in notes]
