"""Watch a one-minute story on scratch files, or take over and play."""

import contextlib
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..app.look.choice import Look
from ..app.look.glyphs import in_ascii
from ..app.startup.collector import tune_for_start
from ..model.errors import UsageError
from ..places import Places
from .look_options import add_look
from .output import emit, warn
from .terminal import has_terminal, run_app

if TYPE_CHECKING:
    from ..app.tour.app import TourApp
    from ..workspace import Workspace

_SLOWEST, _FASTEST = 0.1, 1000
_FAREWELL = """\
{outcome}
The demo's files are gone. In a project of your own:
  sevenfold          opens this screen on its agents' memory
  sevenfold status   prints the meters, and changes nothing
  sevenfold init     starts a memory, if it has none"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--speed", metavar="FACTOR", type=_speed, default=1.0, help="2 plays it twice as fast"
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--paused", action="store_true", help="wait for a key before it starts")
    start.add_argument(
        "--explore", action="store_true", help="no autopilot: the agents write, and you decide"
    )
    add_look(parser)


def run(options: Namespace) -> int:
    """The app's own options also come here, where it has found no memory to show."""
    if has_terminal():
        tune_for_start()
    from ..demo.script import LEAD
    from ..demo.stage import staged
    from ..settings import Settings, load_settings
    from ..workspace import Workspace

    given, own = vars(options), Places.at(options.folder)
    try:
        settings = load_settings(own)
    except UsageError as error:
        warn(f"sevenfold: {error.message}", "The demo goes on with the usual keys and look.")
        settings = Settings()
    apps: list[TourApp] = []

    def make_app(workspace: "Workspace", agent: str, **more: Any) -> "TourApp":
        from ..app.tour.app import TourApp
        from ..app.tour.transport import Mode, Transport

        mode = Mode.PAUSED if given.get("paused") else Mode.PLAYING
        if given.get("explore") or options.agent not in (None, LEAD):
            mode = Mode.TAKEN_OVER
        transport = Transport(given.get("speed", 1.0), mode)
        apps.append(TourApp(workspace, agent, stage=stage, transport=transport, **more))
        return apps[0]

    with staged(own.vocabularies) as stage:
        workspace = Workspace(stage.places, tokenizer=options.tokenizer)
        workspace.settings = replace(
            workspace.settings, theme=settings.theme, ascii=settings.ascii, keys=settings.keys
        )
        stage.start()
        status = run_app(
            workspace, options.agent, make_app, look=Look(options.theme, options.ascii)
        )
    if not status and apps[0].outcome:
        farewell = _FAREWELL.format(outcome=apps[0].outcome)
        emit(in_ascii(farewell) if apps[0].is_ascii else farewell)
    return status


def _speed(text: str) -> float:
    with contextlib.suppress(ValueError):
        if _SLOWEST <= float(text) <= _FASTEST:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number from {_SLOWEST} to {_FASTEST}")
