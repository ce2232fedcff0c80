"""How long work says how far it is, and how a front end stops it.

The core only reports. A front end listens, on the thread that does the work, and may draw, give
way to another thread, or raise `Cancelled`. With no listener, a report costs next to nothing.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

#: Takes what is being done, how much of it is done, and the total, which is 0 when unknown.
#: It is called thousands of times a second, so it must be cheap, and throttle what it draws.
Listener = Callable[[str, int, int], None]


class Cancelled(BaseException):
    """A listener stopped the work. Like Ctrl-C, it passes every `except Exception`."""


class _Line:
    __slots__ = ("latest", "listener")

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.latest = ("Working", 0, 0)


_line: ContextVar[_Line | None] = ContextVar("progress", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Hear this thread's reports. With None, nothing inside is heard or can be cancelled."""
    token = _line.set(_Line(listener) if listener else None)
    try:
        yield
    finally:
        _line.reset(token)


@contextmanager
def unstoppable() -> Iterator[None]:
    """What is inside is still heard, and so gives way, but can't be cancelled."""
    if (outer := _line.get()) is None:
        yield
        return

    def hear(what: str, done: int, total: int) -> None:
        with suppress(Cancelled):
            outer.listener(what, done, total)

    with listening(hear):
        report(*outer.latest)
        yield


def report(what: str, done: int = 0, total: int = 0) -> None:
    """`what` is shown as it is, so it never holds memory text. May raise `Cancelled`."""
    if line := _line.get():
        line.latest = what, done, total
        line.listener(what, done, total)


def pulse() -> None:
    """Repeat the latest report, from a loop too deep to know what it is for."""
    if line := _line.get():
        line.listener(*line.latest)


def reported(what: str, items: Collection[_Item]) -> Iterator[_Item]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        report(what, done, len(items))
        yield item


@contextmanager
def as_one_step() -> Iterator[None]:
    """Whatever reports inside only repeats the latest report, which is of the larger work."""
    line = _line.get()
    with listening((lambda *_: line.listener(*line.latest)) if line else None):
        yield


def paced(items: Iterable[_Item]) -> Iterable[_Item]:
    """The items, with a pulse before each."""
    return _pulsing(items) if _line.get() else items


def _pulsing(items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        pulse()
        yield item
