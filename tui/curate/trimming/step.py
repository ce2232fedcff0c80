"""One step of a trim plan, and what some steps would come to."""

from collections.abc import Iterable
from contextlib import suppress

from ...model.errors import RefusedError
from ...model.layers import Level
from ...model.limits import Pressure
from ...model.quick import dataclass
from ...model.visible import counted
from ..proposal import Idea, Queue
from ..state import MemoryState
from .caps import broken_caps, is_cap
from .filing import Move
from .leavings import Leavings
from .stages import Stage

_WHY = {
    Stage.FINISHED: "This is finished work.",
    Stage.LOG: "This is a log of past sessions.",
    Stage.REFERENCE: "This is reference that can be read when needed.",
    Stage.CURRENT: "This looks like current work, so it comes last.",
}


@dataclass(frozen=True, kw_only=True)
class Trim(Idea):
    move: Move

    def details(self) -> dict[str, object]:
        to = self.move.destination
        destination = {"title": to.title, "kind": to.role, "entry": to.key or None}
        return {"stage": self.move.stage, "destination": destination, "stays": self.move.kept}


def forecast(state: MemoryState, ideas: Iterable[Idea]) -> MemoryState:
    """The memory after all these steps, with each file rewritten only once."""
    draft = state.draft()
    leavings = Leavings()
    with suppress(RefusedError):
        for idea in ideas:
            with suppress(RefusedError):
                if isinstance(idea, Trim):
                    idea.move.file(state.memory, draft, leavings)
                else:
                    idea.recipe(state.memory, draft)
        leavings.write(draft)
    return state.after(draft.change())


def idea_for(move: Move, state: MemoryState) -> Trim:
    meter = state.meters[state.snapshot.level_of(move.document.path) or Level.PAD]
    limits = [*broken_caps(state), *(x for x in meter.limits if not is_cap(x))]
    over = (x for x in limits if x.pressure is Pressure.OVER and x.counts(move.document.path))
    reason = [f"The {meter.level.title.lower()} is over its {x.name} ({x})." for x in over][:1]
    if is_past_the_cut(move):
        reason.append("Some of this lies past the cut, where the agent does not see it.")
    effect = (
        f"Moves {counted(len(move.blocks), 'block')} word for word to {{destination}}, "
        "and a pointer says when to read it."
    )
    if rules := move.rules_kept:
        effect += f" {counted(rules, 'rule')} in it {'stays' if rules == 1 else 'stay'} loaded."
    if spared := move.spared:
        effect += f" There is room for {counted(spared, 'other line')} of it to stay."
    return Trim(
        Queue.TRIM,
        move.destination.title,
        " ".join([*reason, _WHY[move.stage]]),
        move.blocks,
        move.subjects,
        move.recipe,
        effect if move.blocks else "Nothing: every sentence stays.",
        move=move,
    )


def is_past_the_cut(move: Move) -> bool:
    return bool(move.blocks) and not move.document.loads(move.blocks[-1])
