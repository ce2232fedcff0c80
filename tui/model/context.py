"""One whole request against the context window, and how often one is made."""

from collections.abc import Mapping
from datetime import date

from .layers import Level
from .meters import Meter, Tokenizer, paid_tokens, rounded
from .quick import dataclass
from .snapshot import Snapshot

PACE_DAYS = 7


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    tokens: int
    exact: bool

    def __str__(self) -> str:
        return f"{self.name} {rounded(self.tokens, self.exact)}"


@dataclass(frozen=True, slots=True)
class Context:
    fixed_parts: tuple[Part, ...]
    fixed: Part
    """Their sum, or less if the provider's total leaves no room for that."""
    memory: Part
    conversation: Part
    total: Part
    """Exact if it is the provider's own count. The conversation is then what is left."""
    window: Part | None

    @property
    def parts(self) -> tuple[Part, Part, Part]:
        return self.fixed, self.memory, self.conversation

    @property
    def fixed_is_capped(self) -> bool:
        return self.fixed.tokens < sum(part.tokens for part in self.fixed_parts)

    @property
    def fill(self) -> str:
        window = f" of {rounded(self.window.tokens, self.window.exact)}" if self.window else ""
        return rounded(self.total.tokens, self.total.exact) + window

    def __str__(self) -> str:
        counted = ", by the provider's count" if self.total.exact else ""
        return f"{self.fill}{counted} ({', '.join(map(str, self.parts))})."


def context_of(snapshot: Snapshot, meters: tuple[Meter, ...], tokenizer: Tokenizer) -> Context:
    telemetry, talk = snapshot.telemetry, meters[Level.CONVERSATION]
    fixed = tuple(
        Part(
            part.name,
            tokenizer.count(part.text) + part.guessed_tokens,
            tokenizer.exact and not part.guessed_tokens,
        )
        for part in telemetry.fixed
    )
    memory = Part("memory", paid_tokens(meters), all(m.exact for m in meters if m is not talk))
    listed, turns = sum(part.tokens for part in fixed), talk.stored_tokens
    reported = snapshot[Level.CONVERSATION].reported_tokens
    total = listed + memory.tokens + turns if reported is None else reported
    rest = max(total - memory.tokens, 0)
    # Two tokenizers meet here, so the conversation is never exact.
    conversation = max(rest - listed, min(turns, rest * turns // max(turns + listed, 1)))
    fits = rest - conversation == listed
    window = telemetry.window
    return Context(
        fixed,
        Part("fixed", rest - conversation, fits and all(part.exact for part in fixed)),
        memory,
        Part("conversation", conversation, exact=False),
        Part("total", total, exact=reported is not None),
        Part("window", window, not telemetry.window_is_assumed) if window else None,
    )


def calls_per_day(calls: Mapping[date, int], today: date) -> float | None:
    """The mean of the last week, or of the days since the first call. None with no record."""
    if not calls:
        return None
    days = min(max((today - min(calls)).days + 1, 1), PACE_DAYS)
    return sum(number for day, number in calls.items() if (today - day).days < days) / days
