"""Markdown as blocks, the unit of curation. Each block knows where it lies in its file."""

import hashlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count, pairwise, takewhile
from pathlib import Path
from typing import Any

from .extents import BULLET as BULLET
from .extents import WRAPPED_WIDTHS, extent, front_matter_end, heading_of
from .extents import Kind as Kind
from .extents import columns as columns
from .progress import pulse
from .quick import dataclass
from .text.annotations import unannotated
from .text.lines import BOM as BOM
from .text.lines import with_ends
from .text.pieces import LONG, Latest, common_ends, halfway

_BETWEEN_PULSES = 64
STRUCTURE = (Kind.FRONT_MATTER, Kind.HEADING, Kind.COMMENT, Kind.DIVIDER)


@dataclass(frozen=True, slots=True)
class Block:
    id: str
    """Its file, its normalised text and which repeat of that text it is. Never a position."""
    path: Path
    kind: Kind
    text: str
    """With LF line ends and no last newline."""
    start: int = 0
    end: int = 0
    """Offsets in the file's text. They include the last line's end."""
    line: int = 1
    last_line: int = 1
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first. A heading ends its own list."""
    depth: int = 0
    """A heading's level."""

    @property
    def is_note(self) -> bool:
        """Whether it says something, as opposed to giving the file its shape."""
        return self.kind not in STRUCTURE


#: Of a long file, the last version parsed and the one that it was parsed by.
_PARSED: Latest[list[tuple[str, tuple[Block, ...]]]] = Latest()


def digest(*parts: object) -> str:
    joined = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.sha256(joined).hexdigest()[:20]


def without_marker(text: str) -> str:
    marker = BULLET.match(text)
    return text[marker.end() :] if marker else text


def unwrapped(text: str) -> str:
    """The text apart from its bullet and its wrapping. Ids are made of this."""
    return " ".join(without_marker(text).split())


def normalise(text: str) -> str:
    """What the text says: it is unwrapped, and without its annotations."""
    return unwrapped(unannotated(text))


def is_caption(blocks: Sequence[Block]) -> bool:
    """Whether these open with one short line above a heading, which titles the file."""
    kinds = [block.kind for block in blocks[:2]]
    is_placed = kinds == [Kind.PARAGRAPH, Kind.HEADING] and blocks[0].line == blocks[0].last_line
    return is_placed and len(blocks[0].text) < WRAPPED_WIDTHS.stop


def parse(text: str, path: Path = Path()) -> tuple[Block, ...]:
    """Split a file into blocks. Only blank lines and a byte-order mark lie between them.

    Of a long file, only what differs from its last version is parsed.
    """
    if len(text) < LONG:
        return _whole(text, path)
    # Proposals each differ from one version, and twice as much from each other.
    known = sorted(_PARSED.get(path) or [], key=lambda x: -sum(common_ends(x[0], text)))
    if not known:
        return _PARSED.keep(path, [(text, _whole(text, path))])[0][1]
    old_text, blocks = known[0]
    for older, newer in pairwise([old_text, *halfway(old_text, text), text]):
        blocks = _again(older, blocks, newer, path)
    if old_text != text:
        _PARSED.keep(path, [(text, blocks), known[0]])
    return blocks


def _whole(text: str, path: Path) -> tuple[Block, ...]:
    return tuple(_parsed(text, path, int(text.startswith(BOM)), 1, _Trail(), set()))


class _Trail:
    """The headings above a place."""

    def __init__(self, above: Sequence[Block] = ()) -> None:
        self.steps: list[tuple[int, str]] = []
        for block in reversed(above):
            if block.depth and (not self.steps or block.depth < self.steps[0][0]):
                self.steps.insert(0, (block.depth, block.headings[-1]))
                if len(block.headings) == 1:
                    break
        self.headings = tuple(title for _, title in self.steps)

    def enter(self, depth: int, title: str) -> None:
        self.steps = [*(step for step in self.steps if step[0] < depth), (depth, title)]
        self.headings = tuple(title for _, title in self.steps)


def _parsed(
    text: str, path: Path, start: int, line: int, trail: _Trail, taken: set[str]
) -> Iterator[Block]:
    """The blocks from the offset `start`, on that `line`. Those above it have `taken` some ids."""
    if "\r" in text:
        raw, newline = with_ends(text[start:]), 0
        lines = [each.rstrip("\r\n") for each in raw]
    else:  # The same, several times sooner. Each line is then one character longer than it looks.
        raw, newline = text[start:].removesuffix("\n").split("\n"), 1
        lines = raw
    repeats: dict[str, int] = {}
    name, first = str(path), 0
    while first < len(lines):
        if not lines[first].strip():
            start, first = start + len(raw[first]) + newline, first + 1
            continue
        stop = front_matter_end(lines) if line + first == 1 else 0
        kind, stop = (Kind.FRONT_MATTER, stop) if stop else extent(lines, first)
        depth = 0
        if kind is Kind.HEADING:
            depth, title = heading_of(lines[first:stop])
            trail.enter(depth, title)
        body = "\n".join(lines[first:stop])
        number = repeats.get(plain := unwrapped(body), 0)
        while (block_id := digest(name, plain, number)) in taken:
            number += 1
        repeats[plain] = number + 1
        end = min(sum(map(len, raw[first:stop]), start + newline * (stop - first)), len(text))
        place = start, end, line + first, line + stop - 1
        yield Block(block_id, path, kind, body, *place, trail.headings, depth)
        start, first = end, stop
        if kind is Kind.HEADING or not stop % _BETWEEN_PULSES:
            pulse()


