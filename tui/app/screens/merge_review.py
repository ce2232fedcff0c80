"""The merge queue: groups of entries, each with its draft."""

from ...curate.proposal import Proposal
from ...model.snapshot import NewEntry
from ..actions import Action, Scope, action, bindings
from ..desks.merge import MergeDesk
from .entry_form import EntryForm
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

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        return [action(Scope.MERGE, "edit_draft")] * (shown.idea.entry is not None)
