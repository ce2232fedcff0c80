"""Line differences, and the unified diff that a person approves."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ..change import Edit
from ..progress import pulse
from ..quick import dataclass
from .encodings import decode, is_utf8_text, readable
from .lines import BOM, to_lf, usual_end, with_ends
from .pieces import LONG, common_ends

_CONTEXT = 2
# The exact comparison takes a bit of memory for each pair of lines.
_MOST_PAIRS = 20_000**2


@dataclass(frozen=True, slots=True)
class Hunk:
    """Old lines `start:stop` became new lines `new_start:new_stop`."""

    start: int
    stop: int
    new_start: int
    new_stop: int


def split_lines(data: bytes | None) -> list[bytes]:
    return (data or b"").splitlines(keepends=True)


def filled_lines(data: bytes | None) -> Counter[bytes]:
    """The lines that are not blank, byte for byte but without their ends."""
    return Counter(filter(bytes.strip, (data or b"").splitlines()))


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    # rapidfuzz compares hashes; small integers rule out a collision.
    numbers: dict[Hashable, int] = {}
    left, right = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new))
    pulse()
    anchors = _anchors(left, right) if len(left) * len(right) > _MOST_PAIRS else []
    pulse()
    found: list[Hunk] = []
    start = new_start = 0
    for stop, new_stop in (*anchors, (len(left), len(right))):
        is_gap = start < stop or new_start < new_stop
        for hunk in _between(left[start:stop], right[new_start:new_stop]) if is_gap else ():
            first, new_first = start + hunk.start, new_start + hunk.new_start
            if found and (found[-1].stop, found[-1].new_stop) == (first, new_first):
                touching = found.pop()
                first, new_first = touching.start, touching.new_start
            found.append(Hunk(first, start + hunk.stop, new_first, new_start + hunk.new_stop))
        start, new_start = stop + 1, new_stop + 1
    return found


def changed_lines(edit: Edit) -> tuple[list[str], list[str]]:
    """The lines that an edit removes, and those that it adds."""
    old, new = _text_lines(edit.before), _text_lines(edit.after)
    found = hunks(old, new)
    removed = [line for hunk in found for line in old[hunk.start : hunk.stop]]
    return removed, [line for hunk in found for line in new[hunk.new_start : hunk.new_stop]]


def narrowed(edit: Edit, context: int = 0) -> tuple[int, Edit]:
    """Without the lines that both sides open and close with, and how many those above are."""
    old, new = edit.before, edit.after
    if not old or not new or len(old) < LONG:
        return 0, edit
    head, tail = common_ends(old, new)
    start, end = head + 1, len(old) - tail
    for _ in range(context + 1):
        start = old.rfind(b"\n", 0, max(start - 1, 0)) + 1
        end = old.find(b"\n", end) + 1 or len(old)
    above = old.count(b"\n", 0, start)
    if old.find(b"\r", 0, start) >= 0:
        above += old.count(b"\r", 0, start) - old.count(b"\r\n", 0, start)
    return above, Edit(edit.path, old[start:end], new[start : end + len(new) - len(old)])


def unified(edit: Edit, label: str) -> str:
    old_name, new_name = (
        "/dev/null" if side is None else f"{label}\t{_encoding(side)}".rstrip("\t")
        for side in (edit.before, edit.after)
    )
    return "\n".join([f"--- {old_name}", f"+++ {new_name}", *diff_lines(edit)]) + "\n"


def diff_lines(edit: Edit) -> Iterator[str]:
    """The body of a unified diff: lines that open with `@`, a space, `-` or `+`."""
    sides = edit.before or b"", edit.after or b""
    is_utf8, above = all(map(is_utf8_text, sides)), 0
    # An open last line takes the end that is usual in the whole file, which a part may not show.
    if is_utf8 and not (_is_open(edit) and any(b"\r" in side for side in sides)):
        # One line more than is shown, since the first may be taken for a file's, and lose its mark.
        above, edit = narrowed(edit, _CONTEXT + 1)
    old, new = _text_lines(edit.before), _text_lines(edit.after)
    pulse()
    groups: list[list[Hunk]] = []
    compared = _as_bytes if is_utf8 else _compared
    for hunk in hunks(*(compared(side, _is_open(edit)) for side in (edit.before, edit.after))):
        if not groups or hunk.start - groups[-1][-1].stop > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(hunk)
    for group in groups:
        lead = min(_CONTEXT, group[0].start)
        tail = min(_CONTEXT, len(old) - group[-1].stop)
        old_range = _range(above + group[0].start - lead, above + group[-1].stop + tail)
        new_range = _range(above + group[0].new_start - lead, above + group[-1].new_stop + tail)
        yield f"@@ -{old_range} +{new_range} @@"
        position = group[0].start - lead
        for hunk in group:
            yield from (" " + line for line in old[position : hunk.start])
            yield from ("-" + line for line in old[hunk.start : hunk.stop])
            yield from ("+" + line for line in new[hunk.new_start : hunk.new_stop])
            position = hunk.stop
        yield from (" " + line for line in old[position : position + tail])


def _is_open(edit: Edit) -> bool:
    """In a file that is kept with no last newline, a line that stops being the last is the same."""
    return all(side and side[-1] not in b"\r\n" for side in (edit.before, edit.after))


def _range(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"


def _text_lines(data: bytes | None) -> list[str]:
    lines = to_lf(readable(data or b"").removeprefix(BOM)).split("\n")
    return lines if lines[-1] else lines[:-1]


def _as_bytes(data: bytes | None, is_open: bool) -> list[bytes]:
    """What `_compared` would tell apart, where both sides are UTF-8."""
    data = data or b""
    end = usual_end(data.decode()).encode() if is_open else b""
    return split_lines(data + end) if data != BOM.encode() else []


def _compared(data: bytes | None, is_open: bool) -> list[tuple[str, str]]:
    """Each line, with its encoding where that matters: a conversion shows what it reads anew."""
    data = data or b""
    text, encoding, is_wide = readable(data), _encoding(data), b"\0" in data
    lines = with_ends(text + usual_end(text) * is_open) if text != BOM else []
    return [(line, encoding if is_wide or not line.isascii() else "") for line in lines]


def _encoding(data: bytes) -> str:
    return "" if is_utf8_text(data) else decode(data).name


def _between(left: list[int], right: list[int]) -> list[Hunk]:
    from rapidfuzz.distance import Indel, Postfix, Prefix

    if left == right:
        return []
    head = Prefix.similarity(left, right)
    tail = Postfix.similarity(left[head:], right[head:])
    if (len(left) - head - tail) * (len(right) - head - tail) > _MOST_PAIRS:
        return [Hunk(head, len(left) - tail, head, len(right) - tail)]
    steps = (step for step in Indel.opcodes(left, right) if step.tag != "equal")
    return [Hunk(step.src_start, step.src_end, step.dest_start, step.dest_end) for step in steps]


def _anchors(left: list[int], right: list[int]) -> list[tuple[int, int]]:
    """The longest run, in the same order, of lines that each side has once."""
    ours, theirs = Counter(left), Counter(right)
    places = {line: at for at, line in enumerate(right) if ours[line] == theirs[line] == 1}
    pairs = [(at, places[line]) for at, line in enumerate(left) if line in places]
    if (order := [place for _, place in pairs]) == sorted(order):
        return pairs
    piles: list[int] = []
    ranks = []
    for _, place in pairs:
        ranks.append(rank := bisect_left(piles, place))
        piles[rank : rank + 1] = [place]
    run: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(piles) - len(run) - 1:
            run.append(pair)
    return run[::-1]
