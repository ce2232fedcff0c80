"""One agent's memory at one moment, with the means to try a change on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.blocks import Block
from ..model.change import Change
from ..model.company import Company
from ..model.context import PACE_DAYS, Context, calls_per_day, context_of
from ..model.cut import Cut
from ..model.layers import LOADED_WHOLE, Level
from ..model.limits import Budgets
from ..model.meters import Meter, Tokenizer, figure, measure, memory_tokens, paid_tokens, rounded
from ..model.paths import real_path
from ..model.progress import pulse
from ..model.quick import dataclass
from ..model.snapshot import Agent, Entry, Snapshot
from ..model.times import ago
from ..model.visible import counted
from ..runtimes.base import Memory
from ..runtimes.reading import Overlay, Reading

if TYPE_CHECKING:
    from ..model.history.operation import Operation
    from ..runtimes.draft import Draft

OUTSIDE = "OUTSIDE THIS MEMORY"


@dataclass(frozen=True, eq=False)
class MemoryState:
    memory: Memory
    reading: Reading
    snapshot: Snapshot
    tokenizer: Tokenizer
    budgets: Budgets
    today: date
    company: Company = field(default_factory=Company)

    @cached_property
    def _targets(self) -> dict[Path, Path]:
        return {}

    @property
    def agent(self) -> Agent:
        return self.snapshot.agent

    @cached_property
    def meters(self) -> tuple[Meter, ...]:
        layers, checked = self.snapshot.layers, not self.snapshot.telemetry.notice
        return tuple(measure(layer, self.tokenizer, self.budgets, checked) for layer in layers)

    @property
    def total_is_exact(self) -> bool:
        return all(meter.exact for meter in self.meters if meter.level is not Level.CONVERSATION)

    @cached_property
    def context(self) -> Context:
        return context_of(self.snapshot, self.meters, self.tokenizer)

    @property
    def calls_per_day(self) -> float | None:
        return calls_per_day(self.snapshot.telemetry.calls, self.today)

    @property
    def tokens_per_day(self) -> int | None:
        """What the memory costs at the pace of the runtime's own recent calls."""
        calls = self.calls_per_day
        return None if calls is None else round(calls * paid_tokens(self.meters))

    @property
    def pace(self) -> str:
        if (calls := self.calls_per_day) is None:
            return "the runtime has recorded no calls."
        if not calls:
            return f"no calls in the last {PACE_DAYS} days."
        daily = rounded(self.tokens_per_day or 0, exact=False)
        floor = "at least " * self.snapshot.telemetry.misses_calls
        number = counted(round(calls), "call") if calls >= 1 else "less than 1 call"
        return f"{floor}{number} a day, so memory costs {daily} tokens a day."

    @property
    def is_pending(self) -> bool:
        return any(meter.held_tokens is not None for meter in self.meters)

    @property
    def awaits_telling(self) -> bool:
        """It has edits to load, and an inbox in which it can be asked to."""
        return self.is_pending and self.memory.channel(self.reading, self.snapshot).is_open

    def cuts_for_others(self, *levels: Level) -> list[tuple[str, Cut]]:
        """Who is sent only a part of the files of these layers, or of any that is loaded whole."""
        documents = (doc for x in levels or LOADED_WHOLE for doc in self.snapshot[x].documents)
        return self.company.cuts(*(document.path for document in documents))

    @property
    def holds_unknown(self) -> bool:
        """The agent runs, and its record does not say which pad it has."""
        return bool(self.snapshot.alive) and self.snapshot[Level.PAD].held is None

    @property
    def cost(self) -> str:
        """What the memory adds to a turn just now."""
        return figure(paid_tokens(self.meters), self.total_is_exact)

    @property
    def next_cost(self) -> str:
        """The same, from the next load on."""
        return figure(memory_tokens(self.meters), self.total_is_exact)

    def last_read(self, entry: Entry) -> str:
        """In words. "" where the runtime keeps no record."""
        if (reads := self.snapshot.telemetry.reads) is None:
            return ""
        return ago(reads[entry.key]) if entry.key in reads else "not on record"

    def waits_for(self, paths: Iterable[Path]) -> str:
        """What must happen before the running agent gets edits to `paths`. "" if none runs."""
        if not self.snapshot.alive or not (levels := set(map(self.snapshot.level_of, paths))):
            return ""
        clauses = (layer.reloads for layer in self.snapshot.layers if layer.level in levels)
        return " and ".join(dict.fromkeys(filter(None, clauses))) or "the agent reloads"

    def target(self, path: Path) -> Path:
        """Where a write would land. It is asked once, so what is shown is what an id covers."""
        if path not in self._targets:
            self._targets[path] = real_path(path)
        return self._targets[path]

    def owns(self, path: Path) -> bool:
        return self.snapshot.bounds.holds(path, self.target(path))

    def readers_of(self, block: Block) -> frozenset[str]:
        """Who loads it besides this agent: by its runtime's word, and among the open agents."""
        return self.snapshot.readers_of(block) | self.company.runtimes(block.path)

    def label(self, path: Path) -> str:
        """A file's name, and where it really is if that is somewhere else."""
        real, is_own = self.target(path), self.owns(path)
        name = self.agent.label(path) if is_own or real != path else str(path)
        return ("" if is_own else f"{OUTSIDE}: ") + (name if real == path else f"{name} → {real}")

    def figure(self, tokens: int) -> str:
        return figure(tokens, self.tokenizer.exact)

    def draft(self) -> Draft:
        from ..runtimes.draft import Draft

        return Draft(self.reading, self.snapshot, self.today)

    def after(self, change: Change) -> MemoryState:
        """The runtime reads the changed files as it would the real ones, so the meters are true."""
        if not change.edits:
            return self
        pulse()
        reading = self.reading
        overlay = reading.continued() if isinstance(reading, Overlay) else Overlay(reading)
        for edit in change.edits:
            for name in {edit.path, self.company.own_name(edit.path)}:
                overlay.write(name, edit.after)
        return replace(self, reading=overlay, snapshot=self.memory.read(overlay))

    def cautions(self, change: Change | Operation) -> tuple[str, ...]:
        """What the runtime will make of its files' having been edited from outside."""
        documents = (document for _, document in self.snapshot.documents())
        return tuple(d.caution for d in documents if d.caution and d.path in change.paths)

    def refusal(self, change: Change) -> str:
        if path := next(filter(self.reading.holds_keys, change.paths), None):
            return f"{path} is, or leads to, a settings file. The history must not hold its keys."
        return next(filter(None, map(self.memory.refusal, change.paths)), "")
