"""What the app does with keys on every screen: the person's bindings, the help and the palette."""

import asyncio
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import App
from textual.message import Message

from ...keys.registry import Rebound
from .actions import ACTIONS, BY_BINDING, Scope, action, rebind
from .key_press import REPEAT_SECONDS, KeyPress

if TYPE_CHECKING:
    from ..app import SevenfoldApp
    from .commands import Command


class KeyedApp(App[None]):
    """The help and the palette are imported when asked for, since no first frame has them."""

    ENABLE_COMMAND_PALETTE = False
    OWN_SCOPES: ClassVar[tuple[Scope, ...]] = ()
    """Keys that the app handles by itself, for the help to list."""

    _pressed_at = 0.0
    _latest = KeyPress()
    """The last to come from the terminal, which may still wait for its turn."""
    clicked_at = 0.0
    """Textual stamps a click when it handles it, which may be long after the button was let go."""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent) and not self._screen_stack:
            return  # It was on its way when the app began to end.
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._pressed_at = event.time
        elif isinstance(event, events.MouseUp) and not event.is_forwarded:
            self.clicked_at = event.time
        elif isinstance(event, events.Key) and await self._is_first_repeat(event):
            cast("SevenfoldApp", self).last_key = KeyPress(event.key, event.time)
        await super().on_event(event)

    def post_message(self, message: Message) -> bool:
        if isinstance(message, events.Key) and not message.is_forwarded:
            self._latest = self._latest.then(message.key, message.time)
        return super().post_message(message)

    async def _is_first_repeat(self, event: events.Key) -> bool:
        """A key that decides, soon after itself, waits a moment to see whether it is held down."""
        if not cast("SevenfoldApp", self).last_key.may_repeat_as(event.key, event.time):
            return False
        bound = self.active_bindings.get(event.key)
        if not (own := BY_BINDING.get((bound and bound.binding.id) or "")) or not own.row.decides:
            return False
        await asyncio.sleep(event.time + REPEAT_SECONDS - Message().time)
        return self._latest.key == event.key and self._latest.is_held

    def use_keys(self, rebound: Rebound) -> None:
        self._keymap = rebind(rebound)

    def action_help(self) -> None:
        from ..presenters.help import help_sections
        from ..screens.overlays.help import HelpScreen
        from .availability import Offered, offered, scope_of

        app, screen = cast("SevenfoldApp", self), self.screen
        if isinstance(screen, HelpScreen):
            screen.dismiss()
            return
        scope, level = scope_of(screen), app.main.level if screen is app.main else None
        own = [Offered(each, "") for each in ACTIONS if each.scope in self.OWN_SCOPES]
        sections = help_sections(scope, level, offered(screen) + own, app.workspace.counting_method)
        self.push_screen(HelpScreen(scope if level is None else f"{level.title} pane", sections))

    async def action_palette(self) -> None:
        from ..screens.overlays.palette import Palette
        from .commands import commands

        app, screen = cast("SevenfoldApp", self), self.screen
        if isinstance(screen, Palette):
            screen.dismiss(None)
            return

        async def picked(command: "Command | None") -> None:
            if command:
                # The palette's keys pass the app by. If this one is still down, it now repeats.
                key = action(Scope.PALETTE, "submit").keys.split(",")[0]
                app.last_key = KeyPress(key, Message().time)
                await command.run()

        self.clear_notifications()
        await self.push_screen(Palette(commands(app, screen, self._pressed_at)), picked)
