"""Showing a remedy's diff, and applying it if the person says yes."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..curate.remedy import Remedy
from ..model.errors import SevenfoldError
from .presenters.remedies import remedy_rows
from .screens.dialogs import Confirmation

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def offer(app: "SevenfoldApp", question: str, work_out: Callable[[], Remedy]) -> None:
    try:
        remedy = await asyncio.to_thread(work_out)
        rows = await asyncio.to_thread(remedy_rows, remedy)
    except SevenfoldError as error:
        app.say(f"{error.message} {error.hint}".strip(), is_error=True)
        return

    async def answered(answer: str | None) -> None:
        if answer:
            await app.attempt(lambda: app.workspace.apply(remedy))

    app.push_screen(Confirmation(question, rows), answered)
