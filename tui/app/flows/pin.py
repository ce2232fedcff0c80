"""Pinning a block, so that it is never proposed."""

from functools import partial
from typing import TYPE_CHECKING

from ...curate.curator import Curator
from ...curate.pins import covered
from ...curate.sharing.turns import as_reviewer
from ...model.blocks import Block, Kind
from ...model.snapshot import Entry
from ...model.visible import counted
from ..keyboard.actions import key_of

if TYPE_CHECKING:
    from ..app import SevenfoldApp


async def toggle_pin(app: "SevenfoldApp", subject: object) -> None:
    block = subject.block if isinstance(subject, Entry) else subject
    blocks = covered(as_reviewer(app.state).snapshot, block) if isinstance(block, Block) else []
    if not blocks:
        app.say("Select a note or a section of the pad or the identity, or a codex entry.")
        return
    curator = await app.attempt(partial(app.workspace.curator, app.state.agent.key))
    if not isinstance(curator, Curator):
        return
    pinned = not all(map(curator.decisions.is_pinned, blocks))
    what = "the entry" if blocks[0].kind is Kind.ENTRY else counted(len(blocks), "block")
    if await app.pin(blocks, pinned=pinned):
        kept = f"Pinned {what}: never proposed, until the text changes. {key_of('pin')} unpins."
        app.say(kept if pinned else f"Unpinned {what}.")