def _again(old_text: str, old: tuple[Block, ...], text: str, path: Path) -> tuple[Block, ...]:
    """A file's blocks by those of its last version."""
    if text == old_text:
        return old
    head, tail = common_ends(old_text, text)
    kept = _undisturbed(old, head, old_text)
    start = (old[kept].start, old[kept].line) if kept else (int(text.startswith(BOM)), 1)
    blocks, shift = list(old[:kept]), len(text) - len(old_text)
    trail, taken = _Trail(blocks), {block.id for block in blocks}
    for block in _parsed(text, path, *start, trail, taken):
        blocks.append(block)
        if block.start <= len(text) - tail or block.line == 1:
            continue
        at = bisect_left(old, block.start - shift, key=lambda each: each.start)
        if 0 < at < len(old) and old[at].start == block.start - shift:
            ids = _renumbered(old[kept : at + 1], blocks[kept:], taken, old[at + 1 :])
            rest = _under(trail, _Trail(old[: at + 1]), old[at + 1 :])
            return (*blocks, *_shifted(rest, ids, shift, block.line - old[at].line))
    return tuple(blocks)


def _undisturbed(old: tuple[Block, ...], head: int, text: str) -> int:
    """How many blocks end where they did, whatever follows the first `head` characters."""
    kept = max(bisect_left(old, head, key=lambda block: block.end) - 1, 0)
    # Front matter and a comment are known for what they are by a later line, however far off.
    if kept and old[0].kind is not Kind.FRONT_MATTER and old[0].text.startswith("---"):
        return 0
    for number, block in enumerate(old[:kept] if "<!--" in text else ()):
        if block.kind is not Kind.COMMENT and block.text.lstrip(" ").startswith("<!--"):
            return number
    return kept


def _under(trail: _Trail, was: _Trail, blocks: Sequence[Block]) -> list[Block]:
    """With the headings that they now lie under, which soon are those that they had."""
    found = list(blocks)
    for at, block in enumerate(blocks):
        if block.depth:
            trail.enter(block.depth, block.headings[-1])
            was.enter(block.depth, block.headings[-1])
        if trail.steps == was.steps and trail.headings == block.headings:
            break
        found[at] = replace(block, headings=trail.headings)
    return found


class _Unfrozen:
    """A block in the making. A frozen one takes three times as long to fill in."""

    __slots__ = Block.__slots__


def _shifted(blocks: Sequence[Block], ids: dict[str, str], by: int, lines: int) -> list[Block]:
    """Each proposal shifts half a pad, which is most of what it costs beside a long one."""
    copies = []
    for old in blocks:
        new: Any = _Unfrozen()
        new.id, new.path, new.kind = ids.get(old.id, old.id) if ids else old.id, old.path, old.kind
        new.text, new.headings, new.depth = old.text, old.headings, old.depth
        new.start, new.end = old.start + by, old.end + by
        new.line, new.last_line = old.line + lines, old.last_line + lines
        new.__class__ = Block
        copies.append(new)
    pulse()
    return copies


def _renumbered(
    went: Sequence[Block], came: Sequence[Block], above: set[str], rest: Sequence[Block]
) -> dict[str, str]:
    """The new ids of those blocks of the rest that repeat a text which has come or gone."""
    old, new, later = ({block.id for block in each} for each in (went, came, rest))
    ids, unmatched = {}, old ^ new
    for plain in {unwrapped(block.text) for block in (*went, *came) if block.id in unmatched}:
        id_of = cache(partial(digest, came[0].path, plain))
        first, now = (
            next(n for n in count() if id_of(n) not in above and id_of(n) not in own)
            for own in (old, new)
        )
        for number in count(first):
            if id_of(number) not in later:
                break
            ids[id_of(number)] = id_of(number - first + now)
    return ids


def identified(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """A file's blocks with the ids that their texts give them, after some were regrouped."""
    repeats: Counter[str] = Counter()
    found = []
    for block in blocks:
        plain = unwrapped(block.text)
        place = block.start, block.end, block.line, block.last_line, block.headings, block.depth
        block_id = digest(block.path, plain, repeats[plain])
        found.append(Block(block_id, block.path, block.kind, block.text, *place))
        repeats[plain] += 1
    return tuple(found)


def section_of(heading: Block, below: Iterable[Block]) -> list[Block]:
    """Those of the blocks after a heading that are in its section, subsections included."""
    return list(takewhile(lambda block: not 0 < block.depth <= heading.depth, below))
