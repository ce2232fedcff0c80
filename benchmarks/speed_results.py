"""A measured figure beside its floor, as a row of the table."""

import math
from dataclasses import dataclass

HEADER = "| | Sevenfold | Floor | Ratio | Target | |\n|---|--:|--:|--:|--:|---|"
_UNITS = {"ms": (1000, ",.0f"), "s": (1, ".2f"), "MB": (1, ",.0f"), "%": (100, ".2f")}


@dataclass(frozen=True)
class Result:
    name: str
    figure: float
    unit: str
    floor: float | None = None
    target: float | None = None
    """A ratio to the floor or, with no floor, a figure."""

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.figure > self.target * (self.floor or 1)

    def __str__(self) -> str:
        floor = ratio = target = verdict = ""
        if self.floor:
            floor, ratio = self._shown(self.floor), f"{self.figure / self.floor:.2f}×"
        if self.target is not None:
            target = f"{self.target:g}×" if self.floor else self._shown(self.target)
            verdict = "**missed**" if self.is_missed else "met"
        cells = (self.name, self._shown(self.figure), floor, ratio, target, verdict)
        return f"| {' | '.join(cells)} |"

    def _shown(self, figure: float) -> str:
        scale, form = _UNITS[self.unit]
        return f"{figure * scale:{form}} {self.unit}".replace(" %", "%")


def p95(samples: list[float]) -> float:
    return sorted(samples)[math.ceil(len(samples) * 0.95) - 1]
