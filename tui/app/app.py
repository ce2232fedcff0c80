"""Wiring: the workspace, the background threads and the screens."""

import asyncio
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import ClassVar, TypeVar, cast

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen

from ..curate.proposal import Proposal, Queue
from ..curate.state import MemoryState
from ..model.blocks import Block
from ..model.errors import SevenfoldError
from ..model.history.alert import Alert
from ..model.history.growth import Growth
from ..model.history.operation import Operation, Via
from ..model.times import ago
from ..model.visible import excerpt, visible
from ..workspace import Workspace
from .desks.base import Desk
from .flows.errands import Errands
from .flows.remedy import offer
from .key_press import KeyPress
from .keyed import KeyedApp
from .live import Live, Queues, View
from .look.choice import Look
from .look.themed import ThemedApp
from .presenters.submissions import arrival
from .queues import DESKS, SCREENS
from .screens.agents import AgentsScreen
from .screens.base import LiveScreen
from .screens.dialogs import LiveSheet
from .screens.main import MainScreen
from .screens.review import ReviewScreen
from .screens.timeline import TimelineScreen

T = TypeVar("T")
_STYLES = Path(str(files("sevenfold.styles")))


class Delivered(Message):
    def __init__(self, news: View | Queues) -> None:
        super().__init__()
        self.news = news


