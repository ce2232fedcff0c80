"""A merge's members and its nearest neighbours, to add or take out one by one."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from rich.cells import cell_len

from ....curate.merging.merge import Merge, Ranked
from ....curate.proposal import Proposal
from ....model.snapshot import Entry
from ....model.text.statements import statements
from ....model.visible import counted, excerpt
from ...keyboard.actions import Scope, bindings, legend
from ...presenters.review.before_after import meter_rows
from ...presenters.rows import Row, Tone, bar, column, divider, labelled
from ..overlays.dialogs import LiveSheet

_TITLE = 30


class MembersSheet(LiveSheet):
    """An entry keeps its row while the sheet is open, in the group or out of it."""

    BINDINGS = bindings(Scope.MEMBERS)

    def __init__(
        self,
        shown: Callable[[], Proposal | None],
        neighbours: Ranked,
        regroup: Callable[[list[Entry]], Awaitable[None]],
        warning: str,
    ) -> None:
        self._shown, self._regroup, self._warning = shown, regroup, warning
        self._first, self._neighbours = self._members(), neighbours
        super().__init__("Which entries to merge", lambda: list(self._all_rows()))
        self._list.border_subtitle = legend(move="choose", toggle="add or take out", pick="done")

    async def action_toggle_member(self) -> None:
        known = [*self._first, *(entry for _, entry in self._neighbours)]
        keys = {entry.key for entry in self._members()} ^ {self._list.selected}
        if len(group := [entry for entry in known if entry.key in keys]) < 2:
            self.notify("A merge needs two entries. Add another first, or reject it.")
            return
        self._warning = ""
        await self._regroup(group)
        self.redraw()

    def action_pick(self) -> None:
        """On a double click."""
        self.call_next(self.action_toggle_member)

    def _members(self) -> tuple[Entry, ...]:
        shown = self._shown()
        return shown.idea.members if shown and isinstance(shown.idea, Merge) else ()

    def _all_rows(self) -> Iterator[Row]:
        if (shown := self._shown()) is None or not isinstance(idea := shown.idea, Merge):
            yield Row("This group is no longer in the queue.")
            return
        keys = {entry.key for entry in idea.members}
        known = (*self._first, *(entry for _, entry in self._neighbours))
        row = partial(_row, min(max(cell_len(x.title) for x in known or idea.members), _TITLE))
        yield from (row(entry, entry.key in keys, None) for entry in self._first)
        yield divider("nearest entries" if self._neighbours else "no other entry is near")
        yield from (row(entry, entry.key in keys, score) for score, entry in self._neighbours)
        yield divider(f"{len(keys)} entries become one")
        if self._warning:
            yield labelled("Caution", self._warning, Tone.WARNING)
        if idea.entry:
            yield labelled("Title", idea.entry.title)
        if shown.blocked:
            yield labelled("Blocked", shown.blocked, Tone.WARNING)
            return
        receipt = shown.receipt
        conflicts = f"; {counted(len(idea.conflicts), 'conflict')}" * bool(idea.conflicts)
        tone = Tone.WARNING if shown.needs_a_look else Tone.GOOD
        yield labelled("Receipt", f"{str(receipt).capitalize()}{conflicts}.", tone)
        yield from meter_rows(receipt)


def _row(width: int, entry: Entry, is_member: bool, score: float | None) -> Row:
    mark = ("[x] ", Tone.GOOD) if is_member else ("[ ] ", Tone.QUIET)
    closeness = () if score is None else ((" ", Tone.PLAIN), *bar(score, 6, Tone.ACCENT))
    lead = mark, (f"{column(entry.title, width)}  ", Tone.STRONG if is_member else Tone.PLAIN)
    about = excerpt(entry.hook or entry.summary or " ".join(statements(entry.content[:600])), 120)
    return Row(about, Tone.QUIET, entry.key, lead, closeness, wrap=False, is_verbatim=True)
