"""A review queue: the list on the left, the selected proposal on the right, one key to decide."""

import asyncio
from collections.abc import Collection
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from ...curate.accounting.put_back import with_put_back
from ...curate.proposal import Proposal, Queue, work_out
from ...curate.rewriting.rewrites import RewriteIdea
from ...curate.rewriting.submitted import SubmittedIdea
from ...model.errors import SevenfoldError
from ...model.visible import counted
from ..actions import ACTIONS, Action, Scope, bindings
from ..desks.base import Desk
from ..flows.tell import tell
from ..presenters import proposals
from ..presenters.hints import review_hints, rewrite_hints, submitted_hints, without_writing
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen
from .comment import CommentPrompt
from .dialogs import Confirmation
from .receipt import ReceiptSheet

#: How long a diff that changed by itself must be on the screen before a key can approve it.
STALE_PAUSE_SECONDS = 1.0
STALE = Row("The memory changed as you looked. Read this afresh.", Tone.WARNING)
AnyDesk = TypeVar("AnyDesk", bound=Desk)


class ReviewScreen(LiveScreen, Generic[AnyDesk]):
    SCOPE: ClassVar[Scope]
    """The keys of this queue alone."""
    BINDINGS = bindings(Scope.REVIEW)
    AUTO_FOCUS = "#queue"

    def __init__(self, desk: AnyDesk, picked: bool = False) -> None:
        super().__init__()
        self.desk = desk
        self._goes_to_pick = picked
        self.list, self.preview = RowList(id="queue"), RowList(id="preview")
        self.preview.can_focus = False
        self.shown: Proposal | None = None
        self._shown_key: str | None = None
        self.ready_at: float | None = None
        """From when a key press can mean `shown`. None until it has been drawn."""
        self._banner = Lines(id="banner")
        self._verdicts, self._keys = KeyBar(id="verdicts"), KeyBar()
        self._receipt: tuple[str, ReceiptSheet] | None = None
        self._is_stale = False
        self._is_deciding = False

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Horizontal(self.list, self.preview, id="middle")
        yield self._verdicts
        yield self._keys

    def on_mount(self) -> None:
        self.list.border_title = "Queue"
        self._draw()

    def redraw(self) -> None:
        self._draw(unasked=not self._is_deciding)

    def on_row_list_moved(self) -> None:
        self._draw()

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
                self.sevenfold.say(
                    "Left as the agent wrote it. u lists it again, and R reverts it."
                )

    def action_receipt(self) -> None:
        if (key := self._shown_key) and self.shown and key in self.desk.listed:
            offered = self.desk.offered(key).receipt
            sheet = ReceiptSheet(offered, self.shown.receipt, partial(self._put_back, key))
            self._receipt = key, sheet
            self.app.push_screen(sheet)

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
            self.sevenfold.say("Only an agent's own rewrite can be reverted. n rejects this.")
            return
        revert = await asyncio.to_thread(work_out, idea.reverted(), proposal.state)
        rows = await asyncio.to_thread(proposals.outcome_rows, revert)
        self._confirm("Revert the agent's change?", rows, [revert])

    def action_approve_all(self) -> None:
        if not self._decidable():
            return
        candidates = map(self.desk.shown, self.desk.listed)
        chosen = [
            p for p in candidates if not (p.needs_a_look or isinstance(p.idea, SubmittedIdea))
        ]
        if not chosen:
            self.sevenfold.say("None of these is lossless and Sevenfold's own. Decide them singly.")
            return
        title = f"Approve {counted(len(chosen), 'lossless proposal')} as one operation?"
        self._confirm(title, proposals.bulk_rows(chosen), chosen)

    async def action_undo(self) -> None:
        if not self.sevenfold.last_key.is_held:
            self._start_deciding()
            await self.sevenfold.undo()

    async def action_tell(self) -> None:
        await tell(self.sevenfold, self.shown)

    def action_read(self, direction: int) -> None:
        self.preview.action_page(direction)

    def action_show_queue(self, name: str) -> None:
        if name != self.desk.queue:
            self.app.switch_screen(self.sevenfold.review_screen(Queue(name)))

    def action_help(self) -> None:
        self.open_help(self.SCOPE, Scope.REVIEW)

    def action_leave(self) -> None:
        self.dismiss()

    def _decidable(self) -> Proposal | None:
        """The proposal on the screen, unless the key was pressed before it was drawn."""
        key = self.sevenfold.last_key
        if key.is_held or self._is_deciding or self.shown is None or self.ready_at is None:
            return None
        if key.time < self.ready_at:
            if self._is_stale:
                self.sevenfold.say("This changed a moment ago. Look again, then decide.")
            return None
        return self.shown if self._shown_key == self.list.selected else None

    async def _put_back(self, key: str, texts: Collection[str]) -> None:
        if key not in self.desk.listed:
            return
        offered, chosen = self.desk.offered(key), self.desk.toggled(key, texts)
        amended = await asyncio.to_thread(with_put_back, offered, chosen)
        receipt = await asyncio.to_thread(getattr, amended, "receipt")
        lost = {statement.text for statement in receipt.numbered.values()}
        if amended.blocked and not offered.blocked:
            self.sevenfold.say(amended.blocked, is_error=True)
        elif (chosen & lost).issuperset(texts):
            self.sevenfold.say("It would not be loaded whole there. Trim first, or edit the file.")
        else:
            self.desk.put_back(key, chosen, offered, amended)
            self._draw()

    def _confirm(self, title: str, rows: list[Row], chosen: list[Proposal]) -> None:
        async def confirmed(answer: str | None) -> None:
            if answer:
                await self._approve(chosen)

        self.app.push_screen(Confirmation(title, rows), confirmed)

    def _start_deciding(self) -> None:
        self._is_deciding = True
        self.ready_at = None

    async def _approve(self, chosen: list[Proposal]) -> None:
        self._start_deciding()
        app, keys = self.sevenfold, self.desk.keys_of(chosen)
        if not isinstance(await app.attempt(lambda: app.workspace.approve(chosen)), SevenfoldError):
            for key in keys:
                self.desk.decided(key)

    def _draw(self, *, unasked: bool = False) -> None:
        app, desk = self.sevenfold, self.desk
        if app.queues is None or not app.is_settled:
            if self.shown is None:
                self.preview.show([Row(app.view.trouble or "Working out the queue…", Tone.QUIET)])
                self._banner.show(proposals.queue_banner(app.state, desk.queue, ""))
                self._keys.show(review_hints(desk.queue, None))
            return
        self._is_deciding = False
        desk.update(app.queues.curator)
        self.list.show(self._queue_rows())
        if self._goes_to_pick:
            self.list.select(desk.picked_key)
            self._goes_to_pick = False
        key, old = self.list.selected, self.shown
        self.shown, self._shown_key = desk.shown(key) if key else None, key
        is_new = (old and old.id) != (self.shown and self.shown.id)
        if is_new or self.ready_at is None:
            self._is_stale = unasked and is_new and old is not None
            self.ready_at = None
            self.call_after_refresh(self._drawn, self.shown)
        self._draw_selection(key, afresh=is_new)
        self._draw_receipt(key)

    def _draw_receipt(self, key: str | None) -> None:
        if self._receipt is None or not self._receipt[1].is_current:
            return
        own, sheet = self._receipt
        if own == key and self.shown:
            sheet.show(self.desk.offered(own).receipt, self.shown.receipt)
        else:
            self._receipt = None
            sheet.dismiss()

    def _queue_rows(self) -> list[Row]:
        return [proposals.queue_row(key, self.desk.shown(key)) for key in self.desk.listed]

    def _preview_rows(self, key: str, shown: Proposal) -> list[Row]:
        return [*proposals.heading_rows(shown), *proposals.outcome_rows(shown)]

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        """The keys of this queue alone that the footer offers for a proposal."""
        return []

    def _draw_selection(self, key: str | None, afresh: bool) -> None:
        desk, shown, state = self.desk, self.shown, self.sevenfold.state
        position, hints = "", review_hints(desk.queue, None, tells=state.awaits_telling)
        if key is None or shown is None:
            rows = proposals.empty_queue(state, desk.queue, desk.shortfall)
        elif isinstance(shown.idea, RewriteIdea):
            rows = proposals.rewrite_rows(shown, shown.idea)
            hints = rewrite_hints(puts_back=bool(shown.change.edits))
        elif isinstance(shown.idea, SubmittedIdea):
            rows = proposals.submitted_rows(shown, shown.idea)
            hints = submitted_hints(not shown.blocked, is_draft=bool(shown.idea.submission.by))
        else:
            rows = self._preview_rows(key, shown)
            own = self._own_actions(key, shown)
            is_held = bool(desk.queue is Queue.MERGE and shown.blocked and state.snapshot.alive)
            hints = review_hints(desk.queue, own, not shown.receipt.lossless, tells=is_held)
        if key and shown:
            position = f" · {list(desk.listed).index(key) + 1} of {len(desk.listed)}"
            rows = [*[STALE] * self._is_stale, *rows]
        self.preview.show(rows, afresh=afresh)
        self._banner.show(proposals.queue_banner(state, desk.queue, position))
        self._keys.show(without_writing(hints) if self.sevenfold.workspace.read_only else hints)

    def _drawn(self, proposal: Proposal | None) -> None:
        if proposal and self.shown and proposal.id == self.shown.id and self.ready_at is None:
            now = Message().time  # On the clock that stamps key presses.
            self.ready_at = now + STALE_PAUSE_SECONDS * self._is_stale
