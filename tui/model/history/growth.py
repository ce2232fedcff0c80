"""How the layers' sizes have changed over time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from ..layers import Level
from ..meters import Meter, signed
from ..quick import dataclass
from ..times import DAY, clock

RECENT_SECONDS = 7 * DAY
BLOCKS = "▁▂▃▄▅▆▇█"
#: Where each figure is among a growth's columns. The last two have one for each layer.
_TIME, _TOTAL, _SENT, _STORED = 0, 1, 2, 2 + len(Level)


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
        return _sparkline(map(itemgetter(1), reversed(self.points)), width)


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
        points = tuple(zip(self._columns[_TIME], self._columns[_TOTAL], strict=True))
        return Series(points, is_pending=bool(self.pending))

    def layer(self, level: Level, stored: bool | None = None) -> Series:
        """By default what it sends; for a layer that never sent anything, what it stores."""
        stored, column = self._column(level, stored)
        figures = zip(self._columns[_TIME], column, strict=True)
        points = tuple((time, n) for time, n in figures if n is not None)
        return Series(points, stored, is_pending=level in self.pending and not stored)

    def sparkline(self, level: Level, width: int) -> str:
        """That of `layer`, without making the series."""
        return _sparkline(reversed(self._column(level, None)[1]), width)

    def succeed(self, older: "Growth") -> None:
        """Take over the work on the samples that it shares: there can be 2,000, at every write."""
        shared = len(older.samples) - 1
        if "_columns" in vars(older) and self.samples[:-1][:shared] == older.samples[:-1]:
            parts = zip(older._columns, _columns(self.samples[shared:]), strict=True)
            vars(self)["_columns"] = [old[:shared] + new for old, new in parts]

    def _column(self, level: Level, stored: bool | None) -> tuple[bool, tuple[Any, ...]]:
        if stored is None:
            stored = not any(self._columns[_SENT + level])
        return stored, self._columns[(_STORED if stored else _SENT) + level]

    @cached_property
    def _columns(self) -> list[tuple[Any, ...]]:
        return _columns(self.samples)


def _columns(samples: Sequence[Sample]) -> list[tuple[Any, ...]]:
    rows = ((s.time, sum(filter(None, s.sent[Level.PAD :])), *s.sent, *s.stored) for s in samples)
    return [*zip(*rows, strict=True)]


def _sparkline(newest_first: Iterable[int | None], width: int) -> str:
    known = (value for value, _ in groupby(newest_first) if value is not None)
    values = [value for value, _ in islice(groupby(known), width)][::-1]
    low, span = min(values), max(values) - min(values)
    return "".join(BLOCKS[round((v - low) * 7 / span)] for v in values) if span else ""
