"""A review queue: the list on the left, the selected proposal on the right, one key to decide."""

from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from ...curate.proposal import Proposal, Queue, Verdict
from ...model.errors import SevenfoldError
from ...model.snapshot import NewEntry
from ...model.visible import counted
from ..actions import Scope, bindings
from ..desk import Desk
from ..presenters import proposals
from ..presenters.hints import review_hints, verdict_hints, without_writing
from ..presenters.rows import Row, Tone, divider
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen
from .dialogs import Confirmation
from .entry_form import EntryForm

#: How long a diff that changed by itself must be on the screen before a key can approve it.
STALE_PAUSE_SECONDS = 1.0


class ReviewScreen(LiveScreen):
    BINDINGS = bindings(Scope.REVIEW, Scope.P6)
    AUTO_FOCUS = "#queue"

    def __init__(self, desk: Desk, picked: bool = False) -> None:
        super().__init__()
        self.desk = desk
        self._goes_to_pick = picked
        self.list, self.preview = RowList(id="queue"), RowList(id="preview")
        self.preview.can_focus = False
        self.shown: Proposal | None = None
        self.ready_at: float | None = None
        """From when a key press can mean `shown`. None until it has been drawn."""
        self._banner = Lines(id="banner")
        self._verdicts, self._keys = KeyBar(id="verdicts"), KeyBar()
        self._is_stale = False
        self._is_deciding = False

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Horizontal(self.list, self.preview, id="middle")
        yield self._verdicts
        yield self._keys

    def on_mount(self) -> None:
        self.list.border_title = "Queue"
        if self.desk.queue is Queue.P6:
            self.preview.border_subtitle = "1–6 shows · again approves · ★ suggested"
        self._draw()

    def redraw(self) -> None:
        self._draw(unasked=not self._is_deciding)

    def on_row_list_moved(self) -> None:
        self._draw()

    async def action_approve(self) -> None:
        if proposal := self._decidable():
            await self._approve([proposal])

    async def action_reject(self) -> None:
        if proposal := self._decidable():
            self._start_deciding()
            await self.sevenfold.reject(proposal)
            self.desk.decided(proposal)

    def action_approve_all(self) -> None:
        if not self._decidable():
            return
        candidates = map(self.desk.shown, self.desk.listed)
        chosen = [p for p in candidates if not p.blocked and p.receipt.lossless]
        if not chosen:
            self.sevenfold.say("None of these is lossless. Decide them one at a time.")
            return
        title = f"Approve {counted(len(chosen), 'lossless proposal')} as one operation?"
        self._confirm(title, proposals.bulk_rows(chosen), chosen)

    def action_junk(self) -> None:
        if (key := self.list.selected) and self.desk.queue is Queue.P6:
            self.desk.toggle_junk(key)
            self.list.action_step(1)
            self._draw()

    def action_batch(self) -> None:
        desk = self.desk
        if not (self._decidable() and (key := self.list.selected) and desk.queue is Queue.P6):
            return
        keys = desk.batch_with(key) or [key]
        shown = {each: desk.shown(each) for each in keys}
        # Nothing is dropped on a suggestion alone.
        wanted = (p for each, p in shown.items() if desk.is_chosen(each) or p.receipt.lossless)
        if chosen := [proposal for proposal in wanted if not proposal.blocked]:
            title = f"Decide {counted(len(chosen), 'note')} as one operation?"
            self._confirm(title, proposals.batch_rows(chosen, len(keys) - len(chosen)), chosen)
        else:
            self.sevenfold.say("Mark the junk with x, or choose verdicts, first.")

    async def action_undo(self) -> None:
        if not self.sevenfold.last_key.is_held:
            self._start_deciding()
            await self.sevenfold.undo()

    async def action_verdict(self, name: str, way: int | None = None) -> None:
        verdict, key = Verdict(name), self.list.selected
        if (
            self.desk.queue is not Queue.P6
            or key is None
            or self.shown is None
            or self._is_deciding
        ):
            return
        if self.shown.idea.verdict is verdict and self.desk.way_number(key) == (way or 0):
            await self.action_approve()
        elif self.desk.ways(key, verdict):
            self.desk.choose(key, verdict, way or 0)
            self._draw()
        else:
            self.sevenfold.say(f"No other note resembles this one, so it is no {verdict.label}.")

    async def action_vault(self) -> None:
        await self.action_verdict(Verdict.FORGET, way=1)

    def action_other_way(self) -> None:
        if (key := self.list.selected) and self.shown and self.shown.idea.verdict:
            self.desk.choose(key, self.shown.idea.verdict, self.desk.way_number(key) + 1)
            self._draw()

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

    def action_read(self, direction: int) -> None:
        self.preview.action_page(direction)

    def action_show_queue(self, name: str) -> None:
        if name != self.desk.queue:
            self.app.switch_screen(ReviewScreen(self.sevenfold.desk(Queue(name))))

    def action_help(self) -> None:
        self.open_help(*[Scope.P6] * (self.desk.queue is Queue.P6), Scope.REVIEW)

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
        return self.shown if proposals.key_of(self.shown) == self.list.selected else None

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
        app = self.sevenfold
        if not isinstance(await app.attempt(lambda: app.workspace.approve(chosen)), SevenfoldError):
            for proposal in chosen:
                self.desk.decided(proposal)

    def _draw(self, *, unasked: bool = False) -> None:
        app, desk = self.sevenfold, self.desk
        if app.queues is None or not app.is_settled:
            if self.shown is None:
                self.preview.show([Row(app.view.trouble or "Working out the queue…", Tone.QUIET)])
                self._banner.show(proposals.queue_banner(app.state, desk.queue, ""))
                self._keys.show(review_hints(desk.queue, False, 0))
            return
        self._is_deciding = False
        desk.update(app.queues.curator)
        self.list.show(self._queue_rows())
        if self._goes_to_pick:
            self.list.select(desk.picked_key)
            self._goes_to_pick = False
        key, old = self.list.selected, self.shown
        self.shown = desk.shown(key) if key else None
        is_new = (old and old.id) != (self.shown and self.shown.id)
        if is_new or self.ready_at is None:
            self._is_stale = unasked and is_new and old is not None
            self.ready_at = None
            self.call_after_refresh(self._drawn, self.shown)
        self._draw_selection(key, afresh=is_new)

    def _queue_rows(self) -> list[Row]:
        desk, rows = self.desk, []
        runs = [(batch, list(keys)) for batch, keys in groupby(desk.listed, desk.batch_of)]
        for batch, keys in runs:
            if batch or len(runs) > 1:
                rows.append(divider(batch.told(len(keys)) if batch else "others"))
            rows += (proposals.queue_row(desk.shown(key), desk.is_chosen(key)) for key in keys)
        return rows

    def _draw_selection(self, key: str | None, afresh: bool) -> None:
        desk, shown, state = self.desk, self.shown, self.sevenfold.state
        self.set_class(desk.queue is Queue.P6 and shown is not None, "-verdicts")
        position, ways = "", 0
        if key is None or shown is None:
            self.preview.show(
                proposals.empty_queue(state, desk.queue, desk.shortfall), afresh=afresh
            )
        else:
            position = f" · {list(desk.listed).index(key) + 1} of {len(desk.listed)}"
            verdict, suggested = shown.idea.verdict, desk.listed[key].idea.verdict
            ways = len(desk.ways(key, verdict))
            way = f" (way {desk.way_number(key) + 1} of {ways})" if ways > 1 else ""
            self.preview.show(
                proposals.preview(shown, suggested, way, self._is_stale), afresh=afresh
            )
            if verdict:
                possible = [each for each in Verdict if desk.ways(key, each)]
                self._verdicts.show(verdict_hints(verdict, suggested, possible))
        self._banner.show(proposals.queue_banner(state, desk.queue, position))
        hints = review_hints(
            desk.queue, shown is not None, ways, bool(key and desk.batch_with(key))
        )
        self._keys.show(without_writing(hints) if self.sevenfold.workspace.read_only else hints)

    def _drawn(self, proposal: Proposal | None) -> None:
        if proposal and self.shown and proposal.id == self.shown.id and self.ready_at is None:
            now = Message().time  # On the clock that stamps key presses.
            self.ready_at = now + STALE_PAUSE_SECONDS * self._is_stale
