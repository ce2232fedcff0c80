"""What each layer costs, measured against its limits."""

from typing import Protocol

from .again import once
from .layers import LOADED_WHOLE, Level
from .limits import Budgets, Limit, Pressure, Unit
from .quick import dataclass
from .snapshot import Layer


class Tokenizer(Protocol):
    name: str
    exact: bool

    @property
    def is_ready(self) -> bool:
        """False while the next count of a new text would wait for its vocabulary."""

    def count(self, text: str) -> int: ...


@dataclass(frozen=True, slots=True)
class Meter:
    level: Level
    prompt_tokens: int
    stored_tokens: int
    cut_tokens: int
    limits: tuple[Limit, ...]
    exact: bool
    held_tokens: int | None = None
    """What the running agent sends instead, until it reloads. None if nothing is pending."""

    @property
    def paid_tokens(self) -> int:
        return self.prompt_tokens if self.held_tokens is None else self.held_tokens

    @property
    def tightest(self) -> Limit | None:
        leading = [x for x in self.limits if x.leads and self.pressure is Pressure.OK]
        return max(leading or self.limits, key=lambda limit: limit.fill, default=None)

    @property
    def shown_limits(self) -> list[Limit]:
        """The tightest, and any other that is close."""
        return [x for x in self.limits if x is self.tightest or x.leads or x.pressure]

    @property
    def pressure(self) -> Pressure:
        return max((limit.pressure for limit in self.limits), default=Pressure.OK)


def measure(layer: Layer, tokenizer: Tokenizer, budgets: Budgets, checked: bool = True) -> Meter:
    """`checked` is false for a version of the runtime that may send something else."""
    if layer.reported_tokens is not None:
        prompt, exact = layer.reported_tokens, True
    else:
        prompt = sum(map(tokenizer.count, layer.sent)) + layer.guessed_tokens
        exact = tokenizer.exact and not (layer.guessed_tokens or layer.is_estimate)
        exact = exact and (checked or layer.level is Level.WORLD)
        # Turns travel in a wrapping that no file shows.
        exact = exact and not (prompt and layer.level is Level.CONVERSATION)
    limits = layer.limits
    if layer.level in LOADED_WHOLE:
        limits += (Limit("budget", prompt, budgets.tokens_for(layer.level), Unit.TOKENS, exact),)
    elif layer.level is Level.CODEX and not limits and not layer.is_absent:
        limits = (Limit("soft cap", len(layer.topics), budgets.codex, Unit.ENTRIES),)
    # A count that was guessed in a hurry is not remembered.
    stored = (_total if hasattr(tokenizer, "guesses") else _total_once)(layer.stored, tokenizer)
    held = sum(map(tokenizer.count, layer.held or ())) if layer.is_pending else None
    return Meter(layer.level, prompt, stored, tokenizer.count(layer.cut), limits, exact, held)


def _total(texts: tuple[str, ...], tokenizer: Tokenizer) -> int:
    return sum(map(tokenizer.count, texts))


_total_once = once(_total)


def memory_tokens(meters: tuple[Meter, ...]) -> int:
    """What memory adds to every turn. The conversation is not memory in this sense."""
    return sum(meter.prompt_tokens for meter in meters if meter.level is not Level.CONVERSATION)


def paid_tokens(meters: tuple[Meter, ...]) -> int:
    """The same for a running agent, which pays for what it holds until it reloads."""
    return sum(meter.paid_tokens for meter in meters if meter.level is not Level.CONVERSATION)


def rounded(tokens: float, exact: bool = True) -> str:
    """To two or three digits, where room is short."""
    scale, suffix = (1e6, "M") if tokens >= 999_500 else (1e3, "k") if tokens >= 1000 else (1, "")
    number = f"{tokens / scale:.{int(tokens / scale < 10)}f}".removesuffix(".0")
    return f"{'' if exact or not tokens else '≈'}{number}{suffix}"


def figure(tokens: int, exact: bool) -> str:
    return f"{tokens:,}" if exact or not tokens else f"≈{tokens:,}"


def signed(tokens: int, exact: bool) -> str:
    return f"{'' if exact else '≈'}{tokens:+,}".replace("-", "−") if tokens else "±0"