class SevenfoldApp(ThemedApp, KeyedApp):
    TITLE = "sevenfold"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]

    def __init__(
        self, workspace: Workspace, agent: str, *, at_table: bool = False, look: Look | None = None
    ) -> None:
        settings = workspace.settings
        look = (look or Look()).over(Look(settings.theme, settings.ascii))
        super().__init__(look, css_path=sorted(_STYLES.glob("*.tcss")))
        self.use_keys(settings.keys)
        self.workspace = workspace
        workspace.decide_via(Via.APP)
        self.view = View.of(workspace)
        self._agent = agent
        self._queues: Queues | None = None
        self._live = Live(workspace, agent, lambda news: self.post_message(Delivered(news)))
        self._ticket = 0
        self._attempts = 0
        self._desks: dict[tuple[str, Queue], Desk] = {}
        self._take_backs: dict[str, list[tuple[Callable[[], None], str]]] = defaultdict(list)
        """By agent, how to undo each rejection, pin or capture since the last change to a file."""
        self._made: set[int] = set()
        """The operations of this run."""
        self.waiting: dict[str, int] = {}
        """The length of each agent's queues, as last counted."""
        self._growths: dict[str, tuple[MemoryState, Growth]] = {}
        self._at_table = at_table
        self.last_key = KeyPress()
        self.errands = Errands(self)

    @property
    def state(self) -> MemoryState:
        return self.view.states.get(self._agent) or next(iter(self.view.states.values()))

    @property
    def queues(self) -> Queues | None:
        """The current agent's. None until they have been worked out."""
        is_own = self._queues and self._queues.curator.state.agent.key == self.state.agent.key
        return self._queues if is_own else None

    @property
    def is_settled(self) -> bool:
        """Whether the queues reflect every decision made so far."""
        return not self._attempts and self.queues is not None and self.queues.ticket >= self._ticket

    @property
    def main(self) -> MainScreen:
        return cast(MainScreen, self.screen_stack[0])

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    def growth_of(self, state: MemoryState) -> Growth:
        known = self._growths.get(state.agent.key)
        if known is None or known[0] is not state:
            known = self._growths[state.agent.key] = state, self.workspace.growth(state)
        return known[1]

    def on_mount(self) -> None:
        if self._at_table:
            self.push_screen(AgentsScreen())
        self.call_after_refresh(self._live.start)

    def on_unmount(self) -> None:
        self._live.stop()
        self.errands.finish()
        self.workspace.close()

    def on_key(self, event: events.Key) -> None:
        """Runs just before the key's action."""
        self.last_key = self.last_key.then(event.key, event.time)
        if not self.last_key.is_held:
            self.clear_notifications()

    def on_delivered(self, message: Delivered) -> None:
        if isinstance(message.news, Queues):
            self._queues = message.news
        else:
            if message.news.trouble and message.news.trouble != self.view.trouble:
                self.say(message.news.trouble, is_error=True)
            elif message.news.notice and message.news.notice != self.view.notice:
                self.say(message.news.notice)
            if said := arrival(self.view, message.news, self.state.agent.key):
                self.say(said, seconds=6)
            known = {alert.id for alert in self.view.alerts}
            if fresh := [alert for alert in message.news.alerts if alert.id not in known]:
                self._raise(fresh[0])
            if message.news.revision != self.view.revision:
                self._growths.clear()
            self.view = message.news
        self.redraw()

    def desk(self, queue: Queue) -> Desk:
        """It outlives the screen, so that a picked group or an edited draft is not lost."""
        return self._desks.setdefault((self.state.agent.key, queue), DESKS[queue]())

    def review_screen(self, queue: Queue, picked: Sequence[str] = ()) -> Screen[None]:
        """`picked` is a note's id, or the keys of entries, to put up first."""
        if picked:
            self.desk(queue).pick(picked)
        return SCREENS[queue](self.desk(queue), picked=bool(picked))

    def switch_agent(self, agent: str) -> None:
        self._agent = agent
        self._ticket = self._live.request(agent)
        self.redraw()

    async def attempt(self, work: Callable[[], T], comfort: str = "") -> T | SevenfoldError:
        """Run something that may write, off the screen's thread. A refusal is returned."""
        self._attempts += 1
        try:
            result = await asyncio.to_thread(work)
        except SevenfoldError as error:
            self.say(f"{error.message} {comfort or error.hint}".strip(), is_error=True)
            return error
        finally:
            self._attempts -= 1
            self._ticket = self._live.request()
        if isinstance(result, Operation):
            self._take_backs.clear()
            self._made.add(result.id)
            self._announce(result)
        return result

    async def reject(self, proposal: Proposal) -> None:
        if not await self.attempt(lambda: self.workspace.reject(proposal)):
            take_back = partial(self.workspace.take_back_rejection, proposal)
            said = f"Back in its queue: {excerpt(proposal.idea.title, 50)}"
            self._take_backs[self.state.agent.key].append((take_back, said))
            self.say("Rejected until its text changes. u takes that back.")

    async def pin(self, blocks: Sequence[Block], *, pinned: bool = True) -> bool:
        """Whether it was done."""
        agent = self.state.agent.key
        if await self.attempt(lambda: self.workspace.pin(agent, blocks, pinned=pinned)):
            return False
        take_back = partial(self.workspace.pin, agent, blocks, pinned=not pinned)
        self._take_backs[agent].append((take_back, "Unpinned." if pinned else "Pinned again."))
        return True

    async def capture(self, text: str) -> None:
        agent, start = self.state.agent.key, excerpt(text, 30)
        passage = await self.attempt(lambda: self.workspace.capture(agent, text))
        if isinstance(passage, Block):
            take_back = partial(self.workspace.withdraw, agent, passage)
            self._take_backs[agent].append((take_back, f"Out of the P6 queue: “{start}”"))
            self.say(f"In the P6 queue, safe from a molt: “{start}”. p opens it.")

    async def undo(self) -> None:
        agent = self.state.agent
        if not (own := self._take_backs[agent.key]):
            await self._undo_operation(agent.name)
        elif not await self.attempt(own[-1][0]):
            self.say(own.pop()[1])

    async def _undo_operation(self, name: str) -> None:
        """At once if it is fresh in the person's mind. Otherwise they see it first."""
        workspace = self.workspace
        found = await self.attempt(lambda: workspace.to_undo(name=name))
        if isinstance(found, SevenfoldError):
            return
        (target,) = found.operations
        if target.id in self._made:
            await self.attempt(lambda: workspace.undo(target.id, name))
        else:
            question = f"Undo “{excerpt(target.description.summary, 30)}”, of {ago(target.time)}?"
            await offer(self, question, lambda: workspace.timeline.undoing(found))

    def say(self, text: str, *, is_error: bool = False, seconds: float = 3) -> None:
        self.clear_notifications()
        severity: SeverityLevel = "error" if is_error else "information"
        timeout = 10 if is_error else seconds
        self.notify(visible(text), severity=severity, timeout=timeout, markup=False)

    def _raise(self, alert: Alert) -> None:
        """The main screen and the timeline list it themselves."""
        if self.screen is not self.main and not isinstance(self.screen, TimelineScreen):
            self.say(f"⚠ {alert.message}. See H, on the main screen.", is_error=True)

    def _announce(self, operation: Operation) -> None:
        told = operation.description
        effect = f"{told.token_change} tokens a turn"
        if waits_for := self.state.waits_for(operation.paths):
            effect += f", but not until {waits_for}"
        if told.undoes:
            text = f"Undid {excerpt(told.summary, 45)}: {effect}."
        elif isinstance(self.screen, TimelineScreen):
            text = f"Done: {effect}. It is now the newest operation."
        else:
            text = f"Done: {effect}. u undoes it."
        offered = [self._reload_offer()] if self.errands.after_change(told.agent) else []
        lines = [text, *offered, *operation.warnings]
        self.say("\n".join(lines), is_error=bool(operation.warnings), seconds=8 if offered else 3)

    def _reload_offer(self) -> str:
        if self.workspace.settings.tell_reload:
            return "It will be asked to reload in a moment."
        has_key = isinstance(self.screen, MainScreen | ReviewScreen)
        offer = f"T{'' if has_key else ', on the main screen,'} asks it to reload now."
        return f"{offer} {self.workspace.settings.unheeded_reload}".strip()

    def redraw(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, LiveScreen | LiveSheet) and screen.is_mounted:
                screen.redraw()

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which hold memory text."""
        report = "".join(traceback.format_exception(self._exception)) if self._exception else ""
        self._exit_renderables.append(Text(visible(f"Sevenfold crashed.\n\n{report}")))
        self._close_messages_no_wait()
