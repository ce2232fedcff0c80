"""The `sevenfold` command: picks a command, and turns errors into exit statuses."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from ..model.errors import RefusedError, SevenfoldError
from .options import add_common
from .output import emit_json, report_crash, warn

COMMANDS = (
    *("demo", "init", "status", "check", "health", "show", "list", "search", "growth", "capture"),
    *("review", "approve", "reject", "propose", "decision", "draft", "classify", "loss", "pin"),
    *("store", "tell", "hook", "log", "origin", "undo", "restore", "dismiss", "watch", "purge"),
    "convert",
)
CRASHED, BAD_USAGE, REFUSED, INTERRUPTED = 1, 2, 3, 130
_TAKES_A_VALUE = ("-C", "--agent", "--tokenizer")


def main(argv: Sequence[str] | None = None) -> int:
    options = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except SevenfoldError as error:
        warn(f"sevenfold: {error.message}", error.hint)
        if getattr(options, "json", False):
            emit_json({"error": error.message, "hint": error.hint})
        return REFUSED if isinstance(error, RefusedError) else BAD_USAGE
    except BrokenPipeError:
        # The reader has had enough. Spare it Python's complaint at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        report_crash(error)
        return CRASHED
    return status


def _parse(argv: list[str]) -> argparse.Namespace:
    """Options may stand before the command's name or after it. With no name, the app runs."""
    words = (
        at
        for at, word in enumerate(argv)
        if not word.startswith("-") and (at == 0 or argv[at - 1] not in _TAKES_A_VALUE)
    )
    at = next(words, None)
    if at is not None and argv[at] in COMMANDS:
        name = argv.pop(at)
        command = _module(name)
        parser = argparse.ArgumentParser(f"sevenfold {name}", description=command.__doc__)
    else:
        command = _module("launch")
        listed = (f"  {name:9} {_module(name).__doc__}" for name in COMMANDS)
        parser = argparse.ArgumentParser(
            "sevenfold",
            usage="sevenfold [PATH] [options]\n       sevenfold COMMAND [options]",
            description=command.__doc__,
            epilog="commands:\n" + "\n".join(listed),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    add_common(parser)
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser.parse_intermixed_args(argv)


def _module(command: str) -> ModuleType:
    """Imported on demand, so that a command pays for no other's imports."""
    return import_module("." + {"list": "contents"}.get(command, command), __package__)
