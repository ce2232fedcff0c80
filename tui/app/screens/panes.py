"""What the main screen draws: seven panes, the detail view and the activity feed."""

from collections.abc import Container
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from ...model.layers import Level
from ..background.backlog import Same
from ..background.pages import Pages
from ..background.row_counts import RowCounts
from ..keyboard.actions import key_of
from ..presenters.hints import main_hints, without_writing
from ..presenters.panes.banner import banner, context_line
from ..presenters.panes.feed import feed_rows, pending_note
from ..presenters.panes.guidance import aside_rows
from ..presenters.panes.sight import Sight, is_measured
from ..widgets.detail_view import DetailView
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.pane import LayerPane
from ..widgets.pane_stack import PaneStack
from ..widgets.row_list import RowList
from .base import LiveScreen

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ..background.live import Queues

_WIDE, _VAST = 110, 170
#: The panes' width in a narrow terminal, while the text is being read.
_READING_COLUMNS = "27 1fr"
#: The feed is this wide before it has room for longer remarks.
_WIDE_FEED = 130


class PanesScreen(LiveScreen):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide"), (_VAST, "-vast")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (21, "-short"), (32, "-medium"), (44, "-tall")]  # noqa: RUF012
    AUTO_FOCUS = "#panes"

    def __init__(self) -> None:
        super().__init__()
        app = self.sevenfold
        self.level = Level.PAD
        self.by_cost = False
        self.marked: tuple[str, ...] = ()
        self._pages = Pages(app.backlog)
        self._row_counts = RowCounts(lambda: self._sight.state.tokenizer, app.backlog)
        self.stack = PaneStack(self._pages, self.turn_to)
        self.stack.follower = self._follow_outline
        self.panes = self.stack.panes
        self.text = DetailView(self._pages)
        self.feed, self._aside = RowList(id="feed"), RowList(id="aside")
        self.feed.can_focus = self._aside.can_focus = False
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self._middle = Widget(self.stack, self.text, self._aside, self.feed, id="middle")
        self._sight = Sight(app.state, app.view.states, self._row_counts.count)
        self._glance: tuple[MemoryState, MemoryState] | None = None
        self._prepared: tuple[object, ...] = ()
        self._new: tuple[Queues | None, Container[str]] = None, ()
        self._fed: tuple[object, ...] = ()
        self._is_narrowed = False

    def compose(self) -> ComposeResult:
        yield from (self._banner, self._middle, self._keys)

    def on_mount(self) -> None:
        self.feed.border_title, self._aside.border_title = "Activity", "To review"
        self.redraw()

    @property
    def pane(self) -> LayerPane:
        return self.panes[self.level]

    @property
    def is_reading(self) -> bool:
        return self.focused is self.text

    def redraw(self) -> None:
        app = self.sevenfold
        state, queues, width = app.state, app.queues, app.size.width
        if state.agent.key != self._sight.state.agent.key:
            self.marked = ()
        if queues is not self._new[0]:
            notes = queues["p6"] if queues else ()  # type: ignore[index]
            self._new = queues, {proposal.idea.blocks[0].id for proposal in notes}
        decisions, count = queues.curator.decisions if queues else None, self._row_counts.count
        self._sight = Sight(
            state, app.view.states, count, self.by_cost, self.marked, self._new[1], decisions
        )
        measured = self._measured(state)
        growth = app.growth_of(measured)
        problems = len(state.snapshot.problems) + bool(app.view.trouble)
        self._banner.show(
            banner(measured, growth, problems, app.workspace.read_only, width),
            context_line(measured, width, has_colour=not app.no_color),
        )
        self.stack.follow(self._sight, measured, growth)
        fed = Same(app.view), Same(queues), list(app.deliveries), width >= _WIDE_FEED
        if fed != self._fed:
            self._fed = fed
            self.feed.show(feed_rows(app.view, width >= _WIDE_FEED, app.deliveries, queues))
        self._show_level()
        if (state, growth) != self._prepared:
            self._prepared = state, growth
            app.backlog.sometime("facts", self.stack.prepare)
            self._pages.prepare(state)

    def show_progress(self) -> None:
        app, key = self.sevenfold, key_of("cancel_work")
        if app.is_work_cancelled:
            note = f"The queues are not being worked out · {key} starts again"
        elif app.progress:
            note = f"{app.progress} · {key} cancels"
        else:
            note = pending_note(app.state, self.level, app.deliveries)
        self.feed.subtitle(note)

    def turn_to(self, level: Level, *, to_text: bool = False) -> None:
        self.level = level
        self.set_focus(self.text if to_text else self.stack, scroll_visible=False)
        # Textual's own messages would say so only in time for a second frame.
        self.text.has_focus, self.stack.has_focus = to_text, not to_text
        self._show_level()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._show_level()

    def show_detail(self) -> None:
        self.text.follow(self.pane, self._sight)

    def _show_level(self) -> None:
        """All that depends on the current pane, or on the focus."""
        app, is_reading = self.sevenfold, self.is_reading
        is_narrowed = is_reading and app.size.width < _WIDE
        if is_narrowed != self._is_narrowed:
            self._is_narrowed = is_narrowed
            self._middle.styles.grid_columns = _READING_COLUMNS if is_narrowed else None
            self._middle.refresh(layout=True)
        self.stack.turn_to(self.level, is_reading)
        self.show_detail()
        self.show_progress()
        if app.size.width >= _VAST:
            self._aside.show(aside_rows(self.level, app.queues))
        hints = main_hints(app.queues, app.view, self.level, is_reading)
        self._keys.show(without_writing(hints) if app.workspace.read_only else hints)

    def _follow_outline(self) -> None:
        self.show_detail()
        self.text.go_to(self.pane.subject)

    def _measured(self, state: "MemoryState") -> "MemoryState":
        """The state, or while its tokens are being counted a copy with rough figures."""
        app = self.sevenfold
        if is_measured(state) and "context" in vars(state):
            return state
        if self._glance is None or self._glance[0] is not state:
            self._glance = state, app.workspace.at_a_glance(state)
        if self._glance[1] is not state:
            app.backlog.soon("meters", state, lambda: state.context)
        return self._glance[1]
