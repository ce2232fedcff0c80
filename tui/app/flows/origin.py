"""Showing where a block came from, with a way into the timeline at that operation."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...curate.history.origins import Origin
from ...model.blocks import Block
from ...model.snapshot import Entry
from ..keyboard.actions import key_of, legend
from ..presenters.timeline import origin_rows
from ..screens.overlays.dialogs import Sheet
from ..screens.overlays.waiting import patiently
from ..screens.timeline import TimelineScreen

if TYPE_CHECKING:
    from ..app import SevenfoldApp


async def show_origins(app: "SevenfoldApp", block: Block | None, entry: Entry | None) -> None:
    if block is None:
        way_in = f"{key_of('open')} goes in"
        app.say(f"Select a block of the pad or the identity ({way_in}), or an entry.")
        return

    def picked(operation: str | None) -> None:
        if operation:
            app.push_screen(TimelineScreen(operation))

    def show(origins: Sequence[Origin]) -> None:
        keys = legend(pick="show the operation" * bool(origins[0].operation), close="close")
        app.push_screen(Sheet("Origin", origin_rows(origins, app.state.agent), keys), picked)

    trace = partial(app.workspace.timeline.origins, block, entry)
    await patiently(app, "Tracing it through the history", trace, show)
