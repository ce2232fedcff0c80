"""How the layers' sizes have changed over time."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from typing import Any

from ..layers import Level
from ..meters import Meter, signed
from ..quick import dataclass
from ..times import DAY, clock

RECENT_SECONDS = 7 * DAY
BLOCKS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True, slots=True)
class Sample:
    time: float
    sent: tuple[int | None, ...]
    stored: tuple[int | None, ...]
    """Both by layer. None where a figure can't be known for that time."""

    @classmethod
    def of(cls, meters: Sequence[Meter], time: float) -> "Sample":
        sent, stored = zip(*((m.prompt_tokens, m.stored_tokens) for m in meters), strict=True)
        return cls(time, sent, stored)


@dataclass(frozen=True)
class Series:
    """A figure that holds from each point until the next. It has at least one point."""

    points: tuple[tuple[float, int], ...]
    is_stored: bool = False
    is_pending: bool = False
    """Its last value is the next load's, which the running agent does not have yet."""

    @property
    def kind(self) -> str:
        return "stored" if self.is_stored else "on reload" if self.is_pending else "sent"

    @property
    def last(self) -> int:
        return self.points[-1][1]

    def at(self, time: float) -> int | None:
        number = bisect_right(self.points, time, key=lambda point: point[0])
        return self.points[number - 1][1] if number else None

    def peaks(self, start: float, end: float, count: int) -> list[int | None]:
        """The highest value in each of `count` equal stretches, and the present in the last."""
        step = (end - start) / count
        peaks = [self.at(start + number * step) for number in range(count)]
        for time, value in self.points if step else ():
            if time >= start:
                number = min(int((time - start) / step), max(count - 2, 0))
                peaks[number] = max(peaks[number] or 0, value)
        return [*peaks[:-1], self.last]

    @cached_property
    def recent(self) -> tuple[float, int]:
        """When the last week began, or the record did, and the change since."""
        start = max(self.points[0][0], self.points[-1][0] - RECENT_SECONDS)
        before = self.points[0][1] if start == self.points[0][0] else self.at(start)
        return start, self.last - (before or 0)

    def trend(self, exact: bool) -> str:
        """Such as "+1,204 since Tue"; "" if there was no change."""
        start, change = self.recent
        since = "in 7 days" if start > self.points[0][0] else f"since {clock(start)}"
        return f"{signed(change, exact)} {since}{' ↻' * self.is_pending}" if change else ""

    def sparkline(self, width: int) -> str:
        """The last values that differed, from the least of them to the most. "" if just one."""
        runs = groupby(map(itemgetter(1), reversed(self.points)))
        values = [value for value, _ in islice(runs, width)][::-1]
        low, span = min(values), max(values) - min(values)
        return "".join(BLOCKS[round((v - low) * 7 / span)] for v in values) if span else ""


@dataclass(frozen=True)
class Growth:
    samples: tuple[Sample, ...]
    """Oldest first. The last is the present, and is whole."""
    pending: frozenset[Level] = frozenset()

    @classmethod
    def until(cls, past: Sequence[Sample], meters: Sequence[Meter], now: float) -> "Growth":
        pending = frozenset(m.level for m in meters if m.paid_tokens != m.prompt_tokens)
        return cls((*past, Sample.of(meters, max(now, past[-1].time) if past else now)), pending)

    @cached_property
    def memory(self) -> Series:
        layers = (
            [n or 0 for n in column] if None in column else column
            for column in self._sent[Level.PAD :]
        )
        totals = zip(self._times, map(sum, zip(*layers, strict=True)), strict=True)
        return Series(tuple(totals), is_pending=bool(self.pending))

    def layer(self, level: Level, stored: bool | None = None) -> Series:
        """By default what it sends; for a layer that never sent anything, what it stores."""
        if stored is None:
            stored = not any(self._sent[level])
        column = (self._stored if stored else self._sent)[level]
        points = tuple(zip(self._times, column, strict=True))
        if None in column:
            points = tuple(point for point in points if point[1] is not None)
        return Series(points, stored, is_pending=level in self.pending and not stored)

    # Every write draws all the layers from up to 2,000 samples, so these are taken apart only once.

    @cached_property
    def _times(self) -> tuple[float, ...]:
        return tuple(map(attrgetter("time"), self.samples))

    @cached_property
    def _sent(self) -> list[tuple[Any, ...]]:
        return [*zip(*map(attrgetter("sent"), self.samples), strict=True)]

    @cached_property
    def _stored(self) -> list[tuple[Any, ...]]:
        return [*zip(*map(attrgetter("stored"), self.samples), strict=True)]
