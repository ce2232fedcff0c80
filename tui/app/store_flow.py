"""Storing a block upward by hand."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def store_upward(app: "SevenfoldApp", subject: object) -> None:
    raise NotImplementedError
