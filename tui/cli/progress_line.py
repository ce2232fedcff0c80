"""One line on stderr that says how far a long command is. It leaves no trace."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import wraps
from typing import TextIO, TypeVar, cast

from ..model.progress import listening, report

_Result = TypeVar("_Result")

#: In seconds: how long a command must be silent before the line appears, and between redraws.
PATIENCE, _BETWEEN_REDRAWS = 0.5, 0.1
_BAR = 20
_HINT = "  (Ctrl-C stops)"


def with_progress(run: Callable[[Namespace], _Result]) -> Callable[[Namespace], _Result]:
    """Only where stderr is a terminal."""

    @wraps(run)
    def shown(options: Namespace) -> _Result:
        if not (sys.stderr and sys.stderr.isatty()):
            return run(options)
        line = _Line(sys.stderr)
        out, err = (cast(TextIO, _Erasing(stream, line)) for stream in (sys.stdout, sys.stderr))
        try:
            with listening(line.hear), redirect_stdout(out), redirect_stderr(err):
                report("Reading")
                return run(options)
        finally:
            line.erase()

    return shown


class _Line:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._drawn = ""
        self._due = time.monotonic() + PATIENCE

    def hear(self, what: str, done: int, total: int) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _BETWEEN_REDRAWS
        if total > 1:
            what += f" [{'#' * (_BAR * done // total):-<{_BAR}}] {done:,} of {total:,}"
        with suppress(OSError):  # A terminal that has gone is no reason to stop.
            # A line that wrapped could not be erased.
            room = (os.get_terminal_size(self._terminal.fileno()).columns or 80) - 3
            text = what if total > 1 else f"{what}..."
            self._draw(text + _HINT if len(text + _HINT) <= room else text[:room])

    def erase(self) -> None:
        self._due = time.monotonic() + PATIENCE
        if self._drawn:
            with suppress(OSError):
                self._drawn += "^C"  # As the terminal may have echoed it.
                self._draw("")

    def _draw(self, text: str) -> None:
        """With blanks and returns alone, which every terminal knows."""
        if text != self._drawn:
            width, self._drawn = len(self._drawn), text
            self._terminal.write(f"\r{text:{width}}\r{text}")
            self._terminal.flush()


class _Erasing:
    """A stream whose text never lands on the line."""

    def __init__(self, stream: TextIO, line: _Line) -> None:
        self._stream, self._line = stream, line

    def write(self, text: str) -> int:
        if text:
            self._line.erase()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)
