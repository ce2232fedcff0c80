"""From the edit key to the saved file: suspend, edit a copy, merge it with the agent's edits."""

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from ...model.blocks import Block
from ...model.errors import SevenfoldError
from .editor import EditorCopy

if TYPE_CHECKING:
    from ..app import SevenfoldApp


async def edit_in_editor(app: "SevenfoldApp", path: Path, block: Block | None) -> None:
    state, workspace = app.state, app.workspace
    try:
        passage = workspace.passage(state.agent.key, path, block)
    except SevenfoldError as error:
        app.say(error.message, is_error=True)
        return
    copy = EditorCopy(".json" if path.suffix == ".json" else ".md", passage.original)
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(SuspendNotSupported):
            stack.enter_context(app.suspend())
        # An exception that left the suspension would leave the screen dark for good.
        try:
            edited: bytes | SevenfoldError = copy.edit(workspace.places.environ)
        except SevenfoldError as error:
            edited = error
    if isinstance(edited, SevenfoldError):
        app.say(f"{edited.message} {edited.hint}", is_error=True)
    else:
        saving = partial(workspace.save_edit, state.agent.key, passage, edited)
        result = await app.attempt(saving, comfort=f"Your version is kept in {copy.path}.")
        if isinstance(result, SevenfoldError):
            return
    copy.discard()
