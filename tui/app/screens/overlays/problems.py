"""The sheet of one agent's problems, from which a file can be converted to UTF-8."""

from pathlib import Path
from typing import TYPE_CHECKING

from ....curate.conversion import conversion
from ...flows.remedy import offer
from ...keyboard.actions import legend
from ...presenters.problems import problem_rows
from .dialogs import LiveSheet

if TYPE_CHECKING:
    from ...app import SevenfoldApp


class ProblemsSheet(LiveSheet):
    def __init__(self, app: "SevenfoldApp") -> None:
        super().__init__("Problems", lambda: problem_rows(app.state, app.view.trouble))
        self._sevenfold = app

    def on_mount(self) -> None:
        self.call_after_refresh(self.redraw)

    def redraw(self) -> None:
        super().redraw()
        convert = "convert" * bool(self._list.selected)
        self._list.entitle("Problems", legend(move="scroll", pick=convert, close="close"))

    def action_pick(self) -> None:
        if not (key := self._list.selected):
            self.dismiss(None)
            return
        app, path = self._sevenfold, Path(key)
        asking = offer(app, "Convert to UTF-8?", lambda: conversion(app.state, path))
        self.run_worker(asking, exclusive=True)
