"""Running a command in earnest, and remembering what it printed."""

import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from .. import cache
from .answers import Slot
from .witness import Witness


class _Copying:
    def __init__(self, stream: TextIO) -> None:
        self.written: list[str] = []
        self._stream = stream

    def write(self, text: str) -> int:
        self.written.append(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def answer(slot: Slot, run: Callable[[], int]) -> int:
    """Only a plain success is remembered."""
    try:
        cache.make(slot.folder)  # First, or the run would find it missing and then make it.
    except OSError:
        return run()
    out, err, witness = _Copying(sys.stdout), _Copying(sys.stderr), Witness(slot.folder)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)), witness.looking():
        status = run()
    if status == 0 and witness.is_complete and not any(err.written):
        slot.keep("".join(out.written), witness.replies)
    return status
