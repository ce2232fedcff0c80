"""Supervise the file-based memory of AI agents. With no command, open the app."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ..app.look.choice import Look
from ..app.startup.collector import tune_for_start
from ..model.errors import NoMemoryError, UsageError
from .look_options import add_look
from .options import add_all, add_budget, open_workspace
from .output import emit, warn
from .progress_line import with_progress
from .terminal import agrees, has_terminal, run_app

#: The first frame has only the end of a longer transcript. The rest is read behind it.
_LONGEST_LOG = 2**16


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        emit(f"sevenfold {version('sevenfold')}")
        parser.exit()


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", type=Path, help="the same as -C")
    parser.add_argument("--read-only", action="store_true", help="look, but decide nothing")
    add_all(parser)
    add_budget(parser)
    add_look(parser)
    parser.set_defaults(longest_log=_LONGEST_LOG)
    parser.add_argument("--version", action=_Version, nargs=0, default=SUPPRESS)


def run(options: Namespace) -> int:
    if has_terminal():
        tune_for_start()
    if options.path is not None:
        options.folder /= options.path
        if not options.folder.expanduser().exists():
            raise UsageError(
                f"{options.path}: no such folder or command.", "See `sevenfold --help`."
            )
    try:
        workspace = with_progress(partial(open_workspace, deleted_too=True))(options)
    except NoMemoryError as error:
        if not has_terminal():
            raise
        warn(error.message)
        warn("\n`sevenfold init` starts a memory here.")
        if agrees("Open the demo instead?"):
            from . import demo

            return demo.run(options)
        raise UsageError("No memory to show.", error.hint) from error
    return run_app(workspace, options.agent, look=Look(options.theme, options.ascii))
