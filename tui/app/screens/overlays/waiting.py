"""A wait for something that the person asked to see, with its progress and a way out."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ....model.errors import SevenfoldError
from ...background.awaited import Chore, Progress, is_large
from ...keyboard.actions import legend
from ...presenters.rows import Row, Tone, bar
from .dialogs import Sheet

if TYPE_CHECKING:
    from ...app import SevenfoldApp

T = TypeVar("T")
TICK_SECONDS = 0.2
#: How long keys are kept waiting, so that those typed ahead land on what the work brings up.
_PATIENCE_SECONDS, _PATIENCE_IF_SMALL = 0.1, 5.0
_PATIENCE_IN_A_WORKER = 0.4


def progress_row(progress: Progress) -> Row:
    what, done, total = progress
    if total < 2:
        return Row(f"{what}…", Tone.QUIET)
    said = f"{what}… {done:,} of {total:,} ", Tone.QUIET
    return Row(lead=(said, *bar(done / total, 20, Tone.ACCENT)), wrap=False)


class WaitingSheet(Sheet):
    def __init__(self, chore: Chore, task: "asyncio.Task[object]") -> None:
        super().__init__("One moment", [progress_row(chore.progress)], legend(close="cancel"))
        self._chore, self._awaited = chore, task

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)
        self._awaited.add_done_callback(lambda _: self.call_next(self._tick))

    def on_unmount(self) -> None:
        self._awaited.cancel()

    def action_pick(self) -> None:
        """There is nothing to pick, and a key that was typed ahead must not end the wait."""

    def _tick(self) -> None:
        if not self._awaited.done():
            self._list.show([progress_row(self._chore.progress)])
        elif self.is_active:
            self.dismiss("done")


async def patiently(
    app: "SevenfoldApp",
    what: str,
    work: Callable[[], T],
    then: Callable[[T], object],
    *,
    is_long: bool = False,
) -> None:
    """Do `work` off the screen's thread and hand its result to `then`, unless it is cancelled."""
    chore = Chore(what)
    task = asyncio.create_task(chore.run(work))

    def finish(answer: str | None) -> None:
        try:
            if answer:
                then(task.result())
        except SevenfoldError as error:
            app.say(error.in_full, is_error=True)

    is_long = is_long or is_large(app.state, len(app.view.states))
    await asyncio.wait([task], timeout=_PATIENCE_SECONDS if is_long else _PATIENCE_IF_SMALL)
    if task.done():
        finish("done")
    else:
        app.push_screen(WaitingSheet(chore, task), finish)


async def wait_for(app: "SevenfoldApp", what: str, work: Callable[[], T]) -> T | None:
    """The same for a worker, which leaves the app free to hear keys. None if it is cancelled."""
    chore = Chore(what)
    task = asyncio.create_task(chore.run(work))
    try:
        await asyncio.wait([task], timeout=_PATIENCE_IN_A_WORKER)
        answer = "done" if task.done() else await app.push_screen_wait(WaitingSheet(chore, task))
        return task.result() if answer else None
    finally:
        task.cancel()
