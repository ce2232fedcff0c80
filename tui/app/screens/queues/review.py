"""The keys that every review queue has: one of them decides the proposal on the screen."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import ClassVar

from ....curate.accounting.put_back import with_put_back
from ....curate.proposal import Proposal, Queue, work_out
from ....curate.rewriting.rewrites import RewriteIdea
from ....curate.rewriting.submitted import SubmittedIdea
from ....model.errors import SevenfoldError
from ....model.progress import reported
from ....model.visible import counted
from ...flows.tell import tell
from ...keyboard.actions import ACTIONS, Scope, bindings, key_of
from ...presenters.review.proposals import outcome_rows
from ...presenters.review.queue import bulk_rows
from ...presenters.rows import Row
from ..overlays.dialogs import Confirmation
from ..overlays.waiting import patiently
from .comment import CommentPrompt
from .queue_view import AnyDesk, QueueView
from .receipt import ReceiptSheet

#: With more proposals than this, even a small memory's receipts take a while.
MANY = 30


class ReviewScreen(QueueView[AnyDesk]):
    SCOPE: ClassVar[Scope]
    """The keys of this queue alone."""
    BINDINGS = bindings(Scope.REVIEW)
    _receipt: tuple[str, ReceiptSheet] | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A queue's own keys steer its own proposals, and mean nothing for an agent's rewrite."""
        is_rewrite = isinstance(self.shown and self.shown.idea, RewriteIdea | SubmittedIdea)
        return not (is_rewrite and any((a.scope, a.id) == (self.SCOPE, action) for a in ACTIONS))

    async def action_approve(self) -> None:
        if proposal := self._decidable():
            await self._approve([proposal])

    async def action_reject(self) -> None:
        if proposal := self._decidable():
            keys = self.desk.keys_of([proposal])
            self._start_deciding()
            await self.sevenfold.reject(proposal)
            self.desk.decided(keys[0])
            if isinstance(proposal.idea, RewriteIdea) and not self.sevenfold.workspace.read_only:
                ways = f"{key_of('undo')} lists it again, and {key_of('revert')} reverts it"
                self.sevenfold.say(f"Left as the agent wrote it. {ways}.")

    async def action_receipt(self) -> None:
        if not (key := self._shown_key) or not (shown := self.shown) or key not in self.desk.listed:
            return
        offered = self.desk.offered(key)

        def opened(_: object) -> None:
            sheet = ReceiptSheet(offered.receipt, shown.receipt, partial(self._put_back, key))
            self._receipt = key, sheet
            self.app.push_screen(sheet)

        what = "Working out its receipt"
        await patiently(self.sevenfold, what, lambda: (offered.receipt, shown.receipt), opened)

    def action_comment(self) -> None:
        app, idea = self.sevenfold, self.shown and self.shown.idea
        if not isinstance(idea, SubmittedIdea) or idea.submission.by:
            app.say("Only a proposal that the agent made takes a comment.")
            return

        async def written(text: str | None) -> None:
            if text is not None:
                self._start_deciding()
                await app.attempt(lambda: app.workspace.comment(idea, text))

        app.push_screen(CommentPrompt(idea.proposer, idea.submission.comment), written)

    async def action_revert(self) -> None:
        if not (proposal := self._decidable()):
            return
        if not isinstance(idea := proposal.idea, RewriteIdea):
            said = f"Only an agent's own rewrite can be reverted. {key_of('reject')} rejects this."
            self.sevenfold.say(said)
            return

        def work() -> tuple[str, Sequence[Row], list[Proposal]]:
            revert = work_out(idea.reverted(), proposal.state)
            return "Revert the agent's change?", outcome_rows(revert), [revert]

        await patiently(self.sevenfold, "Working it out", work, lambda ask: self._confirm(*ask))

    async def action_approve_all(self) -> None:
        if not self._decidable():
            return
        shown = map(self.desk.shown, self.desk.listed)
        own = [proposal for proposal in shown if not isinstance(proposal.idea, SubmittedIdea)]
        app, what = self.sevenfold, "Working out the receipts"

        def work() -> tuple[list[Proposal], Sequence[Row]]:
            chosen = [proposal for proposal in reported(what, own) if not proposal.needs_a_look]
            return chosen, bulk_rows(chosen)

        def ask(found: tuple[list[Proposal], Sequence[Row]]) -> None:
            chosen, rows = found
            if chosen:
                title = f"Approve {counted(len(chosen), 'lossless proposal')} as one operation?"
                self._confirm(title, rows, chosen)
            else:
                app.say("None of these is lossless and Sevenfold's own. Decide them singly.")

        await patiently(app, what, work, ask, is_long=len(own) > MANY)

    async def action_tell(self) -> None:
        await tell(self.sevenfold, self.shown)

    def action_show_queue(self, name: str) -> None:
        if name != self.desk.queue:
            self.app.switch_screen(self.sevenfold.review_screen(Queue(name)))

    def action_leave(self) -> None:
        self.dismiss()

    def _decidable(self) -> Proposal | None:
        """The proposal on the screen, unless the key was pressed before it was drawn."""
        is_meant = self._means_it() and self._shown_key == self.list.selected
        return self.shown if is_meant else None

    async def _put_back(self, key: str, texts: Collection[str]) -> None:
        if key not in self.desk.listed:
            return
        app, offered, chosen = self.sevenfold, self.desk.offered(key), self.desk.toggled(key, texts)

        def work() -> Proposal:
            amended = with_put_back(offered, chosen)
            _ = amended.id, amended.receipt
            return amended

        def take(amended: Proposal) -> None:
            lost = {statement.text for statement in amended.receipt.numbered.values()}
            if amended.blocked and not offered.blocked:
                app.say(amended.blocked, is_error=True)
            elif (chosen & lost).issuperset(texts):
                app.say("It would not be loaded whole there. Trim first, or edit the file.")
            else:
                self.desk.put_back(key, chosen, offered, amended)
                self._draw()

        await patiently(app, "Putting it back", work, take)

    def _confirm(self, title: str, rows: Sequence[Row], chosen: list[Proposal]) -> None:
        async def confirmed(answer: str | None) -> None:
            if answer:
                await self._approve(chosen)

        self.app.push_screen(Confirmation(title, rows), confirmed)

    async def _approve(self, chosen: list[Proposal]) -> None:
        self._start_deciding()
        app, keys = self.sevenfold, self.desk.keys_of(chosen)
        if not isinstance(await app.attempt(lambda: app.workspace.approve(chosen)), SevenfoldError):
            for key in keys:
                self.desk.decided(key)

    def _selected(self, key: str | None) -> None:
        """An open receipt follows its proposal, and closes if that has gone."""
        if self._receipt is None or self._receipt[1] not in self.app.screen_stack:
            return
        own, sheet = self._receipt
        if own != key or self.shown is None:
            if sheet.is_active:
                self._receipt = None
                sheet.dismiss()
        elif self.shown in self._pages:
            sheet.show(self.desk.offered(own).receipt, self.shown.receipt)
