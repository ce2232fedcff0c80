"""Wiring: the workspace, the background threads and the screens."""

from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen

from ..model.history.operation import Via
from ..model.visible import visible
from .background import right_of_way
from .background.backlog import Backlog
from .background.live import Live, Queues, View
from .background.progress_poll import ProgressPoll
from .background.standings import Standings
from .decisions import Decisions
from .keyboard.key_press import KeyPress
from .keyboard.keyed import KeyedApp
from .look.choice import Look
from .look.themed import ThemedApp
from .notices import announce
from .screens.main import MainScreen
from .startup.collector import let_go_of_closed_screens, spare_the_living, tune_for_keys
from .startup.preloading import import_screens

if TYPE_CHECKING:
    from ..curate.proposal import Queue
    from ..curate.state import MemoryState
    from ..model.delivery import Delivery
    from ..workspace import Workspace
    from .desks.base import Desk
    from .flows.errands import Errands

_STYLES = Path(import_module("sevenfold.styles").__path__[0])
#: The other stylesheets are read after the first frame.
_FIRST_STYLES = ("base.tcss", "main.tcss")
#: Time for the terminal's own thread to send a frame, before background work goes on.
_SENDING_SECONDS = 0.002


class Delivered(Message):
    def __init__(self, news: View | Queues | None) -> None:
        """None says that the backlog has something to draw."""
        super().__init__()
        self.news = news

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Delivered) and self.news is None


