"""The memory's health: the findings by axiom, and beside them the selected one's remedy."""

from functools import partial
from typing import NamedTuple

from ...curate.curator import Curator
from ...curate.health.checkup import Checkup
from ...curate.health.finding import Finding
from ...curate.proposal import Proposal
from ...model.errors import SevenfoldError
from ..flows.edit import edit_in_editor
from ..keyboard.actions import Scope, bindings, key_of, legend
from ..presenters import health
from ..presenters.health import Listing
from ..presenters.review.proposals import Page
from ..presenters.review.queue import waiting_rows
from ..presenters.review.receipts import sheet_rows
from ..presenters.rows import Row, Tone
from .deciding import DecidingScreen
from .overlays.dialogs import Sheet
from .overlays.words import WordsPrompt

_CHECKING = "Checking the memory"


class Choice(NamedTuple):
    checkup: Checkup
    finding: Finding
    words: str


class HealthScreen(DecidingScreen):
    BINDINGS = bindings(Scope.HEALTH)
    LIST_TITLE = "Checks"

    def __init__(self) -> None:
        super().__init__()
        self.shown: tuple[Choice, Proposal] | None = None
        self._curator: Curator | None = None
        """The one that was last examined, or is being."""
        self._listings: tuple[Listing, Listing] | None = None
        """The open findings, and the dismissed."""
        self._pages: dict[Choice, tuple[Choice, Proposal, Page]] = {}
        self._words: dict[str, str] = {}
        """By a finding's subject, what the person has typed for it."""
        self._lists_dismissed = self._is_asked = False

    def on_mount(self) -> None:
        app = self.sevenfold
        if app.is_work_cancelled:
            app.toggle_work()
        self._show_wait([], lambda: waiting_rows(_CHECKING, app.view.trouble, app.progress))
        self._draw_frame()
        self.redraw()

    def redraw(self) -> None:
        """A checkup is let finish, however fast the agent writes, before the next one starts."""
        app = self.sevenfold
        if app.queues is None or not app.are_queues_current or self._is_at("checkup"):
            return
        if (curator := app.queues.curator) is self._curator:
            self._draw_selection()
            return
        self._curator = curator
        work = partial(_examined, curator)
        status = self._work("checkup", curator, _CHECKING, work, self._take)
        if self._listings is None:
            self._show_wait([], status)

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
            self.sevenfold.say(
                f"This remedy needs no words. {key_of('edit')} edits the text itself."
            )
            return

        def typed(words: str | None) -> None:
            if words is not None:
                self._words[choice.finding.subject] = words
                self._follow()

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
        if self.shown and (proposal := self.shown[1]).change.edits:
            lost = {statement.text for statement in proposal.receipt.numbered.values()}
            self.app.push_screen(Sheet("Receipt", sheet_rows(proposal.receipt, lost)))

    def action_dismissed(self) -> None:
        self._lists_dismissed = not self._lists_dismissed
        self._draw_list(afresh=True)
        self._follow()

    @property
    def _listing(self) -> Listing | None:
        return self._listings[self._lists_dismissed] if self._listings else None

    @property
    def _choice(self) -> Choice | None:
        listing, key = self._listing, self.list.selected or ""
        if listing is None or key not in listing.findings:
            return None
        return Choice(listing.checkup, listing.findings[key], self._words.get(key, ""))

    def _may_write(self) -> bool:
        try:
            self.sevenfold.workspace.check_writable()
        except SevenfoldError as error:
            self.sevenfold.say(error.in_full, is_error=True)
            return False
        return True

    def _decidable(self) -> tuple[Choice, Proposal] | None:
        """What is on the screen, unless the key was pressed before it was drawn."""
        if not self._means_it() or self.shown is None:
            return None
        return self.shown if self._is_selected(self.shown[0]) else None

    def _is_selected(self, choice: Choice) -> bool:
        subject = choice.finding.subject
        return self.list.selected == subject and self._words.get(subject, "") == choice.words

    def _start_deciding(self) -> None:
        super()._start_deciding()
        self._is_asked = True

    def _follow(self) -> None:
        self._is_asked = True
        self._draw_selection()

    def _take(self, listings: tuple[Listing, Listing]) -> None:
        self._listings, self._pages = listings, {}
        self._draw_list()
        self._draw_selection()
        self.redraw()

    def _draw_list(self, *, afresh: bool = False) -> None:
        self.list.entitle("Dismissed" if self._lists_dismissed else self.LIST_TITLE)
        if self._listing:
            self.list.show(list(health.list_rows(self._listing)), afresh=afresh)

    @property
    def _is_current(self) -> bool:
        """Whether the findings reflect every decision made so far."""
        app = self.sevenfold
        is_latest = app.queues is not None and app.queues.curator is self._curator
        return is_latest and app.are_queues_current and not self._is_at("checkup")

    def _draw_selection(self) -> None:
        listing, choice = self._listing, self._choice
        if listing is None or (self._is_deciding and not self._is_current):
            return
        if choice is None:
            self._stop("page")
            self.shown, self._is_deciding = None, False
            self._put_up(None, unasked=False)
            self._show(Page(health.empty_rows(listing)))
        elif choice in self._pages:
            self._put(self._pages[choice])
        else:
            work = partial(_worked_out, choice)
            status = self._work("page", choice, "Working out its remedy", work, self._put)
            if not (self.shown and self._is_selected(self.shown[0])):
                self.ready_at = None
                title = Row(choice.finding.title, Tone.STRONG, is_verbatim=True)
                if self._is_large:
                    self._show_wait([title], status)
        self._draw_frame()

    def _put(self, found: tuple[Choice, Proposal, Page]) -> None:
        choice, proposal, page = self._pages[found[0]] = found
        if choice != self._choice or (self._is_deciding and not self._is_current):
            return
        self._put_up(proposal.id, unasked=not self._is_asked)
        self.shown, self._is_asked, self._is_deciding = (choice, proposal), False, False
        self._show(page)
        self._draw_frame()

    def _draw_frame(self) -> None:
        app, listing, shown = self.sevenfold, self._listing, self.shown
        self._banner.show(health.health_banner(app.state, listing, app.size.width))
        has_diff = shown and shown[1].change.edits and not shown[1].blocked
        keys = legend(approve="writes exactly this", undo="undoes it", reject="hides it")
        self._show_legend(keys if has_diff and not self._lists_dismissed else "")
        self._keys.show(
            health.health_hints(
                shown[0].finding if shown else None,
                bool(shown and shown[1].change.edits),
                self._lists_dismissed,
                bool(listing and listing.checkup.dismissed),
                app.workspace.read_only,
            )
        )


def _examined(curator: Curator) -> tuple[Listing, Listing]:
    checkup = Checkup(curator.state, curator.decisions)
    return Listing.of(checkup, False), Listing.of(checkup, True)


def _worked_out(choice: Choice) -> tuple[Choice, Proposal, Page]:
    checkup, finding, words = choice
    proposal = checkup.proposal(finding, words)
    _ = proposal.id
    return choice, proposal, health.finding_page(checkup, finding, proposal, words)
