"""A window on a list of rows, with a selection. Only the rows in view are ever laid out.

A place is a row and a line of it, so nothing needs the height of the rows above.
"""

from collections.abc import Iterator, Sequence

from ..presenters.lazy_rows import keys_of
from ..presenters.rows import Row
from .layout import Line, lay_out
from .selection import successor

Place = tuple[int, int]
_MOST_LAID_OUT = 400


class Viewport:
    def __init__(self) -> None:
        self.rows: Sequence[Row] = ()
        self.cursor: int | None = None
        self.width = self.height = 0
        self._keys: Sequence[str] = ()
        self._top: Place = (0, 0)
        self._laid_out: dict[int, list[Line]] = {}

    @property
    def selected(self) -> str | None:
        return None if self.cursor is None else self._keys[self.cursor]

    @property
    def first(self) -> int:
        """The first row in view."""
        return self._top[0]

    def show(self, rows: Sequence[Row], *, afresh: bool = False) -> None:
        """New rows. Unless `afresh`, the selected one stays selected and in its place on screen."""
        before, old = self.rows, None if afresh else self.cursor
        drop = None if old is None else self._drop(old)
        self.rows, self._keys, self._laid_out = rows, keys_of(rows), {}
        self.cursor = self._keyed_from(0, 1) if old is None else successor(before, old, rows)
        if afresh:
            self._top = (0, 0)
        elif old is not None and self.cursor is not None and drop is not None:
            self._top = self._moved((self.cursor, 0), -drop)
        elif old is not None and self.cursor is not None:
            self._top = (max(self._top[0] + self.cursor - old, 0), self._top[1])
        self._settle()

    def resize(self, width: int, height: int) -> None:
        if (width, height) == (self.width, self.height):
            return
        was_in_view = self.cursor is not None and self._drop(self.cursor) is not None
        is_first = not self.height
        if width != self.width:
            self._laid_out, self._top = {}, (self._top[0], 0)
        self.width, self.height = width, height
        self._settle()
        if was_in_view or is_first:
            self._reveal()

    def select(self, key: str, *, at_top: bool = False) -> None:
        if key and key in self._keys:
            self.cursor = number = self._keys.index(key)
            if at_top:
                self._top = (number if number > 1 else 0, 0)
                self._settle()
            self._reveal()

    def step(self, direction: int) -> None:
        cursor = self.cursor
        ahead = None if cursor is None else self._keyed_from(cursor + direction, direction)
        if ahead is None or self._overflows(direction):
            self.scroll(direction)
        else:
            self.move(ahead)

    def page(self, direction: int) -> None:
        distance = direction * max(self.height - 1, 1)
        self.scroll(distance)
        if self.cursor is not None:
            landing = min(self._moved((self.cursor, 0), distance)[0], len(self.rows) - 1)
            ahead = self._keyed_from(landing, direction)
            self.move(self._keyed_from(landing, -direction) if ahead is None else ahead)

    def edge(self, direction: int) -> None:
        self.jump(float(direction > 0))
        self.move(self._keyed_from(len(self.rows) - 1 if direction > 0 else 0, -direction))

    def scroll(self, lines: int) -> None:
        self._top = self._moved(self._top, lines)
        self._settle()

    def jump(self, share: float) -> None:
        """Scroll to a share of the way down."""
        self._top = (round(len(self.rows) * min(max(share, 0), 1)), 0)
        self._settle()

    def move(self, number: int | None) -> None:
        if number is not None and number != self.cursor:
            self.cursor = number
            self._reveal()

    def keyed_at(self, y: int) -> int | None:
        """The row on a line of the window, if it can be selected."""
        number = self._moved(self._top, y)[0]
        return number if number < len(self._keys) and self._keys[number] else None

    def visible(self) -> list[tuple[Line, bool]]:
        """Each line in view, and whether it is the selected row's."""
        return [(self._lines(n)[line], n == self.cursor) for n, line in self._in_view()]

    def thumb(self) -> range:
        """The lines that a scrollbar covers: none if everything is in view."""
        if not (places := list(self._in_view())):
            return range(0)
        first, last = self._share(*places[0]), self._share(places[-1][0], places[-1][1] + 1)
        if first == 0 and last == 1:
            return range(0)
        length = max(round((last - first) * self.height), 1)
        start = round((self.height - length) * first / (first + 1 - last))
        return range(start, start + length)

    def height_at(self, width: int, most: int) -> int:
        """How many lines all the rows take, up to `most`."""
        total = 0
        for row in self.rows:
            if (total := total + len(lay_out(row, width))) >= most:
                return most
        return total

    def _share(self, number: int, line: int) -> float:
        return (number + line / len(self._lines(number))) / len(self.rows)

    def _lines(self, number: int) -> list[Line]:
        if self.width <= 0:
            return [()]
        if (lines := self._laid_out.get(number)) is None:
            if len(self._laid_out) >= _MOST_LAID_OUT:
                self._laid_out.clear()
            lines = self._laid_out[number] = lay_out(self.rows[number], self.width)
        return lines

    def _in_view(self) -> Iterator[Place]:
        (number, line), count = self._top, len(self.rows)
        for _ in range(self.height):
            if number >= count:
                return
            yield number, line
            line += 1
            if line >= len(self._lines(number)):
                number, line = number + 1, 0

    def _moved(self, place: Place, lines: int) -> Place:
        """It stops at the first line, and just after the last."""
        number, line = place[0], place[1] + lines
        while line < 0 and number > 0:
            number -= 1
            line += len(self._lines(number))
        while number < len(self.rows) and line > 0 and line >= (own := len(self._lines(number))):
            number, line = number + 1, line - own
        return number, max(line, 0) if number < len(self.rows) else 0

    def _settle(self) -> None:
        """Keep the top on a line that exists, and the window full."""
        count = len(self.rows)
        self._top = self._moved(min(self._top, (count, 0)), 0)
        if self._top > (0, 0) and count - self._top[0] <= self.height:
            self._top = min(self._top, self._moved((count, 0), -self.height))

    def _drop(self, number: int) -> int | None:
        """How far below the top a row starts. None if it is out of view."""
        if not self._top[0] <= number < self._top[0] + self.height:
            return None
        drop = sum(len(self._lines(n)) for n in range(self._top[0], number)) - self._top[1]
        return drop if drop < self.height else None

    def _keyed_from(self, start: int, direction: int) -> int | None:
        keys = self._keys
        numbers = range(start, len(keys) if direction > 0 else -1, direction) if keys else ()
        return next((number for number in numbers if keys[number]), None)

    def _overflows(self, direction: int) -> bool:
        """Whether a row taller than the view has more to show that way."""
        assert self.cursor is not None
        if (tall := len(self._lines(self.cursor))) <= self.height:
            return False
        if direction < 0:
            return self._top > (self.cursor, 0)
        return self._top < (self.cursor, tall - self.height)

    def _reveal(self) -> None:
        if (cursor := self.cursor) is None or not self.height:
            return
        if cursor > self._top[0]:
            self._top = max(self._top, self._moved((cursor + 1, 0), -self.height))
        self._top = min(self._top, (cursor, 0))
