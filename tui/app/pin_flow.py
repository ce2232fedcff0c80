"""Pinning a block, so that it is never proposed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def toggle_pin(app: "SevenfoldApp", subject: object) -> None:
    raise NotImplementedError
