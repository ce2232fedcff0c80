"""Storing a block upward by hand: pick where, see the change, approve it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...curate.proposal import Proposal
from ...curate.state import MemoryState
from ...curate.storing.parcel import Parcel, parcel_of
from ...curate.storing.upward import Destination, Home, destinations, storing
from ...model.blocks import Block
from ...model.errors import SevenfoldError
from ...model.snapshot import Entry, NewEntry
from ...model.visible import counted, excerpt
from ..keyboard.actions import Scope, bindings, legend
from ..presenters.review.proposals import outcome_rows
from ..presenters.rows import Row, Tone, labelled
from ..screens.overlays.dialogs import Confirmation, Sheet
from ..screens.overlays.entry_form import EntryForm
from ..screens.overlays.waiting import wait_for

if TYPE_CHECKING:
    from ..app import SevenfoldApp

_RENAME = "rename"
_COSTS = {
    Home.IDENTITY: "sent every turn",
    Home.CODEX: "read on demand",
    Home.VAULT: "kept out of the way",
    Home.SKILL: "read on demand",
}


class Preview(Confirmation):
    BINDINGS = bindings(Scope.STORE)

    def __init__(self, proposal: Proposal, rows: Sequence[Row], can_rename: bool) -> None:
        yes, edit = "yes" * (not proposal.blocked), "name and description" * can_rename
        title = "Can't be stored there" if proposal.blocked else "Store it?"
        super().__init__(title, rows, legend(yes=yes, no="back", edit=edit, move="scroll"))
        self._reasons = {
            "yes": proposal.blocked or "",
            "edit": "Only a new entry or skill takes a name." * (not can_rename),
        }

    def why_not(self, name: str) -> str:
        return self._reasons.get(name, "")

    def action_rename(self) -> None:
        if not self.why_not("edit"):
            self.dismiss(_RENAME)


async def store_upward(app: "SevenfoldApp", subject: object) -> None:
    if not isinstance(subject, Block | Entry):
        app.say("Select a block or a section of the pad or the identity, or a codex entry.")
        return
    try:
        app.workspace.check_writable()
        parcel = parcel_of(app.state, subject)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return
    app.run_worker(_dialogue(app, parcel), group="store", exclusive=True)


async def _dialogue(app: "SevenfoldApp", parcel: Parcel) -> None:
    state = app.state
    key: str | None = None
    found = (way for home in Home for way in destinations(state, parcel, home))
    if (ways := await wait_for(app, "Finding where it can go", lambda: list(found))) is None:
        return
    keys = legend(move="choose", pick="show the change", close="cancel")
    rows = _rows(parcel, ways)
    while key := await app.push_screen_wait(Sheet("Store upward", rows, keys, key or "")):
        if await _offer(app, state.agent.key, parcel, ways[int(key)]):
            return


async def _offer(app: "SevenfoldApp", agent: str, parcel: Parcel, way: Destination) -> bool:
    """False if the person went back, to choose again."""
    while True:
        state = app.view.states.get(agent, app.state)
        worked_out = await wait_for(
            app, "Working out the change", partial(_worked_out, state, parcel, way)
        )
        if worked_out is None:
            return False
        proposal, rows = worked_out
        answer = await app.push_screen_wait(Preview(proposal, rows, way.card is not None))
        if answer != _RENAME:
            break
        if way.card and (card := await app.push_screen_wait(_form(way.home, way.card))):
            try:
                way = way.named(card.title, card.summary)
            except SevenfoldError as error:
                app.say(error.in_full, is_error=True)
    if not answer or proposal.blocked:
        return False
    await app.attempt(lambda: app.workspace.approve([proposal]))
    return True


def _worked_out(
    state: MemoryState, parcel: Parcel, way: Destination
) -> tuple[Proposal, Sequence[Row]]:
    proposal = storing(state, parcel, way)
    return proposal, outcome_rows(proposal)


def _form(home: Home, card: NewEntry) -> EntryForm:
    return EntryForm(card, "New skill" if home is Home.SKILL else "New entry", has_content=False)


def _rows(parcel: Parcel, ways: list[Destination]) -> list[Row]:
    extent = f" ({counted(len(parcel.notes), 'block')})" * (len(parcel.notes) > 1)
    rows = [Row(parcel.title + extent, Tone.STRONG, wrap=False, is_verbatim=True), Row()]
    for number, way in enumerate(ways):
        is_first = not number or ways[number - 1].home is not way.home
        home = way.home.capitalize() * is_first
        if way.obstacle:
            rows.append(labelled(home, way.obstacle, Tone.QUIET, 10))
            continue
        label = way.label + (f": {excerpt(way.card.title, 40)}" if way.card else "")
        lead = ((home.ljust(10), Tone.ACCENT),)
        tail = ((f" {_COSTS[way.home]} " * is_first, Tone.QUIET),)
        rows.append(Row(label, key=str(number), lead=lead, tail=tail, wrap=False))
    return rows
