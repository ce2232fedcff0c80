"""One whole request against the context window, and how often one is made."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from .layers import Level
from .meters import Meter, Tokenizer, paid_tokens, rounded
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
    memory: Part
    conversation: Part
    total: Part
    is_reported: bool
    """Whether the total is the provider's own count. The conversation is then what is left."""
    window: Part | None

    @property
    def fixed(self) -> Part:
        parts = self.fixed_parts
        return Part("fixed", sum(part.tokens for part in parts), all(part.exact for part in parts))

    @property
    def parts(self) -> tuple[Part, Part, Part]:
        return self.fixed, self.memory, self.conversation

    @property
    def fill(self) -> str:
        window = f" of {rounded(self.window.tokens, self.window.exact)}" if self.window else ""
        return rounded(self.total.tokens, self.total.exact) + window

    def __str__(self) -> str:
        counted = ", by the provider's count" if self.is_reported else ""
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
    base = memory.tokens + sum(part.tokens for part in fixed)
    is_reported = snapshot[Level.CONVERSATION].reported_tokens is not None
    total = talk.prompt_tokens + (0 if is_reported else base)
    window = telemetry.window
    return Context(
        fixed,
        memory,
        # Either the provider's tokens less ours, or our count of turns without their wrapping.
        Part("conversation", max(total - base, 0), exact=False),
        Part("total", total, exact=is_reported),
        is_reported,
        Part("window", window, not telemetry.window_is_assumed) if window else None,
    )


def calls_per_day(calls: Mapping[date, int], today: date) -> float | None:
    """The mean of the last week, or of the days since the first call. None with no record."""
    if not calls:
        return None
    days = min(max((today - min(calls)).days + 1, 1), PACE_DAYS)
    return sum(number for day, number in calls.items() if (today - day).days < days) / days
