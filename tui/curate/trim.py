"""Pad trimming: a plan that brings the pad and the identity within their limits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..model.decisions import Decisions
from ..model.layers import LOADED_WHOLE, Level
from ..model.limits import Pressure, Unit
from ..model.meters import Meter, memory_tokens
from ..model.visible import counted
from . import cues, moves
from .bundles import Bundle, bundlings
from .proposal import Idea, Queue, work_out
from .sections import sections_of
from .state import MemoryState

#: A plan longer than this is made of larger bundles instead.
_LONGEST_PLAN = 15
_POINTER_TOKENS, _POINTER_CHARACTERS = 30, 120
_WORTHWHILE_TOKENS = 10
_NEARLY = 0.85


@dataclass(frozen=True)
class _Candidate:
    bundle: Bundle
    saves: dict[Unit, int]
    """A local estimate, good enough to rank by. A proposal's own figure is measured."""

    @property
    def rank(self) -> float:
        return self.saves[Unit.TOKENS] * _appeal(self.bundle)[0]


@dataclass(frozen=True)
class _Trial:
    ideas: list[Idea]
    result: MemoryState


def plan(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    """For each layer, the finest bundling that meets its limits."""
    for level in LOADED_WHOLE:
        if state.meters[level].pressure is Pressure.OVER:
            yield from _best_trial(state, level, decisions).ideas


def _best_trial(state: MemoryState, level: Level, decisions: Decisions) -> _Trial:
    need, plans = _need(state.meters[level]), list(_plans(state, level, decisions))
    reach = min(1, _NEARLY * max((_progress(found, need) for found in plans), default=0))
    trials = [_Trial([], state)]
    for found in (found for found in plans if _progress(found, need) >= reach):
        trials.append(trial := _try(state, level, found))
        if trial.result.meters[level].pressure is not Pressure.OVER:
            return trial
    # The limits can't be met. Give up a little saving for entries that each have one subject.
    savings = [_weight(state) - _weight(trial.result) for trial in trials]
    return next(
        t for t, saved in zip(trials, savings, strict=True) if saved >= _NEARLY * max(savings)
    )


def _try(state: MemoryState, level: Level, candidates: list[_Candidate]) -> _Trial:
    """Each step is measured after those before it, so a plan stops where the limits are met."""
    titles: Counter[str] = Counter()
    ideas, ahead = [], state
    for bundle in (candidate.bundle for candidate in candidates):
        meter = ahead.meters[level]
        if meter.pressure is not Pressure.OVER:
            break
        repeat = titles[bundle.title]
        title = f"{bundle.title} {repeat + 1}" if repeat else bundle.title
        idea = _idea(bundle, title, state.meters[level])
        after = ahead.after(work_out(idea, ahead).change)
        if _weight(ahead) - _weight(after) >= _WORTHWHILE_TOKENS or _ends_cut(meter, after):
            titles[bundle.title] += 1
            ideas.append(idea)
            ahead = after
    return _Trial(ideas, ahead)


def shortfall(state: MemoryState) -> str:
    """What to tell someone whose memory is over a limit when no trim is left. Else ""."""
    broken = [
        f"the {level.title.lower()} is at {limit}"
        for level in LOADED_WHOLE
        for limit in state.meters[level].limits
        if limit.pressure is Pressure.OVER
    ]
    if not broken:
        return ""
    return (
        f"Still over a limit: {', and '.join(broken)}. What is left is rules, index lines, "
        "quoted files, text that you chose to keep, or too little to pay for a pointer. "
        "Merge entries, edit the text, or raise the budget in sevenfold.toml."
    )


def alternatives(state: MemoryState, decisions: Decisions) -> Iterator[Idea]:
    """The steps of every plan considered. Approving one step can change which plan is best."""
    for level in LOADED_WHOLE:
        for found in _plans(state, level, decisions):
            yield from (_idea(c.bundle, c.bundle.title, state.meters[level]) for c in found)


def _weight(state: MemoryState) -> int:
    return memory_tokens(state.meters) + sum(meter.cut_tokens for meter in state.meters)


def _ends_cut(before: Meter, after: MemoryState) -> bool:
    """Short lines can break a line limit while costing fewer tokens than a pointer."""
    pairs = zip(before.limits, after.meters[before.level].limits, strict=True)
    return any(old.unit is Unit.LINES and old.used > max(old.cap, new.used) for old, new in pairs)


def _need(meter: Meter) -> dict[Unit, int]:
    need = {limit.unit: limit.used - limit.cap for limit in meter.limits}
    need[Unit.TOKENS] += meter.cut_tokens
    return {unit: excess for unit, excess in need.items() if excess > 0}


def _plans(state: MemoryState, level: Level, decisions: Decisions) -> Iterator[list[_Candidate]]:
    """The best candidates of each bundling, from the finest to the coarsest."""
    if state.meters[level].pressure is not Pressure.OVER:
        return
    need = _need(state.meters[level])
    documents = [doc for doc in state.snapshot[level].documents if doc.curated and doc.loaded]
    ways = [
        list(bundlings(document, sections_of(document, decisions.rejected), _LONGEST_PLAN))
        for document in documents
    ]
    for coarseness in range(max(map(len, ways), default=0)):
        bundles = (bundle for way in ways for bundle in way[min(coarseness, len(way) - 1)])
        found = (_shortened(state, _estimate(state, bundle), need) for bundle in bundles)
        useful = [c for c in found if any(c.saves[unit] > 0 for unit in need)]
        yield sorted(useful, key=lambda c: -c.rank)[:_LONGEST_PLAN]


def _progress(candidates: list[_Candidate], need: dict[Unit, int]) -> float:
    return min(sum(c.saves[unit] for c in candidates) / excess for unit, excess in need.items())


def _estimate(state: MemoryState, bundle: Bundle) -> _Candidate:
    count = state.tokenizer.count
    old = "\n".join(block.text for block in bundle.stays)
    new = "\n".join(filter(None, bundle.stays.values()))
    saves = {
        Unit.TOKENS: count(old) - count(new) - _POINTER_TOKENS,
        Unit.LINES: old.count("\n") - new.count("\n") - bool(new),
        Unit.UTF16: len(old) - len(new) - _POINTER_CHARACTERS,
    }
    return _Candidate(bundle, saves)


def _shortened(state: MemoryState, candidate: _Candidate, need: dict[Unit, int]) -> _Candidate:
    """Of a file that is one long list, take the oldest part: enough, with room to grow."""
    bundle = candidate.bundle
    if len(bundle.sections) > 1 or len(bundle.content) < 0.9 * len(bundle.document.text):
        return candidate
    room = {Unit.TOKENS: 150, Unit.LINES: 20, Unit.UTF16: 1000}
    wanted = {unit: excess + room[unit] for unit, excess in need.items()}
    for tenths in range(1, 10):
        if count := len(bundle.stays) * tenths // 10:
            shorter = _estimate(state, bundle.first_blocks(count))
            if _progress([shorter], wanted) >= 1:
                return shorter
    return candidate


def _appeal(bundle: Bundle) -> tuple[float, str]:
    """How readily a bundle can leave the prompt, and why."""
    dated = sum(bool(cues.DATE.search(block.text[:40])) for block in bundle.stays)
    if cues.CURRENT.search(bundle.title):
        return 0.1, "This looks like current work, so it comes last."
    if cues.FINISHED.search(bundle.title) or dated * 2 > len(bundle.stays):
        return 2.0, "This reads as finished work or a log."
    return 1.0, "This is reference that can be read when needed."


def _idea(bundle: Bundle, title: str, meter: Meter) -> Idea:
    broken = next(limit for limit in meter.limits if limit.pressure is Pressure.OVER)
    kept = sum(map(bool, bundle.stays.values()))
    rules = f" The rules in {counted(kept, 'block')} stay loaded." if kept else ""
    if bundle.document.cut and not bundle.document.loads(bundle.pointer_at):
        rules += " This text is past the cut, and so is its pointer until the cut ends."
    excess = f"The {meter.level.title.lower()} is over its {broken.name} ({broken})."
    return Idea(
        Queue.TRIM,
        title,
        f"{excess} {_appeal(bundle)[1]}",
        bundle.notes,
        tuple(section.subject for section in bundle.sections if section.stays),
        moves.file_away(bundle.entry(title), bundle.left_behind, bundle.pointer_at),
        f"Moves {counted(len(bundle.notes), 'block')} word for word to {{destination}}, "
        f"and leaves a pointer.{rules}",
    )
