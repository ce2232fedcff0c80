"""Asking the person's own model for a draft."""

from typing import TYPE_CHECKING

from ..model.layers import Level

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def draft_from_pane(app: "SevenfoldApp", level: Level, subject: object) -> None:
    raise NotImplementedError
