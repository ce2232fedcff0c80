"""From the draft key to a proposal: ask once, wait in the background, and tell how it ended."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from textual.worker import Worker

from ...curate.proposal import Proposal
from ...drafter import COMFORT, Drafter, Job, Opinion, Outcome
from ...model.blocks import Block
from ...model.errors import SevenfoldError
from ...model.layers import Level
from ...model.snapshot import Entry
from ..keyboard.actions import key_of, legend
from ..presenters.review.proposals import doing_row
from ..presenters.rows import Row, Tone, divider, labelled
from ..screens.overlays.dialogs import Confirmation, Sheet
from ..widgets.draft_line import DraftLine
from ..widgets.key_bar import KeyBar

if TYPE_CHECKING:
    from ..app import SevenfoldApp

#: How long the line tells of the end of a draft. A notice would go at the next key.
LINGER_SECONDS = 20
_TICK_SECONDS = 0.2
Asking = Callable[[Drafter], Job]
FIND_GROUPS: Mapping[str, Asking] = {"Find merge groups in the codex": Drafter.groups}


@dataclass
class _Errand:
    worker: Worker[None] | None = None
    is_waiting: bool = False
    arrived: Proposal | None = None


_ERRANDS: "WeakKeyDictionary[SevenfoldApp, _Errand]" = WeakKeyDictionary()


async def draft_from_pane(app: "SevenfoldApp", level: Level, subject: object) -> None:
    choices = dict(FIND_GROUPS) if level is Level.CODEX else {}
    block = subject.block if isinstance(subject, Entry) and subject.curated else subject
    if isinstance(block, Block):
        choices["Condense this entry"] = lambda drafter: drafter.condense([block])
    await draft(app, choices, "Select a block or a section to condense, or go to the Codex pane.")


async def draft(
    app: "SevenfoldApp",
    choices: Mapping[str, Asking],
    otherwise: str,
    heard: Callable[[Opinion], None] | None = None,
) -> None:
    """The key asks. While a draft is awaited it cancels, and once one has come it shows it."""
    errand, agent = _ERRANDS.setdefault(app, _Errand()), app.state.agent.key
    if app.last_key.is_held:
        return
    was_waiting, arrived = errand.is_waiting, errand.arrived
    if errand.worker:
        errand.worker.cancel()
    _ERRANDS[app] = errand = _Errand()
    _tell(app, None)
    if was_waiting:
        app.say(f"Cancelled. {COMFORT}")
        return
    if arrived:
        _open(app, arrived)
        return
    try:
        app.workspace.check_writable()
        drafter = await asyncio.to_thread(Drafter, app.workspace, agent)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return

    async def picked(name: str | None) -> None:
        if name:
            await _prepare(app, drafter, choices[name], heard)

    if len(choices) > 1:
        rows = [Row(name, key=name) for name in choices]
        keys = legend(move="choose", pick="ask", close="close")
        app.push_screen(Sheet(f"Ask {drafter.source.name}", rows, keys), picked)
    elif choices:
        await picked(*choices)
    else:
        app.say(otherwise)


def seen(app: "SevenfoldApp", proposal: Proposal | None) -> None:
    """The person has found the draft by themselves, so the key is free to ask again."""
    errand = _ERRANDS.get(app, _Errand())
    if errand.worker and errand.arrived and proposal and proposal.id == errand.arrived.id:
        errand.worker.cancel()
        del _ERRANDS[app]
        _tell(app, None)


async def _prepare(
    app: "SevenfoldApp", drafter: Drafter, asking: Asking, heard: Callable[[Opinion], None] | None
) -> None:
    try:
        job = await asyncio.to_thread(asking, drafter)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return

    def start() -> None:
        errand = _ERRANDS[app] = _Errand(is_waiting=True)
        errand.worker = app.run_worker(_run(app, errand, drafter, job, heard), group="draft")

    async def answered(answer: str | None) -> None:
        if not answer:
            app.say("Nothing was sent.")
        elif not await app.attempt(drafter.consent):
            start()

    if drafter.has_consent:
        start()
    else:
        keys = legend(yes="send", no="cancel", move="scroll")
        question = Confirmation("Send this to your model?", _consent(drafter, job), keys)
        app.push_screen(question, answered)


def _consent(drafter: Drafter, job: Job) -> list[Row]:
    rows = [
        labelled("To", drafter.source.destination, Tone.STRONG),
        labelled("Caution", drafter.source.reach, Tone.WARNING),
        doing_row(key_of("yes"), "Sends this now, and later drafts without asking."),
        labelled("", "Secrets are masked.", Tone.QUIET),
    ]
    for number, prompt in enumerate(job.prompts, 1):
        title = f"prompt {number} of {len(job.prompts)}, exactly as it is sent"
        rows.append(divider(title, Tone.HEADING))
        rows += (Row(line, is_verbatim=True) for line in prompt.splitlines())
    return rows


async def _run(
    app: "SevenfoldApp",
    errand: _Errand,
    drafter: Drafter,
    job: Job,
    heard: Callable[[Opinion], None] | None,
) -> None:
    cancelled, started, name = threading.Event(), time.monotonic(), drafter.source.name

    def ask() -> list[str] | SevenfoldError:
        try:
            return drafter.ask(job, cancelled)
        except SevenfoldError as error:
            return error

    asking = asyncio.ensure_future(asyncio.to_thread(ask))
    try:
        while not asking.done():
            tail = (
                f" {time.monotonic() - started:.0f} s · {key_of('draft')} cancels ",
                Tone.ACCENT,
            )
            _tell(app, _row(f"Waiting for {name} to {job.title}…", Tone.PLAIN, tail))
            await asyncio.wait([asking], timeout=_TICK_SECONDS)
    finally:
        cancelled.set()  # Quitting cancels this worker too.
    errand.is_waiting, replies = False, asking.result()
    outcome = (
        replies
        if isinstance(replies, SevenfoldError)
        else await app.attempt(lambda: _finished(job, replies))
    )
    if isinstance(outcome, SevenfoldError):
        app.clear_notifications()
        row = _row(f"{outcome.in_full} {COMFORT}", Tone.WARNING)
    else:
        errand.arrived, row = next(iter(outcome.proposals), None), _ending(name, outcome)
        if heard and outcome.opinion:
            heard(outcome.opinion)
    for _ in range(round(LINGER_SECONDS / _TICK_SECONDS)):
        _tell(app, row)
        await asyncio.sleep(_TICK_SECONDS)
    errand.arrived = None
    _tell(app, None)


def _finished(job: Job, replies: list[str]) -> Outcome:
    outcome = job.finish(replies)
    _ = [(each.id, each.receipt) for each in outcome.proposals]  # Not on the screen's time.
    return outcome


def _ending(name: str, outcome: Outcome) -> Row:
    if opinion := outcome.opinion:
        return _row(f"{name} says {opinion.verdict.label}. {outcome.remark}", Tone.GOOD)
    if not outcome.proposals:
        return _row(outcome.remark, Tone.PLAIN)
    first = outcome.proposals[0]
    text = outcome.remark or f"In the {first.idea.queue} queue: {first.receipt}."
    return _row(text, Tone.GOOD, (f" {key_of('draft')} shows it ", Tone.ACCENT))


def _row(text: str, tone: Tone, *tail: tuple[str, Tone]) -> Row:
    return Row(text, tone, lead=((" Draft  ", Tone.ACCENT),), tail=tail, wrap=not tail)


def _tell(app: "SevenfoldApp", row: Row | None) -> None:
    """On every screen that has the draft key, including one that was opened meanwhile."""
    for screen in app.screen_stack:
        lines, bars = list(screen.query(DraftLine)), list(screen.query(KeyBar))
        if row and bars and not lines and hasattr(screen, "action_draft"):
            lines = [DraftLine()]
            screen.mount(*lines, before=bars[0])
        for line in lines:
            line.tell(row)


def _open(app: "SevenfoldApp", proposal: Proposal) -> None:
    if (agent := proposal.state.agent.key) != app.state.agent.key:
        app.switch_agent(agent)
    screen = app.review_screen(proposal.idea.queue, [proposal.id])
    if app.screen is app.main:
        app.push_screen(screen)
    else:
        app.switch_screen(screen)
