"""What a change costs or saves, and what becomes of each statement that it touches."""

from dataclasses import dataclass
from enum import StrEnum

from .meters import Meter, figure, memory_tokens, signed


class Fate(StrEnum):
    KEPT = "kept"
    MOVED = "moved"
    REWORDED = "reworded"
    CHANGED = "changed"
    DROPPED = "dropped"


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    fate: Fate
    becomes: str = ""
    """Its new form, where it has one."""
    why: str = ""
    """What was changed, in a few words."""
    is_rule: bool = False


@dataclass(frozen=True, slots=True)
class Receipt:
    before: tuple[Meter, ...]
    after: tuple[Meter, ...]
    statements: tuple[Statement, ...]
    rules_leaving: tuple[str, ...]
    """Statements that look like rules, are loaded now, and would no longer be."""

    @property
    def tokens_saved(self) -> int:
        return memory_tokens(self.before) - memory_tokens(self.after)

    @property
    def cut_tokens_saved(self) -> int:
        """How much less text falls past the runtime's cut."""
        return sum(m.cut_tokens for m in self.before) - sum(m.cut_tokens for m in self.after)

    @property
    def exact(self) -> bool:
        pairs = zip(self.before, self.after, strict=True)
        return all(old.exact and new.exact for old, new in pairs if old != new)

    @property
    def losses(self) -> list[Statement]:
        return [s for s in self.statements if s.fate not in (Fate.KEPT, Fate.MOVED)]

    @property
    def lossless(self) -> bool:
        return not self.rules_leaving and not self.losses

    def __str__(self) -> str:
        saved, uncut, exact = self.tokens_saved, self.cut_tokens_saved, self.exact
        if uncut > 0 and saved + uncut <= 0:
            cost = (
                f"{figure(uncut, exact)} fewer tokens are cut off; {signed(-saved, exact)} a turn"
            )
        elif uncut > 0:
            cost = (
                f"takes out {figure(saved + uncut, exact)} tokens, so {figure(uncut, exact)} "
                f"fewer are cut off; {signed(-saved, exact)} a turn"
            )
        elif uncut < 0:
            cost = f"{figure(-uncut, exact)} more tokens are cut off (trim first)"
        elif saved:
            cost = f"{'saves' if saved > 0 else 'adds'} {figure(abs(saved), exact)} tokens a turn"
        else:
            cost = "costs the same"
        return f"{cost}, {'lossless' if self.lossless else 'lossy'}"
