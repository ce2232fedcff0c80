"""A review queue as it is drawn: the list, and the selected proposal's page."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from ....curate.curator import Curator
from ....curate.proposal import Proposal, Queue
from ....curate.rewriting.rewrites import RewriteIdea
from ....curate.rewriting.submitted import SubmittedIdea
from ....model.visible import excerpt
from ...desks.base import Arrivals, Desk
from ...keyboard.actions import Action, legend
from ...presenters.hints import Hint, review_hints, rewrite_hints, submitted_hints, without_writing
from ...presenters.review import queue
from ...presenters.review.proposals import Page, page_of
from ...presenters.rows import Row, Tone
from ..deciding import DecidingScreen

AnyDesk = TypeVar("AnyDesk", bound=Desk)


class QueueView(DecidingScreen, Generic[AnyDesk]):
    """In a large memory the list answers a key at once, and the page follows from a thread."""

    LIST_TITLE = "Queue"

    def __init__(self, desk: AnyDesk, picked: bool = False) -> None:
        super().__init__()
        self.desk = desk
        self.shown: Proposal | None = None
        self._shown_key: str | None = None
        self._goes_to_pick = picked
        self._is_listed = False
        self._pages: WeakKeyDictionary[Proposal | Curator, Page] = WeakKeyDictionary()
        """A curator's is that of its empty queue."""

    def on_mount(self) -> None:
        self._draw_guide()
        self._draw()

    def redraw(self) -> None:
        self._draw(unasked=not self._is_deciding)

    def _draw(self, *, unasked: bool = False) -> None:
        app, desk = self.sevenfold, self.desk
        if app.queues is None or not app.are_queues_current:
            self._wait_for_queue()
            return
        if desk.is_behind(curator := app.queues.curator) and not (
            self._is_large and _is_slow(desk, curator)
        ):
            self._stop("queue")
            desk.take(desk.arrivals(curator))
        elif desk.is_behind(curator):
            self._work("queue", curator, "", partial(_worked_out, desk, curator), self._take)
            if self._is_deciding or self._goes_to_pick or not self._is_listed:
                self._wait_for_queue()
                return
        self._is_deciding, self._is_listed = False, True
        self.list.show(self._queue_rows() or [Row("Nothing waits.", Tone.QUIET)])
        self.list.subtitle("more rewrites wait" * queue.leaves_out_rewrites(curator, desk.queue))
        if self._goes_to_pick:
            self.list.select(desk.picked_key)
            self._goes_to_pick = False
        self._draw_selection(unasked=unasked)

    def _take(self, arrivals: Arrivals) -> None:
        self.desk.take(arrivals)
        self._is_listed = True
        self.redraw()

    def _wait_for_queue(self) -> None:
        app = self.sevenfold

        def status() -> list[Row]:
            return queue.waiting_rows("Working out the queue", app.view.trouble, app.progress)

        if self.shown is None or self._is_large:
            self._show_wait([], status)
        if self.shown is None:
            self._draw_frame("", review_hints(self.desk.queue, None))

    def _follow(self) -> None:
        if self.sevenfold.are_queues_current and not self._is_deciding:
            self._draw_selection()

    def _draw_selection(self, *, unasked: bool = False) -> None:
        desk, key, queues = self.desk, self.list.selected, self.sevenfold.queues
        shown = self.shown = desk.shown(key) if key else None
        self._shown_key = key
        self._put_up(shown.id if shown else None, unasked=unasked)
        if key and shown:
            page = self._page(shown, partial(self._page_of, key, shown))
            position = f"{list(desk.listed).index(key) + 1} of {len(desk.listed)}"
            self._draw_frame(position, self._hints(key, shown, page))
        elif queues:
            page = self._page(queues.curator, partial(self._empty_page, queues.curator))
            tells = self.sevenfold.state.awaits_telling
            self._draw_frame("", review_hints(desk.queue, None, tells=tells))
        else:
            return
        if page:
            self._show(self._with_news(page))
        self._selected(key)

    def _page(self, subject: Proposal | Curator, make: Callable[[], Page]) -> Page | None:
        """None while it is being made. One with the same diff stays on the screen meanwhile."""

        def made(page: Page) -> None:
            self._pages[subject] = page
            self._follow()

        if subject in self._pages or not self._is_large:
            return self._pages.get(subject) or self._pages.setdefault(subject, make())
        status = self._work("page", subject, "Working out its receipt", make, made)
        if not self._is_paged:
            title = excerpt(subject.idea.title, 400) if isinstance(subject, Proposal) else ""
            self._show_wait([Row(title, Tone.STRONG, is_verbatim=True)], status)
        return None

    def _empty_page(self, curator: Curator) -> Page:
        own = self.desk.queue
        others = {other: len(curator.queue(other)) for other in Queue if other is not own}
        shortfall = curator.shortfall if own is Queue.TRIM else ""
        return Page(queue.empty_queue(curator.state, own, shortfall, others))

    def _hints(self, key: str, shown: Proposal, page: Page | None) -> list[Hint]:
        if isinstance(shown.idea, RewriteIdea):
            return rewrite_hints(puts_back=bool(shown.change.edits))
        if isinstance(shown.idea, SubmittedIdea):
            return submitted_hints(not shown.blocked, is_draft=bool(shown.idea.submission.by))
        own, is_alive = self.desk.queue, self.sevenfold.state.snapshot.alive
        is_held = bool(own is Queue.MERGE and shown.blocked and is_alive)
        is_lossy = page is not None and page.is_lossy
        hints = review_hints(own, self._own_actions(key, shown), is_lossy, tells=is_held)
        after = [hint.action.name for hint in hints].index("leave") + 1
        return [*hints[:after], *map(Hint, self._rarer_actions(shown)), *hints[after:]]

    def _draw_frame(self, position: str, hints: list[Hint]) -> None:
        app = self.sevenfold
        is_read_only = app.workspace.read_only
        self._banner.show(queue.queue_banner(app.state, self.desk.queue, position, app.size.width))
        self._keys.show(without_writing(hints) if is_read_only else hints)
        self._show_legend(self._legend() * bool(position))

    # What each queue adds.

    def _queue_rows(self) -> list[Row]:
        return [queue.queue_row(key, self.desk.shown(key)) for key in self.desk.listed]

    def _draw_guide(self) -> None:
        self.guide.border_title = "What this queue does"
        self.guide.show(*queue.guide_rows(self.desk.queue))

    def _legend(self) -> str:
        if self.shown and isinstance(self.shown.idea, RewriteIdea):
            return legend(receipt="puts single statements back", revert="reverts it all")
        if self.shown and self.shown.blocked:
            return legend(reject="takes it off the list")
        return legend(approve="writes exactly this", undo="undoes it", reject="leaves it")

    def _page_of(self, key: str, shown: Proposal) -> Page:
        """It may be asked on another thread."""
        return page_of(shown)

    def _with_news(self, page: Page) -> Page:
        """With what can change while the proposal does not."""
        return page

    def _own_actions(self, key: str, shown: Proposal) -> list[Action]:
        """The keys of this queue alone that the footer offers for a proposal."""
        return []

    def _rarer_actions(self, shown: Proposal) -> list[Action]:
        """Those that a narrow footer gives up before the way back."""
        return []

    def _selected(self, key: str | None) -> None:
        """A proposal has been put up, or none is left."""


def _is_slow(desk: Desk, curator: Curator) -> bool:
    listed = (proposal for proposal in curator.queue(desk.queue) if queue.needs_receipt(proposal))
    return desk.has_own_work or any("receipt" not in vars(proposal) for proposal in listed)


def _worked_out(desk: Desk, curator: Curator) -> Arrivals:
    """With all that the list will ask of them."""
    arrivals = desk.arrivals(curator)
    for proposal in chain(arrivals.picked, arrivals.queue, *arrivals.steered.values()):
        _ = proposal.id, queue.needs_receipt(proposal) and proposal.receipt
    return arrivals
