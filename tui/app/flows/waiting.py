"""Work between two dialogs. If it takes a while, the person sees how far it is, and can stop it."""

import asyncio
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ...model.progress import Cancelled, listening
from ..background.right_of_way import give_way
from ..keyboard.actions import legend
from ..presenters.rows import Row
from ..screens.dialogs import LiveSheet

if TYPE_CHECKING:
    from ..app import SevenfoldApp

T = TypeVar("T")
_PATIENCE_SECONDS, _TICK_SECONDS = 0.4, 0.1


class Waiting(LiveSheet):
    def __init__(self, doing: str, progress: Callable[[], str]) -> None:
        super().__init__(doing, lambda: [Row(progress())])
        self._list.entitle(doing, legend(close="cancel"))

    def action_pick(self) -> None:
        """A key that was meant for the next dialog must not cancel it."""


async def wait_for(app: "SevenfoldApp", doing: str, work: Callable[[], T]) -> T | None:
    """None if the person cancelled it. For a worker, since the app must be free to hear keys."""
    cancelled, report = threading.Event(), ("Working", 0, 0)

    def heard(what: str, done: int, total: int) -> None:
        nonlocal report
        report = what, done, total
        give_way()
        if cancelled.is_set():
            raise Cancelled

    def run() -> T | None:
        try:
            with listening(heard):
                return work()
        except Cancelled:
            return None

    def progress() -> str:
        what, done, total = report
        return f"{what}… {done:,} of {total:,}" if total else f"{what}…"

    task = asyncio.ensure_future(asyncio.to_thread(run))
    try:
        await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
        if not task.done():
            await app.push_screen(sheet := Waiting(doing, progress))
            # The help or the palette may be lying over it.
            while sheet in app.screen_stack and not (task.done() and app.screen is sheet):
                sheet.redraw()
                await asyncio.sleep(_TICK_SECONDS)
            if app.screen is not sheet:
                return None
            await app.pop_screen()
        return task.result()
    finally:
        cancelled.set()
