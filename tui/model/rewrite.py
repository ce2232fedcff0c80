"""An agent's own compression, as the history has it."""

from dataclasses import dataclass

from .change import Change
from .operation import Operation


@dataclass(frozen=True, slots=True)
class Rewrite:
    operation: Operation
    change: Change
