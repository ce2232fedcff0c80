"""The messages sent in this run, each followed until the agent has acted on it."""

import asyncio
import contextlib
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from ...courier import Courier, Offer
from ...model.delivery import Delivery, open_reload
from ...model.errors import SevenfoldError

if TYPE_CHECKING:
    from ..app import SevenfoldApp

#: After this long the person hears that the agent has not done it. It is still followed.
PATIENCE_SECONDS = 90.0
#: Approvals that come closer together than this share one message, and so one model call.
GATHER_SECONDS = 4.0
_POLL_SECONDS, _SLOW_POLL_SECONDS = 0.4, 5.0


class Errands:
    def __init__(self, app: "SevenfoldApp") -> None:
        self._app = app
        self.courier = Courier(app.workspace)
        self.deliveries: list[Delivery] = []
        """The oldest first."""
        self._due: dict[str, float] = {}
        """By agent, when the setting will ask it to reload."""

    async def send(self, offer: Offer) -> None:
        app = self._app
        delivery = await app.attempt(lambda: self.courier.send(offer))
        if isinstance(delivery, SevenfoldError):
            return
        app.say("\n".join([delivery.announcement, *delivery.letter.cautions]), seconds=6)
        if delivery.is_new or all(d.letter != delivery.letter for d in self.deliveries):
            self.deliveries.append(delivery)
            app.run_worker(self._follow(len(self.deliveries) - 1), group="errands")
            app.redraw()

    def after_change(self, agent: str) -> bool:
        """Whether the agent could now be asked to reload. With the setting, it will be."""
        if (offer := self.courier.reload_if_due(agent)) is None:
            return False
        if self._app.workspace.settings.tell_reload:
            if agent not in self._due:
                listener = offer.letter.to.key
                self._app.run_worker(self._reload_when_due(agent, listener), group="errands")
            self._due[agent] = time.monotonic() + GATHER_SECONDS
        return True

    def finish(self) -> None:
        """The person was told that these would be asked, so quitting does not drop them."""
        for agent in self._due:
            with contextlib.suppress(SevenfoldError):
                self.courier.send(self.courier.reload(agent))

    async def _reload_when_due(self, agent: str, listener: str) -> None:
        # A request that is under way may load this change too.
        while time.monotonic() < self._due[agent] or (
            (earlier := open_reload(self.deliveries, listener)) and not earlier.is_overdue
        ):
            await asyncio.sleep(_POLL_SECONDS)
        del self._due[agent]
        if offer := self.courier.reload_if_due(agent):
            await self.send(offer)

    async def _follow(self, number: int) -> None:
        while (old := self.deliveries[number]).stage.is_open:
            await asyncio.sleep(_SLOW_POLL_SECONDS if old.is_overdue else _POLL_SECONDS)
            try:
                new = await asyncio.to_thread(self.courier.follow, old)
            except SevenfoldError:  # The main screen says why the memory can't be read.
                continue
            is_late = new.stage.is_open and time.time() - new.time > PATIENCE_SECONDS
            self.deliveries[number] = new = replace(new, is_overdue=is_late)
            if new != old:
                self._app.redraw()
                if new.is_overdue or not new.stage.is_open:
                    self._app.say(new.outcome, is_error=not new.stage.is_success, seconds=6)
