"""What changes all the while: the time, who is running, and the files that tell of that.

Code that reads a memory asks here, and never the clock itself. That is how `status` knows for how
long its answer holds. It asks again at each start, so this module imports next to nothing.
"""

import os
import stat
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager
    from typing import Any, ParamSpec, Protocol, TypeVar

    P = ParamSpec("P")
    T = TypeVar("T")

    class Witness(Protocol):
        def ask(self, question: Callable[..., T], *arguments: Any) -> T: ...
        def give_up(self) -> None: ...
        def aside(self) -> AbstractContextManager[None]: ...


#: The questions by name, for asking them again.
QUESTIONS: "dict[str, Callable[..., object]]" = {}
#: Whoever is noting what an answer depends on.
witness: "Witness | None" = None
_START_TIME_FIELD = 19
_HEARTBEAT_BYTES = 100
_SMALL_BYTES, _FEW_NESTS = 2**16, 50


def question(ask: "Callable[P, T]") -> "Callable[P, T]":
    """Only its result counts for a witness, and not what it looks at. It takes plain values."""
    QUESTIONS[ask.__name__] = ask

    def asked(*arguments: "Any") -> "T":
        return witness.ask(ask, *arguments) if witness else ask(*arguments)  # type: ignore[call-arg]

    return asked  # type: ignore[return-value]


def unrepeatable() -> None:
    """The next run might answer differently, or must do this work again."""
    if witness:
        witness.give_up()


def resting_on(fact: "Callable[[], object]", work: "Callable[[], T]") -> "T":
    """`work()`, whose result the question that `fact` asks settles, unless that has no reply."""
    if not (witness and fact()):
        return work()
    with witness.aside():
        result = work()
    fact()  # It must not have changed meanwhile.
    return result


def now() -> float:
    """For an answer that varies with each moment. Prefer the questions below."""
    unrepeatable()
    return time.time()


@question
def is_within(seconds: float, moment: float) -> bool:
    """Whether less than `seconds` have passed since `moment`."""
    return time.time() - moment < seconds


@question
def periods_since(moment: float, length: float) -> int:
    return int((time.time() - moment) // length)


@question
def process_start(pid: int) -> str | None:
    """When it began, which tells it from an earlier one of that number. POSIX only.

    None if there is no such process, and "" if the system does not say.
    """
    try:
        os.kill(pid, 0)
    except PermissionError:
        pass
    except (OSError, OverflowError):
        return None
    try:
        with open(f"/proc/{pid}/stat", "rb") as stream:
            return stream.read().rpartition(b")")[2].split()[_START_TIME_FIELD].decode()
    except (OSError, IndexError):
        return ""


@question
def beats(heartbeat: str, seconds: float) -> bool:
    """Whether a file that holds a Unix time holds one of the last `seconds`."""
    return (beat := last_beat(heartbeat)) is not None and time.time() - beat < seconds


def last_beat(heartbeat: str) -> float | None:
    if (data := _start_of(heartbeat, _HEARTBEAT_BYTES)) is None:
        return None
    try:
        # It is rewritten in place, so a live agent's can be caught empty.
        return float(data) if data.strip() else os.stat(heartbeat).st_mtime
    except (OSError, ValueError):
        return None


@question
def can_read(path: str) -> bool:
    return _start_of(path, 0) is not None


@question
def json_field(path: str, key: str) -> str:
    """One field of a small, shallow JSON object, spelled out. "" for any other file."""
    data = _start_of(path, _SMALL_BYTES) or b""
    if not 0 < len(data) < _SMALL_BYTES or data.count(b"[") + data.count(b"{") > _FEW_NESTS:
        return ""
    import json

    try:
        return ascii(json.loads(data.decode())[key])
    except (ValueError, TypeError, KeyError):
        return ""


@question
def has_line(path: str, line: bytes) -> bool:
    return line in (_start_of(path, -1) or b"").splitlines()


def _start_of(path: str, length: int) -> bytes | None:
    """Never waits, as for a pipe."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        with open(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)), "rb") as stream:
            return stream.read(length) or b""
    except (OSError, ValueError):
        return None
