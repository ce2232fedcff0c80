"""The main screen: seven panes, the detail view and the activity feed."""

from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from ...curate.proposal import Queue
from ...model.blocks import Block
from ...model.layers import Level
from ...model.passages import spoken
from ...model.search import Hit
from ...model.snapshot import Entry, Item
from ...model.text.links import is_pointer
from ..actions import Scope, bindings
from ..flows.draft import draft_from_pane
from ..flows.edit import edit_in_editor
from ..flows.origin import show_origins
from ..flows.pin import toggle_pin
from ..flows.store import store_upward
from ..flows.tell import tell
from ..presenters.banner import banner, context_line
from ..presenters.context import context_rows
from ..presenters.feed import feed_rows, pending_note
from ..presenters.hints import main_hints, without_writing
from ..widgets.detail_view import DetailView
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.pane import LayerPane
from ..widgets.row_list import RowList
from .agents import AgentsScreen
from .base import LiveScreen
from .dialogs import LiveSheet
from .growth import GrowthScreen
from .health import HealthScreen
from .problems import ProblemsSheet
from .search import SearchScreen
from .timeline import TimelineScreen


class MainScreen(LiveScreen):
    BINDINGS = bindings(Scope.MAIN)
    AUTO_FOCUS = "#pad RowList"

    def __init__(self) -> None:
        super().__init__()
        self.level = Level.PAD
        self.panes = [LayerPane(level) for level in Level]
        self.text = DetailView()
        self.feed = RowList(id="feed")
        self.feed.can_focus = False
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self._agent = self._query = ""
        self._by_cost = False
        self._marked: tuple[str, ...] = ()

    def compose(self) -> ComposeResult:
        yield self._banner
        with Horizontal(id="middle"):
            yield Vertical(*self.panes, id="panes")
            yield self.text
        yield self.feed
        yield self._keys

    def on_mount(self) -> None:
        self.feed.border_title = "Activity"
        self.redraw()

    @property
    def pane(self) -> LayerPane:
        return self.panes[self.level]

    @property
    def _selected(self) -> object:
        return self._highlighted_block() or self.pane.subject

    def redraw(self) -> None:
        app, state = self.sevenfold, self.sevenfold.state
        if state.agent.key != self._agent:
            self._agent, self._marked = state.agent.key, ()
        problems = len(state.snapshot.problems) + bool(app.view.trouble)
        growth, width = app.growth_of(state), app.size.width
        self._banner.show(
            banner(state, growth, problems, app.workspace.read_only, width),
            context_line(state.context, width),
        )
        for pane in self.panes:
            pane.show(
                state, app.view.states, growth, pane is self.pane, self._by_cost, self._marked
            )
        self._show_detail()
        told = app.errands.deliveries
        self.feed.show(feed_rows(app.view, self.has_class("-wide"), told))
        self.feed.border_subtitle = Text(pending_note(state, self.level, told))
        is_reading = self.focused is self.text
        self.set_class(is_reading, "-reading")
        hints = main_hints(app.queues, app.view, self.level, is_reading)
        self._keys.show(without_writing(hints) if app.workspace.read_only else hints)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.level = next((p.level for p in self.panes if p.outline is self.focused), self.level)
        self.redraw()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if message.source is self.pane.outline:
            self._show_detail()
            self.text.go_to(None if self._by_cost else self.pane.subject)

    def on_row_list_activated(self, message: RowList.Activated) -> None:
        if message.source is self.pane.outline:
            self.action_open()

    def action_layer(self, number: int) -> None:
        self.level = Level(number)
        self.set_focus(self.pane.outline, scroll_visible=False)
        self.redraw()

    def action_cycle(self, direction: int) -> None:
        self.action_layer((self.level + direction) % len(Level))

    def action_open(self) -> None:
        subject, app = self.pane.subject, self.sevenfold
        others = app.view.states.keys() - {app.state.agent.key}
        if isinstance(subject, Item) and subject.agent in others:
            app.switch_agent(subject.agent)
            items = app.state.snapshot[Level.NETWORK].items
            self.pane.outline.select(next((i.key for i in items if i.agent == subject.agent), ""))
            self._show_detail()
        else:
            self.set_focus(self.text, scroll_visible=False)

    def action_back(self) -> None:
        self.action_layer(self.level)

    def action_sort(self) -> None:
        self._by_cost = not self._by_cost
        self.redraw()

    def action_mark(self) -> None:
        entry = self.pane.subject
        if not isinstance(entry, Entry) or not entry.curated:
            self.sevenfold.say(
                "Only the topic entries of the Codex pane can be marked for merging."
            )
            return
        others = tuple(key for key in self._marked if key != entry.key)
        self._marked = others if entry.key in self._marked else (*others, entry.key)
        self.redraw()

    def action_queue(self, name: str) -> None:
        group = self._marked if name == Queue.MERGE else ()
        if len(group) == 1:
            self.sevenfold.say("Mark at least one more entry, or unmark this one.")
            return
        if group:
            self._marked = ()
            self.redraw()
        self.app.push_screen(self.sevenfold.review_screen(Queue(name), group))

    async def action_classify(self) -> None:
        app, subject = self.sevenfold, self.pane.subject
        if self.level is Level.CONVERSATION and isinstance(subject, Item):
            part = self.text.passage
            await app.capture(part if part and self.focused is self.text else spoken(subject))
            return
        note = subject.block if isinstance(subject, Entry) else self._highlighted_block()
        if note is None or note.id not in app.state.snapshot.notes:
            app.say("Select a note of the pad or the identity (Enter goes in), or an entry.")
        elif is_pointer(note):
            app.say("This is an index line. Classify its entry, in the Codex pane.")
        else:
            app.push_screen(app.review_screen(Queue.P6, [note.id]))

    async def action_pin(self) -> None:
        await toggle_pin(self.sevenfold, self._selected)

    async def action_store(self) -> None:
        await store_upward(self.sevenfold, self._selected)

    async def action_draft(self) -> None:
        await draft_from_pane(self.sevenfold, self.level, self._selected)

    async def action_tell(self) -> None:
        await tell(self.sevenfold, self._selected)

    async def action_edit_block(self) -> None:
        await self._edit(self._highlighted_block())

    async def action_edit_file(self) -> None:
        await self._edit(None)

    async def action_undo(self) -> None:
        await self.sevenfold.undo()

    def action_history(self) -> None:
        self.app.push_screen(TimelineScreen())

    def action_health(self) -> None:
        self.app.push_screen(HealthScreen())

    async def action_origin(self) -> None:
        subject = self.pane.subject
        entry = subject if isinstance(subject, Entry) else None
        await show_origins(
            self.sevenfold, entry.block if entry else self._highlighted_block(), entry
        )

    def action_agents(self) -> None:
        self.app.push_screen(AgentsScreen(self.sevenfold.state.agent.key))

    async def action_search(self, everyone: bool = False) -> None:
        app = self.sevenfold
        screen = SearchScreen(app.state, app.view.states, everyone, self._query)

        def closed(hit: Hit | None) -> None:
            self._query = screen.box.value
            if hit is not None:
                self._go_to(hit)

        await app.push_screen(screen, closed)

    def action_context(self) -> None:
        app = self.sevenfold
        app.push_screen(
            LiveSheet("Context", lambda: context_rows(app.state, app.workspace.counting_method))
        )

    def action_growth(self) -> None:
        self.app.push_screen(GrowthScreen(self.level))

    def action_turn_agent(self, direction: int) -> None:
        keys = list(self.sevenfold.view.states)
        self.sevenfold.switch_agent(
            keys[(keys.index(self.sevenfold.state.agent.key) + direction) % len(keys)]
        )

    def action_problems(self) -> None:
        self.app.push_screen(ProblemsSheet(self.sevenfold))

    def action_help(self) -> None:
        self.open_help(Scope.MAIN)

    def _go_to(self, hit: Hit) -> None:
        if hit.agent != self.sevenfold.state.agent.key:
            self.sevenfold.switch_agent(hit.agent)
        self.action_layer(hit.level)
        self.pane.select(hit.key, hit.path, hit.line)
        self._show_detail()
        found = " ".join("".join(hit.snippet[1:]).split())
        holders = (row.key for row in self.text.rows if found in " ".join(row.text.split()))
        if key := hit.key if hit.line else next(filter(None, holders), ""):
            self.text.select(key, at_top=True)
            self.set_focus(self.text, scroll_visible=False)
        if hit.is_cut:
            self.sevenfold.say("This lies past the cut, so the agent does not load it.")

    def _highlighted_block(self) -> Block | None:
        """In a pane, a heading stands for its whole section, which is no one block."""
        if self.focused is self.text:
            return self.text.block
        subject = self.pane.subject
        return subject if isinstance(subject, Block) and subject.is_note else None

    async def _edit(self, block: Block | None) -> None:
        holder = self._selected
        path: Path | None = holder.path if isinstance(holder, Block | Entry) else None
        if path is None and self.level is Level.PAD:
            path = self.sevenfold.state.memory.pads[0]
        if path is None:
            self.sevenfold.say("There is no memory file here to edit.")
        else:
            await edit_in_editor(self.sevenfold, path, block)

    def _show_detail(self) -> None:
        app = self.sevenfold
        self.text.follow(self.pane, app.state, app.view.states, app.queues, self._by_cost)
