"""The merge queue, with the groups and drafts that the person has changed."""

from ...curate.curator import Curator
from ...curate.proposal import Proposal, Queue
from ...model.layers import Level
from ...model.snapshot import NewEntry
from .base import Desk


class MergeDesk(Desk):
    queue = Queue.MERGE

    def __init__(self) -> None:
        super().__init__()
        self._drafts: dict[str, NewEntry] = {}
        self._edited: dict[str, Proposal] = {}

    def decided(self, key: str) -> None:
        super().decided(key)
        self._drafts.pop(key, None)

    def redraft(self, key: str, entry: NewEntry) -> None:
        self._drafts[key] = entry
        self._edited.pop(key, None)

    def _steered(self, key: str) -> Proposal:
        listed = self.listed[key]
        if key not in self._drafts or self._curator is None:
            return listed
        if key not in self._edited:
            entries = filter(None, map(listed.state.snapshot.entry_of, listed.idea.blocks))
            self._edited[key] = self._curator.merge(list(entries), self._drafts[key])
        return self._edited[key]

    def _outdate(self) -> None:
        self._edited.clear()

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        codex = curator.state.snapshot[Level.CODEX]
        entries = {entry.key: entry for entry in codex.entries if entry.curated}
        group = [entries[key] for key in self._picked if key in entries]
        return [curator.merge(group)] if len(group) > 1 else []
