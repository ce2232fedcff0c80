"""The lines of an overlong AGENTS.md that are sent in place of its middle. All text is in units."""

import re
from collections.abc import Iterator, Sequence

from ...model.patterns import lazy
from ...model.quick import dataclass
from .units import first, one_line, to_units

LINE_UNITS = 240
_URGENT = r"agents\.md|scoped|required|must|never|do not|before subtree|security|secret|credential"
_NOTABLE = r"owner|test|validation|command|commit|push|github|pr"
_URGENT_WORD = lazy(rf"\b(?:{_URGENT})\b", re.IGNORECASE | re.ASCII)
_NOTABLE_LINE = lazy(rf"^(?:#{{1,6}}|[-*+]|\d+[.)]) .|\b(?:{_NOTABLE})\b", re.IGNORECASE | re.ASCII)
_URGENT_SIGN = lazy(to_units("🔴|禁止|嚴禁|不得|絕不|絕對不|切勿"))
_NOTABLE_SIGN = lazy("必須|務必|一律|紅線")


@dataclass(frozen=True, slots=True)
class Candidate:
    lines: tuple[tuple[int, str], ...]
    """Each as it would be sent, with its index among the file's lines."""
    is_urgent: bool

    @property
    def text(self) -> str:
        return "\n".join(line for _, line in self.lines)


def candidates(units: str, is_framed: bool) -> Iterator[Candidate]:
    """If `is_framed`, each takes with it the line of prose just above."""
    above: tuple[tuple[int, str], ...] = ()
    for index, line in enumerate(map(_as_sent, units.split("\n"))):
        is_urgent = bool(_URGENT_WORD.search(line) or (is_framed and _URGENT_SIGN.search(line)))
        if not line or (is_framed and line.startswith(("```", "~~~"))):
            above = ()
        elif is_urgent or _NOTABLE_LINE.search(line) or (is_framed and _NOTABLE_SIGN.search(line)):
            yield Candidate((*above, (index, line)), is_urgent)
            above = ()
        elif is_framed:
            above = ((index, line),)


def choose(offered: Sequence[Candidate], room: int) -> list[Candidate]:
    """Whatever still fits, the urgent ones first. They keep the file's order."""
    taken, room = [], room + 1  # The last needs no line end.
    for candidate in sorted(offered, key=lambda candidate: not candidate.is_urgent):
        if (cost := len(candidate.text) + 1) <= room:
            taken.append(candidate)
            room -= cost
    return sorted(taken, key=lambda candidate: candidate.lines[0][0])


def _as_sent(line: str) -> str:
    line = one_line(line)
    return line if len(line) <= LINE_UNITS else f"{first(line, LINE_UNITS - 1)}…"
