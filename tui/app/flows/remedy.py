"""Showing what a remedy or a purge would do, and doing it if the person says yes."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...curate.remedy import Remedy
from ...model.history.traces import Traces
from ...model.text.removals import Removal
from ..presenters.review.remedies import purge_rows, remedy_rows
from ..presenters.rows import Row
from ..screens.overlays.dialogs import Confirmation
from ..screens.overlays.waiting import patiently

if TYPE_CHECKING:
    from ..app import SevenfoldApp


async def offer(app: "SevenfoldApp", question: str, work_out: Callable[[], Remedy]) -> None:
    def work() -> tuple[Remedy, Sequence[Row]]:
        app.workspace.check_writable()
        remedy = work_out()
        return remedy, remedy_rows(remedy)

    def ask(found: tuple[Remedy, Sequence[Row]]) -> None:
        remedy, rows = found

        async def answered(answer: str | None) -> None:
            if answer:
                await app.attempt(lambda: app.workspace.apply(remedy))

        app.push_screen(Confirmation(question, rows), answered)

    await patiently(app, "Working out the change", work, ask)


async def offer_purge(app: "SevenfoldApp", block: Removal, done: Callable[[], None]) -> None:
    timeline = app.workspace.timeline

    def work() -> Sequence[Traces]:
        app.workspace.check_writable()
        return timeline.traces_of(block)

    def ask(found: Sequence[Traces]) -> None:
        async def answered(answer: str | None) -> None:
            if answer and not await app.attempt(lambda: timeline.purge(found)):
                app.workspace.forget_cache()
                done()
                app.say("It is gone from the history.")

        app.push_screen(Confirmation("Purge this text?", purge_rows(found)), answered)

    await patiently(app, "Searching the history for it", work, ask)
