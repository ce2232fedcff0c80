"""Showing what a remedy or a purge would do, and doing it if the person says yes."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...curate.remedy import Remedy
from ...model.errors import SevenfoldError
from ...model.text.removals import Removal
from ..presenters.remedies import purge_rows, remedy_rows
from ..screens.dialogs import Confirmation

if TYPE_CHECKING:
    from ..app import SevenfoldApp


async def offer(app: "SevenfoldApp", question: str, work_out: Callable[[], Remedy]) -> None:
    try:
        app.workspace.check_writable()
        remedy = await asyncio.to_thread(work_out)
        rows = await asyncio.to_thread(remedy_rows, remedy)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return

    async def answered(answer: str | None) -> None:
        if answer:
            await app.attempt(lambda: app.workspace.apply(remedy))

    app.push_screen(Confirmation(question, rows), answered)


async def offer_purge(app: "SevenfoldApp", block: Removal, done: Callable[[], None]) -> None:
    timeline = app.workspace.timeline
    try:
        app.workspace.check_writable()
        found = await asyncio.to_thread(timeline.traces_of, block)
    except SevenfoldError as error:
        app.say(error.in_full, is_error=True)
        return

    async def answered(answer: str | None) -> None:
        if answer and not await app.attempt(lambda: timeline.purge(found)):
            done()
            app.say("It is gone from the history.")

    app.push_screen(Confirmation("Purge this text?", purge_rows(found)), answered)
