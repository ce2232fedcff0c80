"""Handing the terminal to the app."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..app.look.choice import Look
from ..app.startup.collector import spare_the_living, tune_for_start
from ..app.startup.textual_import import import_textual
from ..model.errors import UsageError

if TYPE_CHECKING:
    from ..app.app import SevenfoldApp
    from ..workspace import Workspace


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agrees(question: str) -> bool:
    sys.stderr.write(f"{question} [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def run_app(
    workspace: "Workspace",
    agent: str | None,
    make_app: "Callable[..., SevenfoldApp] | None" = None,
    *,
    look: Look | None = None,
) -> int:
    if agent and workspace.unread_agents:
        workspace.refresh()
    first = workspace.states(agent)[0]
    if not has_terminal():
        raise UsageError("The app needs a terminal.", "In a script, use `sevenfold status`.")
    tune_for_start()
    import_textual()
    from ..app.app import SevenfoldApp
    from ..app.startup.signals import ending_in_order

    at_table = workspace.everywhere and not agent
    app = (make_app or SevenfoldApp)(workspace, first.agent.key, at_table=at_table, look=look)
    with ending_in_order(app.end_soon):
        app.run()
    spare_the_living()
    return app.return_code or 0
