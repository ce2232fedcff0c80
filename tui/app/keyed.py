"""What the app does with keys on every screen: the person's bindings, the help and the palette."""

from typing import TYPE_CHECKING, cast

from textual.app import App

from ..keys.registry import Rebound
from .actions import rebind

if TYPE_CHECKING:
    from .app import SevenfoldApp


class KeyedApp(App[None]):
    ENABLE_COMMAND_PALETTE = False

    def use_keys(self, rebound: Rebound) -> None:
        self._keymap = rebind(rebound)

    async def action_help(self) -> None:
        await cast("SevenfoldApp", self).screen.run_action("help")

    async def action_palette(self) -> None:
        pass
