"""What the panes and the detail view list, kept from one frame to the next.

Listing a layer in file order is quick at any size. Sorting it by cost, or parsing a long text, is
left to the backlog, and meanwhile the screen shows what there is.
"""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from ...model.layers import Level
from ...model.progress import pulse
from ...model.snapshot import Entry, Item, Layer
from ..presenters.panes.detail import LONGEST_ROW, Detail, detail_of, placeholder
from ..presenters.panes.outline import Outline, Subject, outline
from .backlog import Backlog, Same

if TYPE_CHECKING:
    from ...curate.state import MemoryState
    from ..presenters.panes.items import States

#: So much text can be counted, sorted or parsed within a frame.
_LIGHT_CHARACTERS, _LIGHT_MEMBERS = 16_000, 60


class Pages:
    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog

    def outline(self, state: "MemoryState", level: Level, by_cost: bool) -> Outline:
        backlog, inputs = self._backlog, _inputs(state, level)
        slot, work = ("outline", state.agent.key, level), partial(outline, state, level)
        if by_cost:
            get = backlog.now if _is_light(state.snapshot[level]) else backlog.soon
            if (found := get((*slot, "by cost"), inputs, partial(work, True))) is not None:
                return found
        return backlog.now(slot, inputs, partial(work, False))

    def detail(
        self,
        state: "MemoryState",
        states: "States",
        level: Level,
        subject: Subject | None,
        by_cost: bool,
    ) -> Detail:
        backlog, layer, inputs = self._backlog, state.snapshot[level], _inputs(state, level)
        work = partial(detail_of, state, states, level, subject)
        if isinstance(subject, Entry | Item):
            if _length(subject) <= LONGEST_ROW:
                return work(by_cost)
            slot = "member", state.agent.key, subject.key, by_cost
            return backlog.soon(slot, inputs, partial(work, by_cost)) or placeholder(level)
        if subject is None:
            return work(by_cost)
        own = "text", state.agent.key, level
        if by_cost:
            get = backlog.now if _is_light(layer) else backlog.soon
            if found := get((*own, "by cost"), inputs, partial(work, True)):
                return found
        get = backlog.soon if self._can_wait(own, layer) else backlog.now
        return get(own, inputs, partial(work, False)) or placeholder(level)

    def prepare(self, state: "MemoryState") -> None:
        """Have ready what the next key may ask for."""
        self._backlog.sometime("pages", partial(self._prepare, state))

    def _prepare(self, state: "MemoryState") -> None:
        for by_cost in ((), ("by cost",)):
            for level in Level:
                pulse()
                own, inputs = (state.agent.key, level, *by_cost), _inputs(state, level)
                work = partial(outline, state, level, bool(by_cost))
                lines = self._backlog.now(("outline", *own), inputs, work)
                if state.snapshot[level].documents and lines:
                    text = partial(detail_of, state, {}, level, lines[0].subject, bool(by_cost))
                    if not isinstance(lines[0].subject, Entry | Item):
                        self._backlog.now(("text", *own), inputs, text)

    def _can_wait(self, slot: Hashable, layer: Layer) -> bool:
        """A long text that is shown already is listed again behind the frame that has its meter."""
        if _is_light(layer):
            return False
        if self._backlog.has(slot):
            return True
        blocks = (block for document in layer.documents for block in document.blocks)
        return any(len(block.text) > LONGEST_ROW for block in blocks)


def _inputs(state: "MemoryState", level: Level) -> object:
    return Same(state.snapshot[level]), state.company, state.tokenizer


def _is_light(layer: Layer) -> bool:
    if len(layer.entries) + len(layer.items) > _LIGHT_MEMBERS:
        return False
    members: tuple[Entry | Item, ...] = (*layer.entries, *layer.items)
    in_files = sum(len(document.text) for document in layer.documents)
    return in_files + sum(map(_length, members)) <= _LIGHT_CHARACTERS


def _length(subject: Entry | Item) -> int:
    if isinstance(subject, Item):
        return len(subject.text)
    return len(subject.content) + len(subject.supplementary)
