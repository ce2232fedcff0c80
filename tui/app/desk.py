"""What a person has done with a queue short of deciding: picked, edited, or chosen a verdict."""

from collections.abc import Sequence

from ..curate.carry import carried_over
from ..curate.curator import Curator
from ..curate.proposal import Proposal, Queue, Verdict
from ..model.decisions import Batch
from ..model.layers import Level
from ..model.snapshot import NewEntry
from .presenters.proposals import key_of


class Desk:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.listed: dict[str, Proposal] = {}
        """By key, in the order in which they first appeared."""
        self.picked_key = ""
        self._picked: Sequence[str] = ()
        self._curator: Curator | None = None
        self._verdicts: dict[str, tuple[Verdict, int]] = {}
        self._drafts: dict[str, NewEntry] = {}
        self._ways: dict[tuple[str, Verdict], list[Proposal]] = {}
        self._edited: dict[str, Proposal] = {}

    @property
    def shortfall(self) -> str:
        return self._curator.shortfall if self._curator else ""

    def pick(self, keys: Sequence[str]) -> None:
        """Put up a note, by its block's id, or a group of entries, by their keys."""
        self._picked = keys
        self._curator = None

    def update(self, curator: Curator) -> None:
        """Arrivals go to the end, so that nothing moves under the person's eyes."""
        if curator is self._curator:
            return
        queue = carried_over(self.listed.values(), self._curator, curator, self.queue)
        self._curator = curator
        self._ways.clear()
        self._edited.clear()
        picked = self._own_pick(curator)
        self.picked_key = key_of(picked[0]) if picked else ""
        current = {key_of(p): p for p in (*picked, *queue, *picked)}
        self.listed = {key: current[key] for key in self.listed if key in current} | current

    def decided(self, proposal: Proposal) -> None:
        if key_of(proposal) == self.picked_key:
            self._picked = ()
        self._verdicts.pop(key_of(proposal), None)
        self._drafts.pop(key_of(proposal), None)
        self._curator = None

    def shown(self, key: str) -> Proposal:
        """The proposal as the person has it now."""
        listed = self.listed[key]
        if key in self._drafts and self._curator:
            if key not in self._edited:
                entries = filter(None, map(listed.state.snapshot.entry_of, listed.idea.blocks))
                self._edited[key] = self._curator.merge(list(entries), self._drafts[key])
            return self._edited[key]
        if key in self._verdicts and (ways := self.ways(key, self._verdicts[key][0])):
            return ways[self._verdicts[key][1] % len(ways)]
        return listed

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

    def redraft(self, key: str, entry: NewEntry) -> None:
        self._drafts[key] = entry
        self._edited.pop(key, None)

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        snapshot = curator.state.snapshot
        if self.queue is Queue.P6:
            return [
                curator.classify(snapshot.notes[k]) for k in self._picked if k in snapshot.notes
            ]
        entries = {entry.key: entry for entry in snapshot[Level.CODEX].entries if entry.curated}
        group = [entries[key] for key in self._picked if key in entries]
        return [curator.merge(group)] if len(group) > 1 else []
