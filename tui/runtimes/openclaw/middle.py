"""What is left of a file that is over its budget: its start, a marker, and its end."""

from collections.abc import Mapping
from dataclasses import field

from ...model.cut import Cut
from ...model.quick import dataclass
from ...model.text.lines import to_lf
from . import digest
from .units import first, from_units, last, one_line
from .versions import AGENTS

_LEAST_BESIDE_MARKER = 16


@dataclass(frozen=True)
class Shortened:
    """All text is in units."""

    whole: str
    sent: str
    head: int
    tail: int
    digested: Mapping[int, str] = field(default_factory=dict)
    """What the digest has of each line, by the line's index."""

    def cut(self, reason: str) -> Cut:
        end = len(self.whole) - self.tail
        spared: set[int] = set()
        dropped, start, number = [], 0, 1
        for index, line in enumerate(self.whole.split("\n")):
            lost = line[max(self.head - start, 0) : max(end - start, 0)]
            spans = line.rstrip("\r").count("\r") + 1  # A lone CR ends a line for us alone.
            if (kept := self.digested.get(index)) == one_line(line):
                spared.update(range(number, number + spans))
            elif lost or self.head <= start < end:
                is_whole = kept is not None and lost == line
                dropped.append(one_line(line)[len(kept or "") - 1 :] if is_whole else lost)
            start += len(line) + 1
            number += to_lf(f"{line}\n").count("\n")
        last_line = self._line_at(self.head - 1) if self.head else 0
        rest = self.whole[end:].lstrip("\r\n")
        resumes_at = self._line_at(len(self.whole) - len(rest)) if rest else None
        inside = frozenset(n for n in spared if last_line < n < (resumes_at or number))
        return Cut(last_line, reason, resumes_at, inside, from_units("\n".join(dropped)))

    def _line_at(self, offset: int) -> int:
        return to_lf(self.whole[: offset + 1])[:-1].count("\n") + 1


def shorten(units: str, name: str, budget: int, frames_digest: bool) -> Shortened:
    if name == AGENTS:
        return _around_digest(units, budget, frames_digest)
    return _around_marker(units, name, budget)


def _markers(name: str, kept: str, size: int) -> tuple[str, str]:
    return (
        f"[...truncated, read {name} for full content...]",
        f"…(truncated {name}: kept {kept} chars of {size})…",
    )


def _around_marker(units: str, name: str, budget: int) -> Shortened:
    """Three quarters from the start and one from the end, of what the marker leaves."""
    is_roomy = True

    def marker(head: int, tail: int) -> str:
        if not is_roomy:
            return f"[…truncated {head}+{tail}/{len(units)}]"
        lines = "\n".join(_markers(name, f"{head}+{tail}", len(units)))
        return "\n" * (1 + bool(head)) + lines + "\n" * (1 + bool(tail))

    def excess(head: int, tail: int) -> int:
        return head + len(marker(head, tail)) + tail - budget

    is_roomy = budget - len(marker(1, 1)) >= _LEAST_BESIDE_MARKER
    head = tail = 0
    for _ in range(3):  # The marker quotes the sizes, and so changes them.
        room = max(budget - len(marker(head, tail)), 0)
        head, tail = room * 3 // 4, room // 4
    while (over := excess(head, tail)) > 0 and head + tail:
        head, tail = (head, max(tail - over, 0)) if tail else (max(head - over, 0), 0)
    if not head + tail and excess(1, 0) <= 0:
        head = 1
    start, end = first(units, head), last(units, tail)
    sent = first(start + marker(head, tail) + end, budget)
    return Shortened(units, sent, len(start), len(end))


def _around_digest(units: str, budget: int, is_framed: bool) -> Shortened:
    """If the markers don't fit beside them, the end gives way first, and the digest last."""
    head, tail, room = (int(budget * share) for share in (0.45, 0.15, 0.35))
    offered = list(digest.candidates(units, is_framed))
    chosen = digest.choose(offered, room)
    while True:
        text, omitted = "\n".join(c.text for c in chosen), len(offered) - len(chosen)
        opening, closing = _markers(AGENTS, f"{head}+policy {len(text)}+{tail}", len(units))
        start, end = first(units, head), last(units, tail)
        parts = [start, opening, f"[Policy digest from {AGENTS}]\n{text}" if text else ""]
        parts += [f"[...{omitted} more policy lines omitted...]" if omitted and room else ""]
        sent = "\n".join(filter(None, [*parts, closing, end]))
        if (over := len(sent) - budget) <= 0 or not (tail or head > 1 or room):
            lines = dict(line for candidate in chosen for line in candidate.lines)
            return Shortened(units, first(sent, budget), len(start), len(end), lines)
        if tail:
            tail = max(tail - over, 0)
        elif head > 1:
            head = max(head - over, 1)
        else:
            chosen = digest.choose(offered, room := max(room - over, 0))
