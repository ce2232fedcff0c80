"""Set up the hook that tells Claude Code what you decided."""

import contextlib
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..herald.answer import Late, answer
from ..model.errors import SevenfoldError, UsageError
from ..places import Places
from .options import add_json
from .output import emit, emit_json, report_crash, warn

#: Within the timeout that `install` gives the client.
DEADLINE_SECONDS = 4.0
_MOST_BYTES = 32 * 2**20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=("install", "remove"),
        help="with none, it is the hook itself: it reads Claude Code's event on stdin",
    )
    parser.add_argument("--user", action="store_true", help="for all your projects, not this one")
    parser.add_argument("--dry-run", action="store_true", help="print the diff, and write nothing")
    parser.add_argument("--yes", action="store_true", help=SUPPRESS)
    add_json(parser)


def run(options: Namespace) -> int:
    if options.action:
        return _fit(options)
    if options.user or options.dry_run or (sys.stdin and sys.stdin.isatty()):
        raise UsageError(
            "Claude Code runs `sevenfold hook` itself, with an event on stdin.",
            "To set that up, run `sevenfold hook install`; to end it, `sevenfold hook remove`.",
        )
    text = _answer(options)
    if options.json:
        emit_json({"text": text})
    elif text:
        emit(text)
    return 0


def _fit(options: Namespace) -> int:
    from ..fitter.hook import hook_step
    from .consent import offer

    places, install = Places.at(options.folder), options.action == "install"
    options.yes = True  # The command is the request, and it changes no memory file.
    step = hook_step(places, install=install, user=options.user, agent=options.agent)
    outcome = offer(step, options)
    if options.json:
        emit_json(outcome.json)
    return 0


def _answer(options: Namespace) -> str:
    """Whatever goes wrong, the agent goes on. The client keeps stderr from the model."""
    folder = None if options.folder == Path() else options.folder
    try:
        with _deadline():
            data = sys.stdin.buffer.read(_MOST_BYTES)
            return answer(data, folder, options.agent, options.tokenizer)
    except Late:
        warn(f"sevenfold hook: gave up after {DEADLINE_SECONDS:g} seconds.")
    except SevenfoldError as error:
        warn(f"sevenfold hook: {error.message}")
    except Exception as error:
        report_crash(error)
    return ""


@contextlib.contextmanager
def _deadline() -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Late

    if not hasattr(signal, "setitimer"):
        yield
        return
    earlier = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, DEADLINE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
