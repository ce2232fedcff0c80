"""Work that is too slow for the screen's thread, and whose result it can draw without."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from ...model.progress import Cancelled, listening
from .right_of_way import give_way

T = TypeVar("T")
_MOST_KEPT = 48


class Same:
    """An input that is equal only to itself. Comparing two large ones would be work in itself."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value

    def __hash__(self) -> int:
        return id(self._value)


class Backlog:
    """Each slot keeps its latest result, with the inputs that it was worked out from."""

    def __init__(self, on_ready: Callable[[], object]) -> None:
        """`on_ready` is called from the backlog's thread, when something asked for has come."""
        self._on_ready = on_ready
        self._results: dict[Hashable, tuple[object, Any]] = {}
        self._asked: dict[Hashable, tuple[object, Callable[[], Any]]] = {}
        self._preparations: dict[str, Callable[[], object]] = {}
        self._running: Hashable = None
        self._changed = threading.Condition()
        self._is_stopped = False

    @property
    def is_idle(self) -> bool:
        """Whether all that was asked for has come."""
        return not self._asked

    def start(self) -> None:
        threading.Thread(target=self._work, name="backlog", daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()

    def has(self, slot: Hashable) -> bool:
        return slot in self._results

    def now(self, slot: Hashable, inputs: object, work: Callable[[], T]) -> T:
        """The result, worked out on the caller's thread if need be."""
        known = self._results.get(slot)
        if known is None or known[0] != inputs:
            known = inputs, work()
        self._keep(slot, known)
        return cast(T, known[1])

    def soon(self, slot: Hashable, inputs: object, work: Callable[[], T]) -> T | None:
        """The result if it is known. Until it is, the slot's previous one, or None."""
        known = self._results.get(slot)
        if known is None or known[0] != inputs:
            with self._changed:
                if slot not in self._asked or self._asked[slot][0] != inputs:
                    self._asked.pop(slot, None)
                    self._asked[slot] = inputs, work
                    self._changed.notify()
        if known is not None and isinstance(known[1], Exception):
            raise known[1]
        return known and cast(T, known[1])

    def sometime(self, name: str, work: Callable[[], object]) -> None:
        """Do it when nothing is asked for. A newer one of the same name stops and replaces it."""
        with self._changed:
            self._preparations[name] = work
            self._changed.notify()

    def _keep(self, slot: Hashable, result: tuple[object, Any]) -> None:
        with self._changed:
            self._results.pop(slot, None)
            self._results[slot] = result
            if len(self._results) > _MOST_KEPT:
                del self._results[next(iter(self._results))]

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._is_stopped or self._asked or self._preparations
                )
                if self._is_stopped:
                    return
                name = None if self._asked else next(iter(self._preparations))
                work, self._running = self._preparations.pop(name or "", self._answer), name
            give_way()
            try:
                with listening(self._pause if name else give_way):
                    work()
            except (Cancelled, Exception):  # It fails again where its result is needed.
                continue

    def _pause(self, *_report: object) -> None:
        give_way()
        if self._is_stopped or self._running in self._preparations:
            raise Cancelled
        if self._asked:
            with listening(give_way):
                self._answer()

    def _answer(self) -> None:
        """The latest first, since that is what the screen shows now."""
        with self._changed:
            slot, asked = next(reversed(self._asked.items()))
        try:
            result = asked[1]()
        except Exception as error:
            result = error
        self._keep(slot, (asked[0], result))
        with self._changed:
            if self._asked.get(slot) is asked:
                del self._asked[slot]
        self._on_ready()
