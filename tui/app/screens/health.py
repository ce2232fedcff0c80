"""The memory's health: the findings by axiom, and beside them the selected one's remedy."""

import asyncio
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from ...curate.curator import Curator
from ...curate.health.checkup import Checkup
from ...curate.health.finding import Finding
from ...curate.proposal import Proposal
from ...model.errors import SevenfoldError
from ..actions import Scope, bindings
from ..flows.edit import edit_in_editor
from ..presenters import health
from ..presenters.receipts import sheet_rows
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen
from .dialogs import Sheet
from .review import STALE, STALE_PAUSE_SECONDS
from .words import WordsPrompt


class _Choice(NamedTuple):
    checkup: Checkup
    finding: Finding
    words: str


class HealthScreen(LiveScreen):
    BINDINGS = bindings(Scope.HEALTH)
    AUTO_FOCUS = "#findings"

    def __init__(self) -> None:
        super().__init__()
        self.list, self.preview = RowList(id="findings"), RowList(id="preview")
        self.preview.can_focus = False
        self.ready_at: float | None = None
        """From when a key press can mean what is shown. None until that has been drawn."""
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self._curator: Curator | None = None
        self._checkup: Checkup | None = None
        self._shown: tuple[_Choice, Proposal] | None = None
        self._words: dict[str, str] = {}
        """By a finding's subject, what the person has typed for it."""
        self._lists_dismissed = self._is_working = self._is_asked = self._is_deciding = False

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Horizontal(self.list, self.preview, id="middle")
        yield self._keys

    def on_mount(self) -> None:
        self.preview.show([Row("Checking the memory…", Tone.QUIET)])
        self._draw_frame()
        self.redraw()

    def redraw(self) -> None:
        """One worker at a time, however fast the agent writes."""
        if not self._is_working:
            self._is_working = True
            self.run_worker(self._catch_up())

    def on_row_list_moved(self) -> None:
        self._is_asked = True
        self.redraw()

    async def action_apply(self) -> None:
        if not (shown := self._decidable()) or self._lists_dismissed:
            return
        app, (choice, proposal) = self.sevenfold, shown
        if proposal.change.edits or proposal.blocked:
            self._start_deciding()
            await app.attempt(lambda: app.workspace.approve([proposal]))
        elif choice.finding.question:
            self.action_words()
        else:
            await self.action_edit()

    async def action_set_aside(self) -> None:
        if not (shown := self._decidable()) or not self._may_write():
            return
        app, proposal = self.sevenfold, shown[1]
        self._start_deciding()
        if self._lists_dismissed:
            await app.attempt(lambda: app.workspace.take_back_rejection(proposal))
        else:
            await app.reject(proposal)

    def action_words(self) -> None:
        if not (choice := self._choice) or not self._may_write():
            return
        if (question := choice.finding.question) is None:
            self.sevenfold.say("This remedy needs no words. e edits the text itself.")
            return

        def typed(words: str | None) -> None:
            if words is not None:
                self._words[choice.finding.subject] = words
                self.on_row_list_moved()

        self.app.push_screen(WordsPrompt(question.text, choice.finding.title, choice.words), typed)

    async def action_edit(self) -> None:
        if choice := self._choice:
            finding = choice.finding
            blocks = choice.checkup.state.draft().blocks(finding.path)
            own = (b for b in blocks if b.line <= finding.line <= b.last_line and b.is_note)
            self._is_asked = True
            block = next(own, None) if finding.is_of_one_block else None
            await edit_in_editor(self.sevenfold, finding.path, block)

    def action_receipt(self) -> None:
        if self._shown and (proposal := self._shown[1]).change.edits:
            lost = {statement.text for statement in proposal.receipt.numbered.values()}
            rows = sheet_rows(proposal.receipt, lost, min(self.size.width * 9 // 10, 100) - 6)
            self.app.push_screen(Sheet("Receipt", list(rows)))

    async def action_undo(self) -> None:
        if not self.sevenfold.last_key.is_held:
            self._start_deciding()
            await self.sevenfold.undo()
            self.redraw()

    def action_dismissed(self) -> None:
        self._lists_dismissed = not self._lists_dismissed
        self._draw_frame(afresh=True)
        self.on_row_list_moved()

    def action_read(self, direction: int) -> None:
        self.preview.action_page(direction)

    def action_help(self) -> None:
        self.open_help(Scope.HEALTH)

    @property
    def _choice(self) -> _Choice | None:
        if self._checkup is None:
            return None
        findings = health.listed(self._checkup, self._lists_dismissed)
        key = self.list.selected or ""
        finding = next((each for each in findings if each.subject == key), None)
        return _Choice(self._checkup, finding, self._words.get(key, "")) if finding else None

    def _may_write(self) -> bool:
        try:
            self.sevenfold.workspace.check_writable()
        except SevenfoldError as error:
            self.sevenfold.say(error.in_full, is_error=True)
            return False
        return True

    def _decidable(self) -> tuple[_Choice, Proposal] | None:
        """What is on the screen, unless the key was pressed before it was drawn."""
        key, shown = self.sevenfold.last_key, self._shown
        if key.is_held or self._is_deciding or shown is None or self.ready_at is None:
            return None
        if key.time < self.ready_at:
            if self.preview.rows[0] is STALE:
                self.sevenfold.say("This changed a moment ago. Look again, then decide.")
            return None
        subject = shown[0].finding.subject
        is_selected = self.list.selected == subject
        return shown if is_selected and self._words.get(subject, "") == shown[0].words else None

    def _start_deciding(self) -> None:
        self._is_deciding = self._is_asked = True
        self.ready_at = None

    async def _catch_up(self) -> None:
        try:
            while await self._step():
                pass
        except Exception as error:  # The screen must outlive whatever a file does to a detector.
            self._shown = None
            self.preview.show([Row(f"Sevenfold hit a bug: {error!r:.200}", Tone.BAD)], afresh=True)
        finally:
            self._is_working = False

    async def _step(self) -> bool:
        """Whether there may be more to do."""
        app = self.sevenfold
        if app.queues is None or not app.is_settled:
            if app.view.trouble and self._checkup is None:
                self.preview.show([Row(app.view.trouble, Tone.WARNING)])
            return False
        if (curator := app.queues.curator) is not self._curator:
            self._curator = curator
            self._checkup = await asyncio.to_thread(_examined, curator)
            self._draw_frame()
        choice = self._choice
        if choice and (self._shown is None or self._shown[0] != choice or self.ready_at is None):
            proposal, rows = await asyncio.to_thread(_worked_out, choice)
            if choice == self._choice and app.is_settled:
                self._show(choice, proposal, rows)
        elif choice is None and self._checkup:
            self._shown, self._is_deciding = None, False
            self.preview.show(health.empty_rows(self._checkup, self._lists_dismissed))
        self._draw_frame()
        is_behind = app.queues is not None and app.queues.curator is not self._curator
        return is_behind or self._choice != (self._shown and self._shown[0])

    def _show(self, choice: _Choice, proposal: Proposal, rows: list[Row]) -> None:
        is_new = self._shown is None or self._shown[1].id != proposal.id
        is_stale = is_new and self._shown is not None and not self._is_asked
        self._shown, self._is_asked, self._is_deciding = (choice, proposal), False, False
        self.preview.show([*[STALE] * is_stale, *rows], afresh=is_new)
        if is_new or self.ready_at is None:
            self.ready_at = None
            self.call_after_refresh(self._drawn, proposal.id, STALE_PAUSE_SECONDS * is_stale)

    def _drawn(self, shown: str, pause: float) -> None:
        if self._shown and self._shown[1].id == shown and self.ready_at is None:
            self.ready_at = Message().time + pause  # On the clock that stamps key presses.

    def _draw_frame(self, *, afresh: bool = False) -> None:
        app, checkup, dismissed = self.sevenfold, self._checkup, self._lists_dismissed
        self.list.border_title = "Dismissed" if dismissed else "Axioms"
        self.list.show(
            list(health.list_rows(checkup, dismissed, self.has_class("-wide"))) if checkup else [],
            afresh=afresh,
        )
        self._banner.show(health.health_banner(app.state, checkup, dismissed))
        self._keys.show(
            health.health_hints(
                self._shown[0].finding if self._shown else None,
                bool(self._shown and self._shown[1].change.edits),
                dismissed,
                bool(checkup and checkup.dismissed),
                app.workspace.read_only,
            )
        )


def _examined(curator: Curator) -> Checkup:
    checkup = Checkup(curator.state, curator.decisions)
    _ = checkup.dismissed, checkup.density  # Worked out here, not on the screen's thread.
    return checkup


def _worked_out(choice: _Choice) -> tuple[Proposal, list[Row]]:
    checkup, finding, words = choice
    proposal = checkup.proposal(finding, words)
    _ = proposal.id
    return proposal, health.finding_rows(finding, proposal, words) + health.protocol_rows(checkup)
