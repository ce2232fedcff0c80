"""Carries out a person's decisions off the screen's thread, says so, and can take them back."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ..model.blocks import Block
from ..model.errors import SevenfoldError
from ..model.history.operation import Operation
from ..model.times import ago
from ..model.visible import excerpt
from .keyboard.actions import key_of

if TYPE_CHECKING:
    from ..curate.proposal import Proposal
    from .app import SevenfoldApp
    from .background.live import Live

T = TypeVar("T")


class Decisions:
    def __init__(self, app: "SevenfoldApp", live: "Live") -> None:
        self._app, self._live = app, live
        self.attempts = 0
        """How many are under way."""
        self._take_backs: dict[str, list[tuple[Callable[[], None], str]]] = defaultdict(list)
        """By agent, how to undo each rejection, pin or capture since the last change to a file."""
        self._made: set[int] = set()
        """The operations of this run."""

    async def attempt(self, work: Callable[[], T], comfort: str = "") -> T | SevenfoldError:
        """Run something that may write, off the screen's thread. A refusal is returned."""
        app = self._app
        self.attempts += 1
        app.watch_progress()
        try:
            result = await asyncio.to_thread(self._live.attend, work)
        except SevenfoldError as error:
            app.say(f"{error.message} {comfort or error.hint}".strip(), is_error=True)
            return error
        finally:
            self.attempts -= 1
            app.look_again()
        if isinstance(result, Operation):
            self._take_backs.clear()
            self._made.add(result.id)
            if app.screen_stack:  # The app may have closed while it was being written.
                self._announce(result)
        return result

    async def reject(self, proposal: "Proposal") -> None:
        app = self._app
        if not await self.attempt(lambda: app.workspace.reject(proposal)):
            take_back = partial(app.workspace.take_back_rejection, proposal)
            said = f"Back in its queue: {excerpt(proposal.idea.title, 50)}"
            self._take_backs[app.state.agent.key].append((take_back, said))
            app.say(f"Rejected until its text changes. {key_of('undo')} takes that back.")

    async def pin(self, blocks: Sequence[Block], *, pinned: bool = True) -> bool:
        """Whether it was done."""
        agent, workspace = self._app.state.agent.key, self._app.workspace
        if await self.attempt(lambda: workspace.pin(agent, blocks, pinned=pinned)):
            return False
        take_back = partial(workspace.pin, agent, blocks, pinned=not pinned)
        self._take_backs[agent].append((take_back, "Unpinned." if pinned else "Pinned again."))
        return True

    async def capture(self, text: str) -> None:
        app = self._app
        agent, start = app.state.agent.key, excerpt(text, 30)
        passage = await self.attempt(lambda: app.workspace.capture(agent, text))
        if isinstance(passage, Block):
            take_back = partial(app.workspace.withdraw, agent, passage)
            self._take_backs[agent].append((take_back, f"Out of the P6 queue: “{start}”"))
            app.say(f"In the P6 queue, safe from a molt: “{start}”. {key_of('p6_queue')} opens it.")

    async def undo(self) -> None:
        agent = self._app.state.agent
        if not (own := self._take_backs[agent.key]):
            await self._undo_operation(agent.name)
        elif not await self.attempt(own[-1][0]):
            self._app.say(own.pop()[1])

    async def _undo_operation(self, name: str) -> None:
        """At once if it is fresh in the person's mind. Otherwise they see it first."""
        from .flows.remedy import offer

        workspace = self._app.workspace
        found = await self.attempt(lambda: workspace.to_undo(name=name))
        if isinstance(found, SevenfoldError):
            return
        (target,) = found.operations
        if target.id in self._made:
            await self.attempt(lambda: workspace.undo(target.id, name))
        else:
            question = f"Undo “{excerpt(target.description.summary, 30)}”, of {ago(target.time)}?"
            await offer(self._app, question, lambda: workspace.timeline.undoing(found))

    def _announce(self, operation: Operation) -> None:
        from .screens.timeline import TimelineScreen

        app, told = self._app, operation.description
        effect = f"{told.token_change} tokens a turn"
        if waits_for := app.state.waits_for(operation.paths):
            effect += f", but not until {waits_for}"
        if told.undoes:
            text = f"Undid {excerpt(told.summary, 45)}: {effect}."
        elif isinstance(app.screen, TimelineScreen):
            text = f"Done: {effect}. It is now the newest operation."
        else:
            text = f"Done: {effect}. {key_of('undo')} undoes it."
        offered = [self._reload_offer()] if app.errands.after_change(told.agent) else []
        lines = [text, *offered, *operation.warnings]
        app.say("\n".join(lines), is_error=bool(operation.warnings), seconds=8 if offered else 3)

    def _reload_offer(self) -> str:
        from .screens.queues.review import ReviewScreen

        app = self._app
        if app.workspace.settings.tell_reload:
            return "It will be asked to reload in a moment."
        has_key = app.screen is app.main or isinstance(app.screen, ReviewScreen)
        offer = (
            f"{key_of('tell')}{'' if has_key else ', on the main screen,'} asks it to reload now."
        )
        return f"{offer} {app.workspace.settings.unheeded_reload}".strip()
