"""The `sevenfold` command. It imports nothing more until it knows which command is wanted."""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

COMMANDS = (
    *("demo", "init", "status", "check", "health", "show", "list", "search", "growth", "capture"),
    *("review", "approve", "reject", "propose", "decision", "draft", "classify", "loss", "pin"),
    *("store", "tell", "hook", "log", "origin", "undo", "restore", "dismiss", "watch", "purge"),
    *("convert", "keys"),
)
CRASHED, BAD_USAGE, REFUSED, INTERRUPTED = 1, 2, 3, 130
_TAKES_A_VALUE = ("-C", "--agent", "--tokenizer")
_LEAVE_NOTHING_OPEN = ("status", "show", "check", "list", "search", "hook", "review", "health")
#: Starting up makes many objects and little garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: "Sequence[str] | None" = None) -> int:
    """With no `argv`, it is the process's own command, and the process ends after it."""
    words = list(sys.argv[1:] if argv is None else argv)
    command = _take_command(words)
    try:
        if argv is not None:
            return _run(command, words)
        if command:
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        return recalled_status(words) if command == "status" else _run(command, words)
    except BrokenPipeError:
        # The reader has had enough. Spare it Python's complaint at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if argv is None and command in _LEAVE_NOTHING_OPEN:
            gc.freeze()  # Or Python walks through every object on its way out.


def recalled_status(words: list[str]) -> int:
    """`status`, from the cache if nothing that its last answer rests on has changed."""
    if os.name != "posix" or "HOME" not in os.environ or not sys.stdout or "--all" in words:
        return _run("status", words)
    from ..recall.answers import Slot

    try:
        text = (slot := Slot(words)).recall()
    except OSError:  # The current folder is gone.
        return _run("status", words)
    if text is None:
        from ..recall.answering import answer

        return answer(slot, lambda: _run("status", words))
    sys.stdout.write(text)
    sys.stdout.flush()
    return 0


def _take_command(words: list[str]) -> str | None:
    """Options may stand before the command's name or after it. With no name, the app runs."""
    for at, word in enumerate(words):
        if not word.startswith("-") and (at == 0 or words[at - 1] not in _TAKES_A_VALUE):
            return words.pop(at) if word in COMMANDS else None
    return None


def _run(command: str | None, words: list[str]) -> int:
    """Turns errors into exit statuses."""
    from ..model.errors import RefusedError, SevenfoldError
    from .options import close_workspaces
    from .output import emit_json, report_crash, warn
    from .parsing import parse

    options = parse(command, words, COMMANDS)
    try:
        status: int = options.run(options)
        sys.stdout.flush()
        if command:
            close_workspaces(options)
    except SevenfoldError as error:
        warn(f"sevenfold: {error.message}", error.hint)
        if getattr(options, "json", False):
            emit_json({"error": error.message, "hint": error.hint})
        return REFUSED if isinstance(error, RefusedError) else BAD_USAGE
    except BrokenPipeError:
        raise
    except Exception as error:
        report_crash(error)
        return CRASHED
    return status
