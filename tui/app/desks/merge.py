"""The merge queue, with the groups and drafts that the person has changed."""

from collections.abc import Sequence
from dataclasses import replace

from ...curate.curator import Curator
from ...curate.merging import merge
from ...curate.merging.drafted import DraftedMerge
from ...curate.proposal import Idea, Proposal, Queue
from ...model.layers import Level
from ...model.snapshot import Entry, NewEntry
from .base import Desk


class MergeDesk(Desk):
    queue = Queue.MERGE

    def __init__(self) -> None:
        super().__init__()
        self._drafts: dict[str, NewEntry] = {}
        self._groups: dict[str, list[str]] = {}
        """The keys of the entries in each group that the person has changed."""
        self._changed: dict[str, Proposal] = {}

    def pick(self, keys: Sequence[str]) -> None:
        """A single key is a draft's id, and the group that the person picked stays beside it."""
        super().pick([*keys, *self._picked] if len(keys) == 1 else keys)

    def decided(self, key: str) -> None:
        super().decided(key)
        self._drafts.pop(key, None)
        self._groups.pop(key, None)

    def redraft(self, key: str, entry: NewEntry) -> None:
        self._drafts[key] = entry
        self._changed.pop(key, None)

    def is_redrafted(self, key: str) -> bool:
        return key in self._drafts or (self._is_written(key) and key not in self._groups)

    def regroup(self, key: str, members: Sequence[Entry]) -> None:
        """An edited draft is of other entries, so it goes."""
        self._groups[key] = [entry.key for entry in members]
        self._drafts.pop(key, None)
        self._changed.pop(key, None)

    def neighbours(self, members: Sequence[Entry]) -> merge.Ranked:
        curator = self._curator
        return merge.neighbours(curator.state, curator.decisions, members) if curator else []

    def _steered(self, key: str) -> Proposal:
        listed, curator = self.listed[key], self._curator
        if curator is None or (key not in self._drafts and key not in self._groups):
            return listed
        if key not in self._changed:
            curator = curator.of(listed)
            group = _entries(curator, self._groups.get(key, listed.sources))
            is_whole = len(group) > 1
            changed = curator.merge(group, self._drafts.get(key)) if is_whole else listed
            is_models = is_whole and key not in self._groups and self._is_written(key)
            self._changed[key] = _as_models(changed, listed.idea) if is_models else changed
        return self._changed[key]

    def _is_written(self, key: str) -> bool:
        idea = self.listed[key].idea if key in self.listed else None
        return isinstance(idea, DraftedMerge) and idea.drafted.entry is not None

    def _carries_over_to(self, curator: Curator) -> bool:
        """Not a draft that a newer one has replaced."""
        before = self._curator
        return before is not None and before.decisions.drafts == curator.decisions.drafts

    def _outdate(self) -> None:
        self._changed.clear()

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        group = _entries(curator, self._picked)
        queue = curator.queue(self.queue) if self._picked else []
        drafts = [proposal for proposal in queue if proposal.id in self._picked[:1]]
        return [*drafts, *([curator.merge(group)] if len(group) > 1 else [])]


def _as_models(edited: Proposal, draft: Idea) -> Proposal:
    """An edit leaves a model's draft the model's, and rejecting it still spares the offline one."""
    cautions = draft.cautions[0], *edited.idea.cautions
    return replace(edited, idea=replace(edited.idea, subjects=draft.subjects, cautions=cautions))


def _entries(curator: Curator, keys: Sequence[str]) -> list[Entry]:
    codex = curator.state.snapshot[Level.CODEX]
    entries = {entry.key: entry for entry in codex.entries if entry.curated}
    return [entries[key] for key in keys if key in entries]
