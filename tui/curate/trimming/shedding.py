"""The trim plan of a memory with no topic files: what can be moved first, then what can go."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ...model.history.decisions import Decisions
from ...model.layers import LOADED_WHOLE
from ...model.limits import Limit, Pressure
from ...model.meters import memory_tokens
from ...model.progress import report
from ...model.snapshot import Role
from ..fullness import full_caps
from ..proposal import Idea, work_out
from ..state import MemoryState
from ..storing.upward_moves import overhead
from .shedding_steps import Steps

#: Each step is measured on the whole memory. The rest come up as these are decided.
_MOST_STEPS, _MOST_TRIED = 30, 40
#: So a long memory gets fewer steps: their number times its notes is at most this.
_MOST_NOTES_READ, _LEAST_STEPS = 10_000, 3
#: For one file. Each is a decision of its own, and a page of them would not be read.
_MOST_LOSSES = 6


def plan(state: MemoryState, decisions: Decisions) -> list[Idea]:
    """Nothing that loses text is proposed while a step that loses none is left."""
    report("Planning trims")
    documents = (doc for _, doc in state.snapshot.documents() if doc.curated and doc.loaded)
    files = [
        Steps(state, decisions, doc, limits[0])
        for doc in documents
        if (limits := _pressing(state, doc.path))
    ]
    planned = _Plan(state, decisions)
    for kind in (Steps.repeats, Steps.transfers):
        for steps in files:
            planned.take(steps.document.path, kind(steps))
    planned.take_skills(files)
    for steps in files:
        planned.take(steps.document.path, steps.removals(), _MOST_LOSSES)
    return planned.ideas


def shortfall(state: MemoryState) -> str:
    limits = (limit for level in LOADED_WHOLE for limit in state.meters[level].limits)
    broken = [limit for limit in limits if limit.pressure is Pressure.OVER]
    if not (named := broken or full_caps(state)):
        return ""
    figures = ", and ".join(f"the {limit.name} is at {limit}" for limit in named)
    return (
        f"{'Still over a limit' if broken else 'Nearly full'}: {figures}. "
        f"{state.memory.lacks(Role.TOPIC)} What is left is rules, your own instructions or text "
        "that you chose to keep, and none of it can go to a skill. Edit the text, or raise the "
        "limit."
    )


class _Plan:
    def __init__(self, state: MemoryState, decisions: Decisions) -> None:
        self.ideas: list[Idea] = []
        self._state, self._rejected = state, decisions.rejected
        affordable = _MOST_NOTES_READ // (len(state.snapshot.notes) + 1)
        self._longest = min(max(affordable, _LEAST_STEPS), _MOST_STEPS)

    def take(self, path: Path, ideas: Iterable[Idea], most: int = _MOST_STEPS) -> None:
        """Those that help, until the file has room."""
        fresh = islice(self._fresh(ideas), _MOST_TRIED)
        length = min(len(self.ideas) + most, self._longest)
        while len(self.ideas) < length and (limits := _pressing(self._state, path)):
            if (idea := next(fresh, None)) is None:
                return
            if (step := work_out(idea, self._state)).blocked:
                continue
            after = self._state.after(step.change)
            receipt = step.receipt_given(after)
            # A skill's line in the index can cost more than its text did. Only a cap is worth that.
            pays = receipt.tokens_saved > 0 or bool(limits[0].paths)
            # Or else the next plan would move it back.
            fills_another = _full_files(after) & {*step.change.paths} - {path}
            if pays and not fills_another and (receipt.lossless or idea.cautions):
                self.ideas.append(idea)
                self._state = after

    def take_skills(self, files: Sequence[Steps]) -> None:
        """The runtime adds text of its own with a first skill, which together they must repay."""
        start, count = self._state, len(self.ideas)
        paths = [steps.document.path for steps in files]
        is_capped = any(limit.paths for path in paths for limit in _pressing(start, path))
        for steps in files:
            self.take(steps.document.path, steps.skills())
        if not is_capped and _cost(self._state) > _cost(start):
            self._state, self.ideas = start, self.ideas[:count]

    def _fresh(self, ideas: Iterable[Idea]) -> Iterator[Idea]:
        for idea in ideas:
            taken = {block.id for earlier in self.ideas for block in earlier.blocks}
            is_free = taken.isdisjoint(block.id for block in idea.blocks)
            if is_free and self._rejected.isdisjoint(idea.subjects):
                yield idea


def _pressing(state: MemoryState, path: Path) -> list[Limit]:
    """The limits that a file has a share in breaking or has filled, its own first."""
    level, full = state.snapshot.level_of(path), full_caps(state)
    limits = state.meters[level].limits if level is not None else ()
    found = (x for x in limits if x.counts(path) and (x.pressure is Pressure.OVER or x in full))
    return sorted(found, key=lambda limit: not limit.paths)


def _full_files(state: MemoryState) -> set[Path]:
    return {path for cap in full_caps(state) for path in cap.paths}


def _cost(state: MemoryState) -> int:
    return memory_tokens(state.meters) + overhead(state.snapshot)
