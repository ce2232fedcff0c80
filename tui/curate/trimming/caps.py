"""What must leave for the caps that count only some files, whichever layers those are in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...model.layers import LOADED_WHOLE
from ...model.limits import Limit, Pressure, Unit, utf16_length
from ..state import MemoryState
from .sections import Section
from .selection import Selector, Size

#: A runtime cuts without warning, so a plan leaves this share of its limit free.
HEADROOM = 0.05
_ROUNDS = 6
_LENGTHS: dict[Unit, Callable[[str], int]] = {
    Unit.BYTES: lambda text: len(text.encode("utf-8", "replace")),
    Unit.UTF16: utf16_length,
    Unit.CHARACTERS: len,
}


def is_cap(limit: Limit) -> bool:
    """The other limits are met by a layer as a whole."""
    return bool(limit.paths) or limit.unit in (Unit.BYTES, Unit.CHARACTERS)


def broken_caps(state: MemoryState) -> list[Limit]:
    """Each names its files. The narrowest come first: what they take counts for the others too."""
    found = dict.fromkeys(cap for cap in _caps(state) if cap.pressure is Pressure.OVER)
    return sorted(found, key=lambda cap: len(cap.paths))


def must_leave(
    state: MemoryState,
    sections: Sequence[Section],
    without: Callable[[frozenset[str]], MemoryState],
) -> frozenset[str]:
    """The keys of those sentences. `without` measures the memory once some have been moved."""
    leaving: frozenset[str] = frozenset()
    for cap in broken_caps(state):
        if not (own := [section for section in sections if section.document.path in cap.paths]):
            continue
        selector = Selector(own, state.tokenizer, 0)
        text = "".join({section.document.path: section.document.text for section in own}.values())
        chosen: frozenset[str] = frozenset()
        wanted = Size()
        for _ in range(_ROUNDS):
            now = next((x for x in _caps(without(leaving | chosen)) if _is_same(x, cap)), None)
            if now is None or now.pressure is not Pressure.OVER:
                break
            if chosen and not selector.most.covers(wanted):
                break
            choice = selector.choose(wanted := wanted.plus(_excess(now, text)), 0)
            chosen, wanted = choice.leaving, Size(*map(_at_least, wanted, choice.size))
        leaving |= chosen
    return leaving


def _caps(state: MemoryState) -> Iterator[Limit]:
    for level in LOADED_WHOLE:
        layer = state.snapshot[level]
        every = frozenset(document.path for document in layer.documents)
        yield from (replace(x, paths=x.paths or every) for x in layer.limits if is_cap(x))


def _is_same(one: Limit, other: Limit) -> bool:
    return one.name == other.name and not one.paths.isdisjoint(other.paths)


def _excess(cap: Limit, text: str) -> Size:
    """`text` tells how many characters a byte or a UTF-16 unit comes to."""
    excess = cap.used - cap.cap + round(cap.cap * HEADROOM)
    if length := _LENGTHS.get(cap.unit):
        return Size(characters=max(round(excess * len(text) / length(text)), 1))
    return Size(lines=excess) if cap.unit is Unit.LINES else Size(tokens=excess)


def _at_least(wanted: int, taken: int) -> int:
    """Only in the cap's own unit: what was taken in the others is not asked for again."""
    return max(wanted, taken) if wanted else 0
