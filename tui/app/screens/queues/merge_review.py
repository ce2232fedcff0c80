"""The merge queue: groups of entries, each with its draft."""

import asyncio
from dataclasses import replace
from functools import partial

from ....curate.merging.drafted import DraftedMerge
from ....curate.merging.merge import Merge, Ranked
from ....curate.merging.unlisted import Listing
from ....curate.proposal import Proposal
from ....model.snapshot import Entry, NewEntry
from ...desks.merge import MergeDesk
from ...flows.draft import FIND_GROUPS, Asking, draft, seen
from ...keyboard.actions import Action, Scope, action, bindings
from ...presenters.rows import Row, Tone
from ..overlays.entry_form import EntryForm
from ..overlays.waiting import patiently
from .members import MembersSheet
from .review import ReviewScreen


class MergeScreen(ReviewScreen[MergeDesk]):
    SCOPE = Scope.MERGE
    BINDINGS = bindings(SCOPE)

    def action_edit_draft(self) -> None:
        key = self.list.selected
        if key is None or self.shown is None or self.shown.idea.entry is None:
            self.sevenfold.say("Only a merge has a draft to edit.")
            return

        def edited(entry: NewEntry | None) -> None:
            if entry is not None:
                self.desk.redraft(key, entry)
                self._draw()

        self.app.push_screen(EntryForm(self.shown.idea.entry), edited)

    async def action_draft(self) -> None:
        choices: dict[str, Asking] = {}
        if self.shown and isinstance(idea := self.shown.idea, Merge):
            choices["Write this merged entry"] = lambda drafter: drafter.merge(idea.members)
        await draft(self.sevenfold, {**choices, **FIND_GROUPS}, "")

    async def action_members(self) -> None:
        key, desk = self.list.selected, self.desk
        if key is None or self.shown is None or not isinstance(self.shown.idea, Merge):
            self.sevenfold.say("Only a merge has members.")
            return

        def shown() -> Proposal | None:
            return desk.shown(key) if key in desk.listed else None

        def worked_out() -> None:
            _ = (changed := shown()) and changed.receipt

        async def regroup(members: list[Entry]) -> None:
            desk.regroup(key, members)
            await asyncio.to_thread(worked_out)
            self._draw()

        def opened(neighbours: Ranked) -> None:
            warning = "Changing the group discards the edited draft." * desk.is_redrafted(key)
            self.app.push_screen(MembersSheet(shown, neighbours, regroup, warning))

        near = partial(desk.neighbours, self.shown.idea.members)
        await patiently(self.sevenfold, "Finding the nearest entries", near, opened)

    def _queue_rows(self) -> list[Row]:
        return [self._marked(row) for row in super()._queue_rows()]

    def _marked(self, row: Row) -> Row:
        idea = self.desk.shown(row.key).idea if row.key else None
        if isinstance(idea, Listing):
            return replace(row, tail=((" index", Tone.ACCENT),))
        if isinstance(idea, DraftedMerge):
            row = replace(row, tail=((" model", Tone.WARNING), *row.tail))
        if isinstance(idea, Merge) and idea.conflicts:
            return replace(row, tail=((" ⚠", Tone.WARNING), *row.tail))
        return row

    def _selected(self, key: str | None) -> None:
        super()._selected(key)
        seen(self.sevenfold, self.shown)

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        own = ("members", "edit_draft") if isinstance(shown.idea, Merge) else ()
        return [action(Scope.MERGE, name) for name in own]
