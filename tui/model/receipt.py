"""What a change costs or saves, and what becomes of each statement that it touches."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field
from enum import StrEnum
from pathlib import Path

from .blocks import Block
from .meters import Meter, figure, memory_tokens, signed
from .quick import dataclass
from .snapshot import Entry


class Fate(StrEnum):
    KEPT = "kept"
    MOVED = "moved"
    REWORDED = "reworded"
    CHANGED = "changed"
    DROPPED = "dropped"


@dataclass(frozen=True, slots=True)
class Place:
    """A block or an entry. Two are equal if they say the same, and both are loaded or neither."""

    text: str
    loaded: bool
    block: Block = field(compare=False)
    files: Mapping[Path, bytes] = field(compare=False, repr=False)
    """The memory's files while it was there."""
    entry: Entry | None = field(default=None, compare=False, repr=False)

    @property
    def holder(self) -> str:
        """Names its file, or its entry where a file has many."""
        return self.entry.key if self.entry else str(self.block.path)


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    fate: Fate
    becomes: str = ""
    """Its new form, where it has one."""
    why: str = ""
    """What was changed, in a few words."""
    is_rule: bool = False
    leaves: bool = False
    """A rule that is loaded now, and would no longer be."""
    origin: Place | None = field(default=None, compare=False, repr=False)
    successor: Place | None = field(default=None, compare=False, repr=False)
    """Where the change writes its new form."""

    @property
    def is_intact(self) -> bool:
        return self.fate in (Fate.KEPT, Fate.MOVED)

    @property
    def is_lost(self) -> bool:
        """Whether there is something to put back."""
        return self.leaves or not self.is_intact

    @property
    def told(self) -> str:
        """What happened to it, in a few words."""
        what = f"{'rule ' * self.is_rule}{self.fate}"
        what += ", and no longer loaded" * (self.leaves and self.fate is not Fate.DROPPED)
        return f"{what}: {self.why}" if self.why else what

    @property
    def is_displaced(self) -> bool:
        """Its words stand, under a heading that gives them another meaning."""
        return self.fate is Fate.CHANGED and self.becomes == self.text

    @property
    def is_only_reworded(self) -> bool:
        return self.fate is Fate.REWORDED and not self.leaves


@dataclass(frozen=True, slots=True)
class Receipt:
    before: tuple[Meter, ...]
    after: tuple[Meter, ...]
    statements: tuple[Statement, ...]

    @property
    def rules_leaving(self) -> tuple[str, ...]:
        return tuple(statement.text for statement in self.statements if statement.leaves)

    @property
    def ranked(self) -> list[Statement]:
        """Real losses, then rewordings, then the rest; in each, the rules first."""
        return sorted(
            self.statements, key=lambda s: (not s.is_lost, s.is_only_reworded, not s.is_rule)
        )

    @property
    def numbered(self) -> dict[int, Statement]:
        """What can be put back, by the number that a person gives for it."""
        return dict(enumerate((s for s in self.ranked if s.is_lost), 1))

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
        return [statement for statement in self.ranked if not statement.is_intact]

    @property
    def lossless(self) -> bool:
        return not any(statement.is_lost for statement in self.statements)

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
            tokens = "token is" if uncut == -1 else "tokens are"
            cost = f"{figure(-uncut, exact)} more {tokens} cut off (trim first)"
        elif saved:
            verb, tokens = "saves" if saved > 0 else "adds", "token" + "s" * (abs(saved) > 1)
            cost = f"{verb} {figure(abs(saved), exact)} {tokens} a turn"
        else:
            cost = "costs the same"
        lost = [statement for statement in self.statements if statement.is_lost]
        is_calm = all(statement.is_only_reworded for statement in lost)
        return f"{cost}, {'lossless' if not lost else 'reworded' if is_calm else 'lossy'}"


def loss_tally(statements: Iterable[Statement]) -> str:
    lost = [statement for statement in statements if statement.is_lost]
    reworded = sum(statement.is_only_reworded for statement in lost)
    counts = {"lost": len(lost) - reworded, "reworded": reworded}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "lossless"


def fate_tally(statements: Iterable[Statement]) -> str:
    fates = Counter(statement.fate for statement in statements)
    return ", ".join(f"{fates[fate]:,} {fate}" for fate in Fate if fates[fate])
