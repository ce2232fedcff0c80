"""The trim plan of a memory with no topic files: what can be moved first, then what can go."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..model.decisions import Decisions
from ..model.layers import LOADED_WHOLE
from ..model.limits import Limit, Pressure
from ..model.snapshot import Document, Role
from .proposal import Idea, work_out
from .shedding_steps import Steps
from .state import MemoryState
from .upward_moves import overhead

#: Each step is measured on the whole memory. The rest come up as these are decided.
_MOST_STEPS, _MOST_TRIED = 30, 40


def plan(state: MemoryState, decisions: Decisions) -> list[Idea]:
    """Nothing that loses text is proposed while a step that loses none is left."""
    documents = (doc for _, doc in state.snapshot.documents() if doc.curated and doc.loaded)
    files = [
        Steps(state, decisions, doc, over[0])
        for doc in documents
        if (over := _over(state, doc.path))
    ]
    planned = _Plan(state, decisions)
    for kind in (Steps.repeats, Steps.transfers, Steps.skills, Steps.removals):
        for steps in files:
            planned.take(steps.document, kind(steps))
    return planned.ideas


def shortfall(state: MemoryState) -> str:
    limits = (limit for level in LOADED_WHOLE for limit in state.meters[level].limits)
    broken = [f"the {x.name} is at {x}" for x in limits if x.pressure is Pressure.OVER]
    if not broken:
        return ""
    return (
        f"Still over a limit: {', and '.join(broken)}. {state.memory.lacks(Role.TOPIC)} What is "
        "left is rules, your own instructions or text that you chose to keep, and none of it can "
        "go to a skill. Edit the text, or raise the limit."
    )


class _Plan:
    def __init__(self, state: MemoryState, decisions: Decisions) -> None:
        self.ideas: list[Idea] = []
        self._state, self._rejected = state, decisions.rejected
        self._taken: set[str] = set()

    def take(self, document: Document, ideas: Iterable[Idea]) -> None:
        """Those that help, until the file is within its limits."""
        fresh = self._fresh(ideas)
        for _ in range(_MOST_TRIED):
            over = _over(self._state, document.path)
            if not over or len(self.ideas) >= _MOST_STEPS or not (idea := next(fresh, None)):
                return
            step = work_out(idea, self._state)
            if step.blocked:
                continue
            after = self._state.after(step.change)
            receipt = step.receipt_given(after)
            # A skill's line in the index can cost more than its text did. Only a cap is worth that.
            added = overhead(after.snapshot) - overhead(self._state.snapshot)
            pays = receipt.tokens_saved >= added or bool(over[0].paths)
            if pays and (receipt.lossless or idea.cautions):
                self.ideas.append(idea)
                self._taken.update(block.id for block in idea.blocks)
                self._state = after

    def _fresh(self, ideas: Iterable[Idea]) -> Iterator[Idea]:
        for idea in ideas:
            is_free = self._taken.isdisjoint(block.id for block in idea.blocks)
            if is_free and self._rejected.isdisjoint(idea.subjects):
                yield idea


def _over(state: MemoryState, path: Path) -> list[Limit]:
    """The limits that a file has a share in breaking, its own first."""
    level = state.snapshot.level_of(path)
    limits = state.meters[level].limits if level is not None else ()
    over = (limit for limit in limits if limit.pressure is Pressure.OVER and limit.counts(path))
    return sorted(over, key=lambda limit: not limit.paths)
