"""What the main screen's keys do. What they open is imported when it is asked for."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...model.blocks import Block
from ...model.layers import Level
from ...model.passages import spoken
from ...model.snapshot import Entry, Item
from ..keyboard.actions import Scope, bindings, key_of
from ..widgets.row_list import RowList
from .panes import PanesScreen

if TYPE_CHECKING:
    from ...model.search import Hit
    from ..presenters.panes.items import States


class MainScreen(PanesScreen):
    BINDINGS = bindings(Scope.MAIN)
    _query = ""

    @property
    def selected(self) -> object:
        return self._highlighted_block() or self.pane.subject

    def why_not(self, name: str) -> str:
        app = self.sevenfold
        is_idle = app.are_queues_current and not app.progress and not app.is_work_cancelled
        return "Nothing is being worked out." if name == "cancel_work" and is_idle else ""

    def on_row_list_activated(self, message: RowList.Activated) -> None:
        if message.source is self.stack:
            self.action_open()

    def action_layer(self, number: int) -> None:
        self.turn_to(Level(number))

    def action_cycle(self, direction: int) -> None:
        self.action_layer((self.level + direction) % len(Level))

    def action_open(self) -> None:
        subject, app = self.pane.subject, self.sevenfold
        is_agent = (
            isinstance(subject, Item) and bool(subject.agent) and subject.agent in self._everyone()
        )
        if isinstance(subject, Item) and is_agent and subject.agent != app.state.agent.key:
            app.switch_agent(subject.agent)
            items = app.state.snapshot[Level.NETWORK].items
            self.stack.select(next((i.key for i in items if i.agent == subject.agent), ""))
            self.show_detail()
        else:
            self.turn_to(self.level, to_text=True)

    def action_back(self) -> None:
        self.turn_to(self.level)

    def action_sort(self) -> None:
        self.by_cost = not self.by_cost
        self.redraw()

    def action_turn_agent(self, direction: int) -> None:
        app = self.sevenfold
        keys = list(self._everyone())
        if app.workspace.unread_agents:
            app.say("The other agents are still being read.")
            return
        app.switch_agent(keys[(keys.index(app.state.agent.key) + direction) % len(keys)])

    def action_cancel_work(self) -> None:
        self.sevenfold.toggle_work()

    def action_mark(self) -> None:
        entry = self.pane.subject
        if not isinstance(entry, Entry) or not entry.curated:
            self.sevenfold.say(
                "Only the topic entries of the Codex pane can be marked for merging."
            )
            return
        others = tuple(key for key in self.marked if key != entry.key)
        self.marked = others if entry.key in self.marked else (*others, entry.key)
        self.redraw()

    def action_queue(self, name: str) -> None:
        from ...curate.proposal import Queue

        group = self.marked if name == Queue.MERGE else ()
        if len(group) == 1:
            self.sevenfold.say("Mark at least one more entry, or unmark this one.")
            return
        if group:
            self.marked = ()
            self.redraw()
        self.app.push_screen(self.sevenfold.review_screen(Queue(name), group))

    async def action_classify(self) -> None:
        from ...curate.proposal import Queue
        from ...model.text.links import is_pointer

        app, subject = self.sevenfold, self.pane.subject
        if self.level is Level.CONVERSATION and isinstance(subject, Item):
            part = self.text.passage
            await app.capture(part if part and self.is_reading else spoken(subject))
            return
        note = subject.block if isinstance(subject, Entry) else self._highlighted_block()
        if note is None or note.id not in app.state.snapshot.notes:
            way = f"{key_of('open')} goes in"
            app.say(f"Select a note of the pad or the identity ({way}), or an entry.")
        elif is_pointer(note):
            app.say("This is an index line. Classify its entry, in the Codex pane.")
        else:
            app.push_screen(app.review_screen(Queue.P6, [note.id]))

    async def action_pin(self) -> None:
        from ..flows.pin import toggle_pin

        await toggle_pin(self.sevenfold, self.selected)

    async def action_store(self) -> None:
        from ..flows.store import store_upward

        await store_upward(self.sevenfold, self.selected)

    async def action_draft(self) -> None:
        from ..flows.draft import draft_from_pane

        await draft_from_pane(self.sevenfold, self.level, self.selected)

    async def action_tell(self) -> None:
        from ..flows.tell import tell

        await tell(self.sevenfold, self.selected)

    async def action_edit_block(self) -> None:
        await self._edit(self._highlighted_block())

    async def action_edit_file(self) -> None:
        await self._edit(None)

    async def action_undo(self) -> None:
        await self.sevenfold.undo()

    async def action_origin(self) -> None:
        from ..flows.origin import show_origins

        subject = self.pane.subject
        entry = subject if isinstance(subject, Entry) else None
        await show_origins(
            self.sevenfold, entry.block if entry else self._highlighted_block(), entry
        )

    def action_history(self) -> None:
        from .timeline import TimelineScreen

        self.app.push_screen(TimelineScreen())

    def action_health(self) -> None:
        from .health import HealthScreen

        self.app.push_screen(HealthScreen())

    def action_agents(self, selected: str | None = None) -> None:
        from .agents import AgentsScreen

        self._everyone()
        own = self.sevenfold.state.agent.key
        self.app.push_screen(AgentsScreen(own if selected is None else selected))

    async def action_search(self, everyone: bool = False) -> None:
        from .search import SearchScreen

        app = self.sevenfold
        screen = SearchScreen(app.state, self._everyone(), everyone, self._query)

        def closed(hit: "Hit | None") -> None:
            self._query = screen.box.value
            if hit is not None:
                self._go_to(hit)

        await app.push_screen(screen, closed)

    def action_context(self) -> None:
        from ..presenters.context import context_rows
        from .overlays.dialogs import LiveSheet

        app = self.sevenfold
        app.push_screen(
            LiveSheet("Context", lambda: context_rows(app.state, app.workspace.counting_method))
        )

    def action_growth(self) -> None:
        from .growth import GrowthScreen

        self.app.push_screen(GrowthScreen(self.level))

    def action_problems(self) -> None:
        from .overlays.problems import ProblemsSheet

        self.app.push_screen(ProblemsSheet(self.sevenfold))

    def _everyone(self) -> "States":
        app = self.sevenfold
        app.view = app.standings.with_everyone(app.view)
        return app.view.states

    def _go_to(self, hit: "Hit") -> None:
        if hit.agent != self.sevenfold.state.agent.key:
            self.sevenfold.switch_agent(hit.agent)
        self.turn_to(hit.level)
        self.pane.select(hit.key, hit.path, hit.line)
        self.turn_to(hit.level)
        found = " ".join("".join(hit.snippet[1:]).split())
        if key := hit.key if hit.line else self.text.key_holding(found):
            self.text.select(key, at_top=True)
            self.turn_to(hit.level, to_text=True)
        if hit.is_cut:
            self.sevenfold.say("This lies past the cut, so the agent does not load it.")

    def _highlighted_block(self) -> Block | None:
        """In a pane, a heading stands for its whole section, which is no one block."""
        if self.is_reading:
            return self.text.block
        subject = self.pane.subject
        return subject if isinstance(subject, Block) and subject.is_note else None

    async def _edit(self, block: Block | None) -> None:
        from ..flows.edit import edit_in_editor

        holder = self.selected
        path: Path | None = holder.path if isinstance(holder, Block | Entry) else None
        if path is None and self.level is Level.PAD:
            path = self.sevenfold.state.memory.pads[0]
        if path is None:
            self.sevenfold.say("There is no memory file here to edit.")
        else:
            await edit_in_editor(self.sevenfold, path, block)
