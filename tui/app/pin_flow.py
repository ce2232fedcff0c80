"""Pinning a block, so that it is never proposed."""

from typing import TYPE_CHECKING

from ..curate.pins import covered
from ..model.blocks import Block, Kind
from ..model.snapshot import Entry
from ..model.visible import counted

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def toggle_pin(app: "SevenfoldApp", subject: object) -> None:
    block = subject.block if isinstance(subject, Entry) else subject
    blocks = covered(app.state.snapshot, block) if isinstance(block, Block) else []
    if not blocks:
        app.say("Select a note or a section of the pad or the identity, or a codex entry.")
        return
    agent = app.state.agent.key

    def toggle() -> bool:
        pinned = not all(map(app.workspace.curator(agent).decisions.is_pinned, blocks))
        app.workspace.pin(agent, blocks, pinned=pinned)
        return pinned

    what = "the entry" if blocks[0].kind is Kind.ENTRY else counted(len(blocks), "block")
    if (pinned := await app.attempt(toggle)) is True:
        app.say(f"Pinned {what}: never proposed, until the text changes. P unpins.")
    elif pinned is False:
        app.say(f"Unpinned {what}.")
