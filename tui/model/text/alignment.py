"""Which lines of one version of a file are still in another.

Equal text is not enough: "Backups: none" under another heading is another statement.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from itertools import groupby

from ..blocks import Block, Kind, parse
from ..patterns import lazy
from .diff import hunks
from .encodings import readable
from .lines import BOM, with_ends

# A fence's marker or a table's rule belongs to its own block, and to no other.
_SCAFFOLDING = lazy(rb"\s*+(?:```|~~~|[-|:\s]*$)")
# With this many bytes, text is taken to mean the same wherever it stands.
_TELLING = 24


def bare_lines(data: bytes | None) -> list[bytes]:
    """In UTF-8, without line ends or a byte-order mark: a change of those removes nothing."""
    lines = with_ends(readable(data or b"").removeprefix(BOM))
    return [line.rstrip().encode(errors="replace") for line in lines]


def blocks_of(data: bytes | None) -> tuple[Block, ...]:
    return parse(readable(data or b""))


class Version:
    """A file's lines by their index, each with the block that it lies in."""

    def __init__(self, data: bytes | None) -> None:
        self.lines, self.blocks = bare_lines(data), blocks_of(data)
        self.block_at = {n: b for b in self.blocks for n in self.span(b) if self.lines[n]}
        headings = [block for block in self.blocks if block.kind is Kind.HEADING]
        has_title = [h for h in headings if h.depth == 1] == headings[:1] != []
        self.title = headings[0] if has_title else None
        self.heading_lines = [heading.line - 1 for heading in headings]

    def span(self, block: Block) -> range:
        return range(block.line - 1, min(block.last_line, len(self.lines)))

    def is_heading(self, number: int) -> bool:
        return self.block_at[number].kind is Kind.HEADING

    def trail(self, number: int) -> tuple[str, ...]:
        """The headings above a line, but for the file's title."""
        return self.block_at[number].headings[self.title is not None :]

    def path_to(self, heading: int) -> Hashable:
        return self.trail(heading), self.lines[heading]

    def section(self, number: int) -> int:
        """The line of the nearest heading at or above a line, or -1."""
        count = bisect_right(self.heading_lines, number)
        return self.heading_lines[count - 1] if count else -1

    def in_block(self, number: int) -> Hashable:
        """A line, and as much of its block as gives it its meaning."""
        block, line = self.block_at[number], self.lines[number]
        if self.is_scaffolding(number):
            return line, block.text
        is_bullet = block.kind is Kind.BULLET
        return line, self.lines[block.line - 1] if is_bullet else block.kind is Kind.FENCE

    def is_scaffolding(self, number: int) -> bool:
        return bool(_SCAFFOLDING.match(self.lines[number]))

    def goes_on(self, number: int) -> bool:
        """Whether the next line that is not blank belongs to a block that began earlier."""
        ahead = self.next_from(number)
        return ahead is not None and self.block_at[ahead].line - 1 < number

    def gap(self, number: int) -> int:
        """How many blank lines stand before a line."""
        return next((n for n in range(number) if self.lines[number - 1 - n]), number)

    def next_from(self, start: int) -> int | None:
        return next((n for n in range(start, len(self.lines)) if self.lines[n]), None)


def align(old: Version, new: Version, in_place: Container[object] = ()) -> dict[int, int]:
    """Where each line is now. One that is `in_place` counts only under its own headings."""
    found = _headings(old, new, in_place)
    # The text of a heading that has gone falls to the section above.
    fallen, above = {-1: -1}, -1
    for number in old.heading_lines:
        fallen[number] = above = found.get(number, above)

    def old_place(number: int) -> Hashable:
        own = old.section(number)
        is_homeless = own >= 0 and own not in found and number in in_place
        return None if is_homeless else fallen[own], old.in_block(number)

    sources, places = ([n for n in v.block_at if v.section(n) != n] for v in (old, new))
    found.update(
        list(_pairs(sources, places, old_place, lambda n: (new.section(n), new.in_block(n))))
    )
    taken = set(found.values())
    sources = [n for n in _statements(old) if n not in found and n not in in_place]
    places = [n for n in _statements(new) if n not in taken]
    moved = sorted(_pairs(sources, places, old.lines.__getitem__, new.lines.__getitem__))
    for number, place in moved:
        # A line that has only lost its parent has not moved.
        first = new.block_at[place].line - 1
        if fallen[old.section(number)] == new.section(place) and (first == place or first in taken):
            found[number] = place
            taken.add(place)
    for _, run in groupby(
        enumerate(moved), lambda step: (step[1][0] - step[0], step[1][1] - step[0])
    ):
        pairs = [pair for _, pair in run]
        if sum(len(old.lines[number]) for number, _ in pairs) >= _TELLING:
            found.update(pairs)
    found.update(_scaffolding(old, new, found))
    return found


def _headings(old: Version, new: Version, in_place: Container[object]) -> dict[int, int]:
    """One with other parents than before still counts, unless they are new."""
    found = dict(_pairs(old.heading_lines, new.heading_lines, old.path_to, new.path_to))
    taken = set(found.values())
    known = {new.trail(place) for place in taken} | {()}
    sources = [n for n in old.heading_lines if n not in found and n not in in_place]
    places = [n for n in new.heading_lines if n not in taken]
    for number, place in sorted(
        _pairs(sources, places, old.lines.__getitem__, new.lines.__getitem__)
    ):
        if new.trail(place)[:-1] in known:
            found[number] = place
            known.add(new.trail(place))
    if old.title and new.title and new.title.line - 1 not in found.values():
        found.setdefault(old.title.line - 1, new.title.line - 1)
    return found


def _statements(version: Version) -> Iterator[int]:
    return (n for n in version.block_at if not (version.is_heading(n) or version.is_scaffolding(n)))


def _pairs(
    sources: Sequence[int],
    places: Sequence[int],
    old_key: Callable[[int], Hashable],
    new_key: Callable[[int], Hashable],
) -> Iterator[tuple[int, int]]:
    """Lines with equal keys: first those in the same order, then those that have moved."""
    differences = hunks(list(map(old_key, sources)), list(map(new_key, places)))
    went = [n for hunk in differences for n in sources[hunk.start : hunk.stop]]
    came = [n for hunk in differences for n in places[hunk.new_start : hunk.new_stop]]
    yield from zip(sorted(set(sources) - set(went)), sorted(set(places) - set(came)), strict=True)
    elsewhere = defaultdict(list)
    for number in reversed(came):
        elsewhere[new_key(number)].append(number)
    yield from ((n, alike.pop()) for n in went if (alike := elsewhere[old_key(n)]))


def _scaffolding(old: Version, new: Version, found: dict[int, int]) -> list[tuple[int, int]]:
    """A block's markers are those of the block that has some of its text."""
    pairs: list[tuple[int, int]] = []
    taken = set(found.values())
    for block in old.blocks:
        span = [n for n in old.span(block) if old.lines[n]]
        markers = [n for n in span if n not in found and old.is_scaffolding(n)]
        if markers and (there := next((found[n] for n in span if n in found), None)) is not None:
            free = [n for n in new.span(new.block_at[there]) if n not in taken]
            pairs += (
                own := list(_pairs(markers, free, old.lines.__getitem__, new.lines.__getitem__))
            )
            taken.update(place for _, place in own)
    return pairs
