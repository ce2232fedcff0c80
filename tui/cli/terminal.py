"""Handing the terminal to the app."""

import sys

from ..model.errors import UsageError
from ..workspace import Workspace


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agrees(question: str) -> bool:
    sys.stderr.write(f"{question} [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def run_app(workspace: Workspace, agent: str | None) -> int:
    first = workspace.states(agent)[0]
    if not has_terminal():
        raise UsageError("The app needs a terminal.", "In a script, use `sevenfold status`.")
    from ..app.app import SevenfoldApp

    app = SevenfoldApp(workspace, first.agent.key, at_table=workspace.everywhere and not agent)
    app.run()
    return app.return_code or 0
