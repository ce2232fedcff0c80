"""A long text in pieces that its next version shares, so that only the changed ones are scanned."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import AnyStr, Generic, TypeVar, cast

from ..patterns import lazy

T = TypeVar("T")

#: A shorter text is scanned whole, and nothing is kept of it.
LONG = 4096
_SHORTEST_PIECE = 2048
_MOST_TEXTS = 16
# No line runs on into a bullet or a heading, unless it is the first of a fence.
# Nor does a line of JSON run on into the next record of a list.
_BOUNDARY = lazy(r"\n(?=[-*] |#|(?<=\},\n) +\{\n)")
_OPENING = 100


class Latest(Generic[T]):
    """What was last worked out for each of a few files."""

    def __init__(self) -> None:
        self._values: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, name: Hashable) -> T | None:
        return self._values.get(name)

    def keep(self, name: Hashable, value: T) -> T:
        with self._lock:
            self._values.pop(name, None)
            self._values[name] = value
            if len(self._values) > _MOST_TEXTS:
                del self._values[next(iter(self._values))]
        return value


class Piece:
    """Whole lines, and what has been worked out from them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.count("\n")
        self._derived: dict[object, object] = {}

    def derive(self, work: Callable[[str], T]) -> T:
        if work not in self._derived:
            self._derived[work] = work(self.text)
        return cast(T, self._derived[work])

    def by_line(self, find: Callable[[str], Iterable[str]]) -> list[tuple[str, int]]:
        if find not in self._derived:
            lines = enumerate(self.text.split("\n"), 1)
            found = ((each, number) for number, line in lines for each in find(line))
            self._derived[find] = list(dict.fromkeys(found))
        return cast(list[tuple[str, int]], self._derived[find])


_PIECES: Latest[list[Piece]] = Latest()


def pieces_of(name: Hashable, text: str) -> list[Piece]:
    """They are the last text's of that name, as far as the two agree."""
    if len(text) < LONG:
        return [Piece(text)]
    old, start, stop = _PIECES.get(name) or [], 0, len(text)
    head, tail = list[Piece](), list[Piece]()
    for piece in old:
        end = start + len(piece.text)
        if not (text.startswith(piece.text, start) and (end == stop or _is_boundary(text, end))):
            break
        head.append(piece)
        start = end
    # A short one is cut again with what follows, or each append would leave one behind.
    if head and start < stop and len(head[-1].text) < _SHORTEST_PIECE:
        start -= len(head.pop().text)
    for piece in reversed(old[len(head) + 1 :]):
        if not (
            text.endswith(piece.text, start, stop) and _is_boundary(text, stop - len(piece.text))
        ):
            break
        tail.append(piece)
        stop -= len(piece.text)
    middle = _recut(text, start, stop, old[len(head) : len(old) - len(tail)])
    return _PIECES.keep(name, [*head, *middle, *reversed(tail)])


def by_line(
    name: Hashable, text: str, find: Callable[[str], Iterable[str]]
) -> list[tuple[str, int]]:
    """What `find` finds in each line, with the line's number."""
    found, above = list[tuple[str, int]](), 0
    for piece in pieces_of(name, text):
        found += [(each, above + number) for each, number in piece.by_line(find)]
        above += piece.lines
    return found


def common_ends(old: AnyStr, new: AnyStr) -> tuple[int, int]:
    """How many characters two texts share at their start, and then at their end."""
    head = _longest(min(len(old), len(new)), lambda a, b: new.startswith(old[a:b], a))
    return head, _longest(
        min(len(old), len(new)) - head,
        lambda a, b: new.endswith(old[len(old) - b : len(old) - a], 0, len(new) - a),
    )


def halfway(old: str, new: str) -> list[str]:
    """Where two edits lie far apart, as when a note moves, the text with only the first."""
    head, tail = common_ends(old, new)
    middle, changed = (head + len(old) - tail) // 2, len(old) - tail - head
    at = new.find(old[middle : middle + _OPENING], head) if changed > LONG else -1
    if at < 0:
        return []
    between = new[:at] + old[middle:]
    steps = (len(between) - sum(common_ends(between, each)) for each in (old, new))
    return [between] * (sum(steps) < changed * 3 // 4)


def _longest(most: int, agree: Callable[[int, int], bool]) -> int:
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if agree(low, middle) else (low, middle - 1)
    return low


def _is_boundary(text: str, at: int) -> bool:
    if at < 1 or not _BOUNDARY.match(text, at - 1):
        return False
    return "```" not in text[text.rfind("\n", 0, at - 1) + 1 : at]


def _recut(text: str, start: int, stop: int, old: list[Piece]) -> Iterator[Piece]:
    """Between two edits that lie far apart, the old pieces are found again."""
    known = {each.text[:_OPENING]: each for each in old if len(each.text) >= _SHORTEST_PIECE}
    at = start
    while known and (found := _BOUNDARY.search(text, at, stop)):
        at = found.end()
        piece = known.get(text[at : at + _OPENING])
        if piece and text.startswith(piece.text, at, stop) and _is_boundary(text, at):
            end = at + len(piece.text)
            if end == stop or _is_boundary(text, end):
                yield from (*_cut(text, start, at), piece)
                start, at = end, end - 1
    yield from _cut(text, start, stop)


def _cut(text: str, start: int, stop: int) -> Iterator[Piece]:
    at = start + _SHORTEST_PIECE
    while found := _BOUNDARY.search(text, at, stop):
        at = found.end()
        if _is_boundary(text, at):
            yield Piece(text[start:at])
            start, at = at, at + _SHORTEST_PIECE
    if start < stop:
        yield Piece(text[start:stop])
