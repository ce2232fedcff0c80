"""The text of what is selected in a pane. It is worked out again only if it can have changed."""

from collections.abc import Mapping

from rich.text import Text

from ...curate.proposal import Queue
from ...curate.state import MemoryState
from ...model.blocks import Block
from ...model.snapshot import Entry, Item
from ...model.times import ago
from ...model.visible import visible
from ..live import Queues
from ..presenters.detail import Detail, detail_of
from ..presenters.outline import drawn_from
from .pane import LayerPane
from .row_list import RowList


class DetailView(RowList):
    def __init__(self) -> None:
        super().__init__(id="detail")
        self._detail = Detail("")
        self._inputs: tuple[object, ...] = ()

    @property
    def block(self) -> Block | None:
        return self._detail.blocks.get(self.selected or "")

    @property
    def passage(self) -> str:
        """The selected part of a turn."""
        return self._detail.passages.get(self.selected or "") or ""

    def follow(
        self,
        pane: LayerPane,
        state: MemoryState,
        states: Mapping[str, MemoryState],
        queues: Queues | None,
        by_cost: bool,
    ) -> None:
        level, subject = pane.level, pane.subject
        new = {proposal.idea.blocks[0].id for proposal in queues[Queue.P6]} if queues else set()
        # A file's text is one view, whichever of its sections is selected.
        focus = subject.key if isinstance(subject, Entry | Item) else ""
        view = state.agent.key, level, focus, by_cost
        decisions = queues.curator.decisions if queues else None
        inputs = view, drawn_from(state, states, level), new, decisions and decisions.rejected
        if inputs == self._inputs:
            return
        afresh, self._inputs = self._inputs[:1] != (view,), inputs
        self._detail = detail_of(state, states, level, subject, by_cost, new, decisions)
        self.border_title = Text(visible(self._detail.title).replace("\n", " "))
        written = state.snapshot.last_written(level)
        age = f"written {ago(written)}" if written and not isinstance(subject, Entry) else ""
        self.border_subtitle = "costliest first" if by_cost else age
        self.show(self._detail.rows, afresh=afresh)
        if afresh and not by_cost:
            self.go_to(subject)

    def go_to(self, subject: object) -> None:
        if isinstance(subject, Block):
            self.select(subject.id, at_top=True)
