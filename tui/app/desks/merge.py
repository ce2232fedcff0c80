"""The merge queue, with the groups and drafts that the person has changed."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...curate.curator import Curator
from ...curate.merging import merge
from ...curate.merging.drafted import DraftedMerge
from ...curate.proposal import Idea, Proposal, Queue
from ...model.layers import Level
from ...model.snapshot import Entry, NewEntry
from .base import Desk, key_of


class _Choice(NamedTuple):
    key: str
    members: tuple[str, ...]
    """Empty while the group is as it was proposed."""
    draft: NewEntry | None


class MergeDesk(Desk):
    queue = Queue.MERGE

    def __init__(self) -> None:
        super().__init__()
        self._drafts: dict[str, NewEntry] = {}
        self._groups: dict[str, list[str]] = {}
        """The keys of the entries in each group that the person has changed."""
        self._changed: dict[Hashable, list[Proposal]] = {}

    def pick(self, keys: Sequence[str]) -> None:
        """A single key is a draft's id, and the group that the person picked stays beside it."""
        super().pick([*keys, *self._picked] if len(keys) == 1 else keys)

    def decided(self, key: str) -> None:
        super().decided(key)
        self._drafts.pop(key, None)
        self._groups.pop(key, None)

    def redraft(self, key: str, entry: NewEntry) -> None:
        self._drafts[key] = entry

    def is_redrafted(self, key: str) -> bool:
        is_written = key in self.listed and _is_written(self.listed[key].idea)
        return key in self._drafts or (is_written and key not in self._groups)

    def regroup(self, key: str, members: Sequence[Entry]) -> None:
        """An edited draft is of other entries, so it goes."""
        self._groups[key] = [entry.key for entry in members]
        self._drafts.pop(key, None)

    def neighbours(self, members: Sequence[Entry]) -> merge.Ranked:
        curator = self._curator
        return merge.neighbours(curator.state, curator.decisions, members) if curator else []

    def _steered(self, key: str) -> Proposal:
        listed, curator = self.listed[key], self._curator
        if curator is None or (key not in self._drafts and key not in self._groups):
            return listed
        if (choice := self._choice(key)) not in self._changed:
            self._changed[choice] = [_changed(curator, listed, choice)]
        return self._changed[choice][0]

    def _choice(self, key: str) -> _Choice:
        return _Choice(key, tuple(self._groups.get(key, ())), self._drafts.get(key))

    def _choices(self) -> list[_Choice]:
        return [self._choice(key) for key in {*self._drafts, *self._groups}]

    def _steer_again(
        self, curator: Curator, queue: list[Proposal]
    ) -> dict[Hashable, list[Proposal]]:
        groups = {key_of(proposal): proposal for proposal in queue}
        chosen = (choice for choice in self._choices() if choice.key in groups)
        return {choice: [_changed(curator, groups[choice.key], choice)] for choice in chosen}

    def _carries_over_to(self, curator: Curator) -> bool:
        """Not a draft that a newer one has replaced."""
        before = self._curator
        return before is not None and before.decisions.drafts == curator.decisions.drafts

    def _renew(self, steered: Mapping[Hashable, list[Proposal]]) -> None:
        self._changed = dict(steered)

    def _own_pick(self, curator: Curator) -> list[Proposal]:
        group = _entries(curator, self._picked)
        queue = curator.queue(self.queue) if self._picked else []
        drafts = [proposal for proposal in queue if proposal.id in self._picked[:1]]
        return [*drafts, *([curator.merge(group)] if len(group) > 1 else [])]


def _changed(curator: Curator, listed: Proposal, choice: _Choice) -> Proposal:
    curator = curator.of(listed)
    if len(group := _entries(curator, choice.members or listed.sources)) < 2:
        return listed
    changed = curator.merge(group, choice.draft)
    is_models = not choice.members and _is_written(listed.idea)
    return _as_models(changed, listed.idea) if is_models else changed


def _is_written(idea: Idea) -> bool:
    """By a model."""
    return isinstance(idea, DraftedMerge) and idea.drafted.entry is not None


def _as_models(edited: Proposal, draft: Idea) -> Proposal:
    """An edit leaves a model's draft the model's, and rejecting it still spares the offline one."""
    cautions = draft.cautions[0], *edited.idea.cautions
    return replace(edited, idea=replace(edited.idea, subjects=draft.subjects, cautions=cautions))


def _entries(curator: Curator, keys: Sequence[str]) -> list[Entry]:
    codex = curator.state.snapshot[Level.CODEX]
    entries = {entry.key: entry for entry in codex.entries if entry.curated}
    return [entries[key] for key in keys if key in entries]
