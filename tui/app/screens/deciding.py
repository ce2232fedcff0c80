"""A list beside the selected proposal, where a key decides only what has been drawn."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.message import Message
from textual.timer import Timer

from ...model.errors import SevenfoldError
from ..background.awaited import Chore, is_large
from ..keyboard.actions import Legend, legend
from ..presenters.joined import joined
from ..presenters.review.proposals import GAP, Page
from ..presenters.rows import Row, Tone
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.row_list import RowList
from .base import LiveScreen
from .overlays.waiting import TICK_SECONDS, progress_row

T = TypeVar("T")
#: How long a diff that changed by itself must be on the screen before a key can approve it.
STALE_PAUSE_SECONDS = 1.0
STALE = Row("⚠ The memory changed as you looked. Read this afresh.", Tone.WARNING)
#: From this width, the diff has a column of its own.
VAST = 180
_SHORT = 32


class DecidingScreen(LiveScreen):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide"), (VAST, "-vast")]  # noqa: RUF012
    AUTO_FOCUS = "#queue"
    LIST_TITLE: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.list, self.guide = RowList(id="queue"), Lines(id="guide")
        self.preview, self.diff = RowList(id="preview"), RowList(id="changes")
        self.preview.can_focus = self.diff.can_focus = False
        self.list.border_title, self.diff.border_title = self.LIST_TITLE, "What changes on disk"
        self.list.follower = self._follow
        self.ready_at: float | None = None
        """From when a key press can mean what is shown. None until that has been drawn."""
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self._subject: str | None = None
        """The id of the proposal that is up. Its page may still be in the making."""
        self._keys_of_page = ""
        self._is_paged = self._is_stale = self._is_deciding = False
        self._chores: dict[str, tuple[object, Chore]] = {}
        """By kind, what each piece of work in hand is about."""
        self._ticker: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self._banner
        side = Vertical(self.list, self.guide, id="side")
        yield Container(side, self.preview, self.diff, id="middle")
        yield from self._bars()

    def on_screen_resume(self) -> None:
        """What changed under another screen has not been seen."""
        self.call_after_refresh(self._drawn, self._subject)

    def action_read(self, direction: int) -> None:
        self.preview.action_page(direction)
        self.diff.action_page(direction)

    async def action_undo(self) -> None:
        if not self.sevenfold.last_key.is_held:
            self._start_deciding()
            await self.sevenfold.undo()
            self.redraw()

    def _bars(self) -> list[KeyBar]:
        return [self._keys]

    def _follow(self) -> None:
        """The person has moved the selection."""

    @property
    def _is_large(self) -> bool:
        return is_large(self.sevenfold.state, len(self.sevenfold.view.states))

    def _means_it(self) -> bool:
        """Whether the key was pressed after what is up was drawn, and can be a decision on it."""
        key = self.sevenfold.last_key
        if key.is_held or self._is_deciding or self._subject is None:
            return False
        if not self._is_paged:
            self.sevenfold.say("Its diff is still being worked out. Decide once you have seen it.")
        elif self._is_stale and (self.ready_at is None or key.time < self.ready_at):
            self.sevenfold.say("This changed a moment ago. Look again, then decide.")
        return self.ready_at is not None and key.time >= self.ready_at

    def _start_deciding(self) -> None:
        self._is_deciding, self._is_stale, self.ready_at = True, False, None

    def _put_up(self, subject: str | None, *, unasked: bool) -> None:
        if subject != self._subject:
            self._is_stale = unasked and None not in (subject, self._subject)
            self._subject, self._is_paged, self.ready_at = subject, False, None

    def _show(self, page: Page) -> None:
        """The page of what is up."""
        afresh, self._is_paged = not self._is_paged, True
        self._fill(page._replace(summary=[*[STALE] * self._is_stale, *page.summary]), afresh)
        self._tick_while(None)
        self.set_class(self._subject is None, "-at-rest")
        if self.ready_at is None:
            self.call_after_refresh(self._drawn, self._subject)

    def _show_wait(self, heading: Sequence[Row], status: Callable[[], Sequence[Row]]) -> None:
        def tick() -> None:
            self._fill(Page([*heading, GAP, *status()]), afresh=True)

        self._is_paged, self.ready_at = False, None
        tick()
        self._tick_while(tick)

    def _show_trouble(self, said: str) -> None:
        self._put_up(None, unasked=False)
        self._show(Page([Row(said, Tone.BAD)]))

    def _work(
        self, kind: str, about: object, what: str, work: Callable[[], T], then: Callable[[T], None]
    ) -> Callable[[], list[Row]]:
        """Start it, in place of any other of its kind. Returns a way to see how far it is."""

        async def run() -> None:
            try:
                result = await chore.run(work)
            except SevenfoldError as error:
                self._show_trouble(error.in_full)
            except Exception as error:  # The screen must outlive whatever a file does to a parser.
                self._show_trouble(f"Sevenfold hit a bug: {error!r:.200}")
            else:
                del self._chores[kind]
                then(result)
            finally:
                if self._chores.get(kind, (None, None))[1] is chore:
                    del self._chores[kind]

        if kind not in self._chores or self._chores[kind][0] != about:
            self._chores[kind] = about, Chore(what)
            self.run_worker(run, group=kind, exclusive=True)  # type: ignore[arg-type]
        chore = self._chores[kind][1]
        return lambda: [progress_row(chore.progress)]

    @property
    def is_working(self) -> bool:
        return bool(self._chores)

    def _is_at(self, kind: str) -> bool:
        return kind in self._chores

    def _stop(self, kind: str) -> None:
        self._chores.pop(kind, None)
        self.workers.cancel_group(self, kind)

    def _fill(self, page: Page, afresh: bool) -> None:
        width, height = self.app.size
        rows = [*page.summary, *page.remarks, *[GAP] * (width < VAST and len(page.diff) > 0)]
        rows = [row for row in rows if height >= _SHORT or row is not GAP]
        self.preview.show(joined(rows, page.annex if width >= VAST else page.diff), afresh=afresh)
        if width >= VAST:
            self.diff.show(page.diff, afresh=afresh)
        self._show_legend(self._keys_of_page)

    def _show_legend(self, keys: str) -> None:
        """It says first of all if there is more to read than is in view."""
        self._keys_of_page = keys
        is_cut = any(each.viewport.thumb() for each in (self.preview, self.diff) if each.display)
        more = legend(scroll_down="shows the rest" * is_cut)
        if keys and self.sevenfold.workspace.read_only:
            keys = "--read-only decides nothing"
        self.preview.subtitle(Legend.of(more, keys).within(self.preview.room or VAST))

    def _tick_while(self, tick: Callable[[], None] | None) -> None:
        if self._ticker:
            self._ticker.stop()
        self._ticker = self.set_interval(TICK_SECONDS, tick) if tick else None

    def _drawn(self, subject: str | None) -> None:
        self._show_legend(self._keys_of_page)
        is_up = subject is not None and subject == self._subject and self._is_paged
        if is_up and self.is_active and self.ready_at is None and not self._is_deciding:
            now = Message().time  # On the clock that stamps key presses.
            self.ready_at = now + STALE_PAUSE_SECONDS * self._is_stale
