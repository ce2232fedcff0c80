"""Telling an agent something: pick what, read the message, send it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ...courier import Courier, Offer, blocked_group
from ...curate.proposal import Proposal, Queue
from ...model.blocks import Block, Kind, normalise
from ...model.delivery import Delivery, open_reload
from ...model.errors import RefusedError, SevenfoldError
from ...model.snapshot import Entry
from ...model.telling import Letter, layers_in_words
from ...model.times import ago
from ...model.visible import excerpt
from ..keyboard.actions import legend
from ..presenters.rows import Row, Tone, divider, labelled
from ..screens.overlays.dialogs import Confirmation, Sheet
from ..screens.overlays.waiting import wait_for

if TYPE_CHECKING:
    from ..app import SevenfoldApp

_LABEL_WIDTH = 13


@dataclass(frozen=True)
class _Choice:
    errand: str
    label: str
    """What it would do or, with no offer, why it can't."""
    offer: Callable[[], Offer] | None = None
    """Made only if it is picked, since a network has many to mail."""


class Preview(Confirmation):
    def __init__(self, letter: Letter, label: str) -> None:
        title = f"Send this to {excerpt(letter.to.name, 30)}?"
        keys = legend(yes="send", no="back", move="scroll")
        super().__init__(title, _letter_rows(letter, label), keys)


async def tell(app: "SevenfoldApp", subject: object = None) -> None:
    """`subject` is the selection: a block, an entry or a proposal."""
    try:
        app.errands.courier.check_open(app.state.agent.key)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return
    app.run_worker(_dialogue(app, subject), group="tell", exclusive=True)


async def _dialogue(app: "SevenfoldApp", subject: object) -> None:
    courier, agent = app.errands.courier, app.state.agent
    merges = app.queues[Queue.MERGE] if app.queues else []
    earlier = open_reload(app.errands.deliveries, agent.key)
    choices = await wait_for(
        app,
        "Seeing what can be told",
        lambda: [
            _choice("Reload", partial(_reload, courier, agent.key, earlier)),
            _choice("Consolidate", partial(_consolidate, courier, agent.key, subject, merges)),
            *_mails(courier, agent.key, subject),
        ],
    )
    if choices is None:
        return
    is_possible = any(choice.offer for choice in choices)
    keys = legend(close="close")
    if is_possible:
        keys = legend(move="choose", pick="show the message", close="cancel")
    title = f"Tell {excerpt(agent.name, 30)}" if is_possible else "Nothing to tell just now"
    # On a blocked merge, that merge is what the person came for.
    key: str | None = "1" if isinstance(subject, Proposal) and blocked_group(subject) else ""
    while key := await app.push_screen_wait(Sheet(title, _menu_rows(choices), keys, key or "")):
        choice = choices[int(key)]
        assert choice.offer  # No other row can be picked.
        try:
            offer = await wait_for(app, "Writing the message", choice.offer)
        except SevenfoldError as error:
            app.say(error.in_full, is_error=True)
            continue
        if offer is None:
            continue
        if await app.push_screen_wait(Preview(offer.letter, choice.label)):
            await app.errands.send(offer)
            return


def _choice(errand: str, work_out: Callable[[], tuple[str, Offer]]) -> _Choice:
    try:
        label, offer = work_out()
    except SevenfoldError as error:
        return _Choice(errand, error.in_full)
    return _Choice(errand, label, lambda: offer)


def _reload(courier: Courier, agent: str, earlier: Delivery | None) -> tuple[str, Offer]:
    offer = courier.reload(agent)
    again = f" (it was asked {ago(earlier.time)})" if earlier else ""
    return f"Load the edited {layers_in_words(offer.letter.levels)}{again}", offer


def _consolidate(
    courier: Courier, agent: str, subject: object, merges: Sequence[Proposal]
) -> tuple[str, Offer]:
    """The merge on the screen, else that of the selected entry, else the first."""
    shown = [subject] if isinstance(subject, Proposal) else []
    groups = list(filter(None, map(blocked_group, (*shown, *merges))))
    if not groups:
        raise RefusedError("No merge is blocked. It is for a codex that only the agent may edit.")
    group = next((each for each in groups if subject in each), groups[0])
    titles = " + ".join(excerpt(entry.title, 40) for entry in group)
    return f"Merge {titles}", courier.consolidate(agent, group)


def _mails(courier: Courier, agent: str, subject: object) -> Iterator[_Choice]:
    if isinstance(subject, Proposal):
        subject = subject.idea.blocks[0] if len(subject.idea.blocks) == 1 else None
    try:
        recipients = courier.recipients(agent)
        if not isinstance(subject, Block | Entry):
            raise RefusedError("Select one block, section or entry to hand to another agent.")
        for number, recipient in enumerate(recipients):
            offer = partial(courier.mail, agent, subject, recipient.name)
            if not number:
                offer()  # It refuses text that can be mailed to nobody.
            yield _Choice("Mail", f"To {recipient.name}: “{_gist(subject)}”", offer)
    except SevenfoldError as error:
        yield _Choice("Mail", error.in_full)


def _gist(subject: Block | Entry) -> str:
    if isinstance(subject, Entry):
        return excerpt(subject.title, 40)
    is_named = subject.kind in (Kind.HEADING, Kind.ENTRY)
    return excerpt(subject.headings[-1] if is_named else normalise(subject.text), 40)


def _menu_rows(choices: Sequence[_Choice]) -> list[Row]:
    rows = []
    for number, choice in enumerate(choices):
        errand = choice.errand * (not number or choices[number - 1].errand != choice.errand)
        if choice.offer is None:
            rows.append(labelled(errand, choice.label, Tone.QUIET, _LABEL_WIDTH))
        else:
            lead = ((errand.ljust(_LABEL_WIDTH), Tone.ACCENT),)
            rows.append(Row(choice.label, key=str(number), lead=lead, wrap=False))
    return rows


def _letter_rows(letter: Letter, label: str) -> list[Row]:
    return [
        Row(label, Tone.STRONG),
        Row("A running agent wakes to read it, which costs at least one model call.", Tone.QUIET),
        *(Row(caution, Tone.WARNING) for caution in letter.cautions),
        divider(letter.subject or "The message", Tone.ACCENT),
        *(Row(line, is_verbatim=True) for line in letter.text.split("\n")),
    ]
