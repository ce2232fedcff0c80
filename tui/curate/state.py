"""One agent's memory at one moment, with the means to try a change on it."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from ..model.change import Change
from ..model.layers import Level
from ..model.limits import Budgets
from ..model.meters import Meter, Tokenizer, figure, measure
from ..model.snapshot import Agent, Snapshot
from ..runtimes.base import Memory
from ..runtimes.draft import Draft
from ..runtimes.reading import Overlay, Reading


@dataclass(frozen=True, eq=False)
class MemoryState:
    memory: Memory
    reading: Reading
    snapshot: Snapshot
    tokenizer: Tokenizer
    budgets: Budgets
    today: date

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

    def figure(self, tokens: int) -> str:
        return figure(tokens, self.tokenizer.exact)

    def draft(self) -> Draft:
        return Draft(self.reading, self.snapshot, self.today)

    def after(self, change: Change) -> "MemoryState":
        """The runtime reads the changed files as it would the real ones, so the meters are true."""
        if not change.edits:
            return self
        overlay = Overlay(self.reading)
        for edit in change.edits:
            overlay.write(edit.path, edit.after)
        return replace(self, reading=overlay, snapshot=self.memory.read(overlay))

    def refusal(self, change: Change) -> str:
        return next(filter(None, map(self.memory.refusal, change.paths)), "")
