"""The main screen: seven panes, the detail view and the activity feed."""

from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from ...curate.proposal import Queue
from ...model.blocks import Block
from ...model.layers import LOADED_WHOLE, Level
from ...model.snapshot import Entry, Item
from ...model.visible import visible
from ..actions import Scope, bindings
from ..edit_flow import edit_in_editor
from ..presenters.agents import agent_rows, problem_rows
from ..presenters.banner import banner
from ..presenters.detail import Detail, detail_of
from ..presenters.feed import feed_rows
from ..presenters.hints import main_hints
from ..widgets.key_bar import KeyBar
from ..widgets.lines import Lines
from ..widgets.pane import LayerPane
from ..widgets.row_list import RowList
from .base import LiveScreen
from .dialogs import Sheet
from .review import ReviewScreen


class MainScreen(LiveScreen):
    BINDINGS = bindings(Scope.MAIN)
    AUTO_FOCUS = "#pad RowList"

    def __init__(self) -> None:
        super().__init__()
        self.level = Level.PAD
        self.panes = [LayerPane(level) for level in Level]
        self.text = RowList(id="detail")
        self.feed = RowList(id="feed")
        self.feed.can_focus = False
        self._banner, self._keys = Lines(id="banner"), KeyBar()
        self._by_cost = False
        self._marked: tuple[str, ...] = ()
        self._detail = Detail("")
        self._detail_inputs: tuple[object, ...] = ()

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

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    @property
    def pane(self) -> LayerPane:
        return self.panes[self.level]

    def redraw(self) -> None:
        app, state = self.sevenfold, self.sevenfold.state
        problems = len(state.snapshot.problems) + bool(app.view.trouble)
        self._banner.show(banner(state, problems, app.workspace.read_only, self.has_class("-wide")))
        for pane in self.panes:
            pane.show(state, pane is self.pane, self._by_cost, self._marked)
        self._show_detail()
        self.feed.show(feed_rows(app.view))
        is_reading = self.focused is self.text
        self.set_class(is_reading, "-reading")
        self._keys.show(main_hints(app.queues, self.level, is_reading, len(app.view.states)))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.level = next((p.level for p in self.panes if p.outline is self.focused), self.level)
        self.redraw()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if message.source is self.pane.outline:
            self._show_detail()
            self._follow_outline()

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
        if isinstance(subject, Item) and subject.agent in app.view.states.keys() - {
            app.state.agent.key
        }:
            self._switch(subject.agent)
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
        entries = {entry.key: entry for entry in self.sevenfold.state.snapshot[Level.CODEX].entries}
        group = (
            [entries[key] for key in self._marked if key in entries] if name == Queue.MERGE else []
        )
        if len(group) == 1:
            self.sevenfold.say("Mark at least one more entry, or unmark this one.")
            return
        if group:
            self._marked = ()
            self.redraw()
        self.app.push_screen(ReviewScreen(Queue(name), picked=[entry.block for entry in group]))

    def action_classify(self) -> None:
        subject = self.pane.subject
        note = subject.block if isinstance(subject, Entry) else self._selected_block()
        if note is not None and note.id in self.sevenfold.state.snapshot.notes:
            self.app.push_screen(ReviewScreen(Queue.P6, picked=[note]))
        else:
            self.sevenfold.say(
                "Select a note of the pad or the identity (Enter goes in), or an entry."
            )

    async def action_edit_block(self) -> None:
        block = self._selected_block()
        is_meant = block is not None and (
            self.focused is self.text or (block.is_note and self.level in LOADED_WHOLE)
        )
        await self._edit(block if is_meant else None)

    async def action_edit_file(self) -> None:
        await self._edit(None)

    async def action_undo(self) -> None:
        await self.sevenfold.undo()

    def action_agents(self) -> None:
        app = self.sevenfold
        keys = "enter go there · esc close"
        sheet = Sheet("Agents", agent_rows(app.view), keys, selected=app.state.agent.key)
        app.push_screen(sheet, self._switch)

    def action_turn_agent(self, direction: int) -> None:
        keys = list(self.sevenfold.view.states)
        self._switch(keys[(keys.index(self.sevenfold.state.agent.key) + direction) % len(keys)])

    def action_problems(self) -> None:
        app = self.sevenfold
        app.push_screen(Sheet("Problems", problem_rows(app.state, app.view.trouble)))

    def action_help(self) -> None:
        self.open_help(Scope.MAIN)

    def _switch(self, agent: str | None) -> None:
        if agent:
            self._marked = ()
            self.sevenfold.switch_agent(agent)

    def _selected_block(self) -> Block | None:
        return self._detail.blocks.get(self.text.selected or "")

    async def _edit(self, block: Block | None) -> None:
        holder = self._selected_block() or self.pane.subject
        path: Path | None = holder.path if isinstance(holder, Block | Entry) else None
        if path is None and self.level is Level.PAD:
            path = self.sevenfold.state.memory.pads[0]
        if path is None:
            self.sevenfold.say("There is no memory file here to edit.")
        else:
            await edit_in_editor(self.sevenfold, path, block)

    def _show_detail(self) -> None:
        state, queues, subject = self.sevenfold.state, self.sevenfold.queues, self.pane.subject
        new = {proposal.idea.blocks[0].id for proposal in queues[Queue.P6]} if queues else set()
        # A file's text is one view, whichever of its sections is selected.
        focus = subject.key if isinstance(subject, Entry | Item) else ""
        view = state.agent.key, self.level, focus, self._by_cost
        inputs = view, state.snapshot[self.level], state.tokenizer, new
        if inputs == self._detail_inputs:
            return
        afresh = self._detail_inputs[:1] != (view,)
        self._detail_inputs = inputs
        self._detail = detail_of(state, self.level, subject, self._by_cost, new)
        self.text.border_title = Text(visible(self._detail.title).replace("\n", " "))
        self.text.border_subtitle = "costliest first" if self._by_cost else ""
        self.text.show(self._detail.rows, afresh=afresh)
        if afresh:
            self._follow_outline()

    def _follow_outline(self) -> None:
        if isinstance(subject := self.pane.subject, Block) and not self._by_cost:
            self.text.select(subject.id, at_top=True)
