"""Which agents need a person most."""

from collections.abc import Iterable
from enum import IntEnum

from ..model.history.growth import Growth
from ..model.layers import Level
from ..model.limits import Pressure
from ..model.meters import Meter, memory_tokens, rounded, signed
from ..model.quick import dataclass
from ..model.times import short_age
from ..model.visible import counted
from .state import MemoryState

#: A memory is growing when a week has added this share of it, and this many tokens.
_GROWING_SHARE, _GROWING_TOKENS = 0.1, 50


class Urgency(IntEnum):
    ALERT = -1
    CUT = 0
    OVER_BUDGET = 1
    GROWING = 2
    REVIEWS_WAITING = 3
    NONE = 4


@dataclass(frozen=True)
class Concern:
    urgency: Urgency
    size: float
    """Orders concerns of one urgency."""
    text: str


@dataclass(frozen=True)
class Summary:
    """One agent's row among all."""

    state: MemoryState
    growth: Growth
    waiting: int | None
    """Proposals in its queues. None until they have been counted."""
    alerts: int = 0

    @property
    def cut_tokens(self) -> int:
        return sum(meter.cut_tokens for meter in self.state.meters)

    @property
    def over(self) -> list[Meter]:
        return [m for m in self.state.meters[Level.PAD :] if m.pressure is Pressure.OVER]

    @property
    def concerns(self) -> list[Concern]:
        """The most urgent first."""
        found, state, grown = [], self.state, self.growth.memory.recent[1]
        if self.alerts:
            found.append(Concern(Urgency.ALERT, self.alerts, f"⚠ {counted(self.alerts, 'alert')}"))
        if cut := self.cut_tokens:
            found.append(Concern(Urgency.CUT, cut, f"{state.figure(cut)} cut"))
        if over := self.over:
            fill = max(limit.fill for meter in over for limit in meter.limits)
            names = ", ".join(meter.level.title.lower() for meter in over)
            found.append(Concern(Urgency.OVER_BUDGET, fill, f"{names} over"))
        if grown >= max(_GROWING_TOKENS, _GROWING_SHARE * (self.growth.memory.last - grown)):
            text = f"grew {signed(grown, state.tokenizer.exact)}"
            found.append(Concern(Urgency.GROWING, grown, text))
        if waiting := self.waiting:
            found.append(Concern(Urgency.REVIEWS_WAITING, waiting, counted(waiting, "review")))
        return found

    @property
    def daily_cost(self) -> str:
        tokens = self.state.tokens_per_day
        return "" if tokens is None else rounded(tokens, exact=False)

    @property
    def age(self) -> str:
        written = self.state.snapshot.last_written()
        return short_age(written) if written else ""

    @property
    def needs(self) -> str:
        texts, problems = [concern.text for concern in self.concerns], self.state.snapshot.problems
        texts += [counted(len(problems), "problem")] * bool(problems)
        return " · ".join(texts + ["not yet loaded"] * self.state.is_pending)

    @property
    def worst(self) -> Concern:
        return next(
            iter(self.concerns), Concern(Urgency.NONE, memory_tokens(self.state.meters), "")
        )


def most_urgent_first(summaries: Iterable[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda summary: (summary.worst.urgency, -summary.worst.size))
