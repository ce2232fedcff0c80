"""The text of what is selected in a pane."""

from ...model.blocks import Block
from ...model.snapshot import Entry, Item
from ...model.times import ago
from ..background.pages import Pages
from ..presenters.panes.detail import Detail
from ..presenters.panes.parts import Piece
from ..presenters.panes.sight import Sight
from .pane import LayerPane
from .row_list import RowList


class DetailView(RowList):
    def __init__(self, pages: Pages) -> None:
        super().__init__(id="detail")
        self._pages = pages
        self._detail = Detail("", ())
        self._sight: Sight | None = None
        self._asked: tuple[object, ...] = ()
        self._view: tuple[object, ...] = ()

    @property
    def block(self) -> Block | None:
        """The selected block, if it is a memory file's."""
        return self._detail.block_at(self.viewport.cursor) if self._detail.in_file else None

    @property
    def passage(self) -> str:
        """The selected part of a turn."""
        block = self._detail.block_at(self.viewport.cursor)
        return block.text if block else ""

    def follow(self, pane: LayerPane, sight: Sight) -> None:
        state, level, subject = sight.state, pane.level, pane.subject
        # A file's text is one view, whichever of its sections is selected.
        focus = subject.key if isinstance(subject, Entry | Item) else ""
        if sight is self._sight and (level, focus) == self._asked:
            return
        self._sight, self._asked = sight, (level, focus)
        self._detail = detail = self._pages.detail(
            state, sight.states, level, subject, sight.by_cost
        )
        view = state.agent.key, level, focus, detail.is_by_cost, any(detail.keys)
        afresh, self._view = view != self._view, view
        self.viewport.show(detail.rows(sight), afresh=afresh)
        if afresh:
            self.go_to(subject)
        self.repaint()
        written = state.snapshot.last_written(level) if isinstance(subject, Block) else None
        note = f"written {ago(written)}" if written else ""
        if sight.by_cost:
            is_due = isinstance(subject, Block) and not detail.is_by_cost
            note = "sorting…" if is_due else "costliest first"
        self.entitle(detail.title.replace("\n", " "), note)

    def go_to(self, subject: object) -> None:
        if isinstance(subject, Block) and not self._detail.is_by_cost:
            self.select(subject.id, at_top=True)

    def key_holding(self, words: str) -> str:
        """Of the first block with these words in it, however they are spaced."""
        pieces = (part for part in self._detail.parts if isinstance(part, Piece))
        holders = (x.key for x in pieces if words in " ".join((x.text or x.block.text).split()))
        return next(holders, "")