class SevenfoldApp(ThemedApp, KeyedApp):
    TITLE = "sevenfold"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]

    def __init__(
        self,
        workspace: "Workspace",
        agent: str,
        *,
        at_table: bool = False,
        look: Look | None = None,
    ) -> None:
        settings = workspace.settings
        look = (look or Look()).over(Look(settings.theme, settings.ascii))
        super().__init__(look, css_path=[_STYLES / name for name in _FIRST_STYLES])
        self._disable_tooltips = True
        self.use_keys(settings.keys)
        self.workspace = workspace
        workspace.decide_via(Via.APP)
        self.view = View.of(workspace)
        self.last_key = KeyPress()
        self.backlog = Backlog(lambda: self._deliver(None))
        self.standings = Standings(workspace, self.backlog)
        self.growth_of, self.waiting = self.standings.growth, self.standings.waiting
        self._live = Live(workspace, agent, self._deliver)
        self._progress = ProgressPoll(self, self._live)
        self._decisions = decisions = Decisions(self, self._live)
        self.attempt, self.reject, self.undo = decisions.attempt, decisions.reject, decisions.undo
        self.pin, self.capture = decisions.pin, decisions.capture
        self._agent, self._at_table = agent, at_table
        self._queues: Queues | None = None
        self._ticket = 0
        self._desks: dict[tuple[str, Queue], Desk] = {}
        self._has_all_styles = False

    @property
    def state(self) -> "MemoryState":
        return self.view.states.get(self._agent) or next(iter(self.view.states.values()))

    @property
    def queues(self) -> Queues | None:
        """The current agent's. None until they have been worked out."""
        is_own = self._queues and self._queues.curator.state.agent.key == self.state.agent.key
        return self._queues if is_own else None

    @property
    def is_settled(self) -> bool:
        """Whether the queues are current, and the screen has worked out what it shows of them."""
        return self.are_queues_current and not getattr(self.screen, "is_working", False)

    @property
    def are_queues_current(self) -> bool:
        """Whether the queues reflect every decision made so far."""
        return (
            not self.is_writing and self.queues is not None and self.queues.ticket >= self._ticket
        )

    @property
    def is_writing(self) -> bool:
        return bool(self._decisions.attempts)

    @property
    def progress(self) -> str:
        """How far the queues have been worked out, if that is taking a while."""
        return self._progress.text

    @property
    def is_work_cancelled(self) -> bool:
        return self._live.is_cancelled

    @property
    def main(self) -> MainScreen:
        return cast(MainScreen, self.screen_stack[0])

    @cached_property
    def errands(self) -> "Errands":
        from .flows.errands import Errands

        return Errands(self)

    @property
    def deliveries(self) -> "Sequence[Delivery]":
        return self.errands.deliveries if "errands" in vars(self) else ()

    def get_driver_class(self) -> type[Driver]:
        if (given := super().get_driver_class()).__name__ != "LinuxDriver":
            return given
        from .keyboard.driver import PromptDriver

        return PromptDriver

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    def get_screen(self, *arguments: Any) -> Any:
        """Every screen but the first comes this way."""
        self.load_styles()
        return super().get_screen(*arguments)

    def load_styles(self) -> None:
        if not self._has_all_styles:
            self._has_all_styles = True
            paths = (path for path in _STYLES.glob("*.tcss") if path.name not in _FIRST_STYLES)
            self.stylesheet.read_all(sorted(paths))
            self.stylesheet.parse()

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._hurry_queues, immediate=True)
        self.screen_change_signal.subscribe(self, let_go_of_closed_screens, immediate=True)
        if self._at_table:
            self.main.action_agents(selected="")
        self.call_after_refresh(self._after_first_frame)

    def _after_first_frame(self) -> None:
        if not self.is_headless:
            tune_for_keys()
        right_of_way.claim()
        self.post_display_hook()
        self._live.start()
        self.backlog.start()
        self.backlog.sometime("imports", import_screens)
        self.backlog.sometime("styles", lambda: self.call_later(self.load_styles))
        self._progress.watch()
        if unheeded := self.workspace.settings.unheeded_keys:
            self.say(unheeded, is_error=True)

    def on_unmount(self) -> None:
        self.backlog.stop()
        self._live.stop()
        if "errands" in vars(self):
            self.errands.finish()
        self.workspace.close()

    def end_soon(self) -> None:
        """For a signal's handler, which can interrupt the event loop anywhere."""
        self._live.cancel()
        if self._loop is not None and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.exit)

    def post_message(self, message: Message) -> bool:
        """While a write waits, so do the app's messages. The key that cancels it must not."""
        is_taken = isinstance(message, events.Key) and self._progress.cancels(message.key)
        return is_taken or super().post_message(message)

    def post_display_hook(self) -> None:
        right_of_way.release_in(_SENDING_SECONDS)

    def on_key(self, event: events.Key) -> None:
        """Runs just before the key's action."""
        self.last_key = self.last_key.then(event.key, event.time)
        if not self.last_key.is_held and self._notifications:
            self.clear_notifications()

    def _deliver(self, news: View | Queues | None) -> None:
        """From any thread."""
        right_of_way.claim()
        self.post_message(Delivered(news))

    def on_delivered(self, message: Delivered) -> None:
        if not self.screen_stack:  # News can arrive while the app closes.
            return
        if isinstance(news := message.news, Queues):
            if self._queues is None and not self.is_headless:
                spare_the_living()  # The modules and the models, which stay to the end.
            self._queues = news
            self._progress.settle()
            self.backlog.sometime("counts", self.workspace.keep_counts)
        elif news is not None:
            before, self.view = self.view, news
            self.standings.follow(news)
            self._progress.watch()
            announce(self, before, news)
        self.redraw()
        self.screen.call_after_refresh(self.post_display_hook)

    def desk(self, queue: "Queue") -> "Desk":
        """It outlives the screen, so that a picked group or an edited draft is not lost."""
        from .queues import DESKS

        return self._desks.setdefault((self.state.agent.key, queue), DESKS[queue]())

    def review_screen(self, queue: "Queue", picked: Sequence[str] = ()) -> Screen[None]:
        """`picked` is a note's id, or the keys of entries, to put up first."""
        from .queues import SCREENS

        if picked:
            self.desk(queue).pick(picked)
        if self.is_work_cancelled:
            self.toggle_work()
        return SCREENS[queue](self.desk(queue), picked=bool(picked))

    def switch_agent(self, agent: str) -> None:
        self._agent = agent
        self.look_again(agent)
        self.redraw()

    def look_again(self, agent: str | None = None) -> None:
        self._ticket = self._live.request(agent)
        self._progress.settle()
        self._progress.watch()

    def watch_progress(self) -> None:
        self._progress.watch()

    def toggle_work(self) -> None:
        """Stop working out the queues, or start again."""
        if self.is_work_cancelled:
            self.look_again(self._agent)
        elif not self._live.cancel():
            self.say("Nothing is being worked out just now.")
        self.redraw()

    def say(self, text: str, *, is_error: bool = False, seconds: float = 3) -> None:
        self.clear_notifications()
        severity: SeverityLevel = "error" if is_error else "information"
        timeout = 10 if is_error else seconds
        self.notify(visible(text), severity=severity, timeout=timeout, markup=False)

    def redraw(self) -> None:
        for screen in self.screen_stack:
            if screen.is_mounted and (redraw := getattr(screen, "redraw", None)):
                redraw()

    def _hurry_queues(self, _: object) -> None:
        self._live.queues_are_shown = any(hasattr(x, "ready_at") for x in self.screen_stack)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which hold memory text."""
        import traceback

        report = "".join(traceback.format_exception(self._exception)) if self._exception else ""
        self._exit_renderables.append(Text(visible(f"Sevenfold crashed.\n\n{report}")))
        self._close_messages_no_wait()
