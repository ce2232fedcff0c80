"""Telling a running agent something, when the person asks for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app import SevenfoldApp


async def tell(app: "SevenfoldApp", subject: object = None) -> None:
    raise NotImplementedError
