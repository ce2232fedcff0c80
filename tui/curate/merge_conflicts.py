"""Where the members of a merge contradict each other, and how a draft marks it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..language.belonging import weigh
from ..language.quantities import Quantity, quantities
from ..language.terms import Index, terms
from ..model.blocks import Kind
from ..model.visible import excerpt
from . import cues
from .merge_repeats import Said

#: The share of their terms that two statements need, to be about the same thing.
_CLOSE = 0.5
_MOST_WEIGHED = 60
_MOST_COMPARED = 3000
_LIKELY = 0.5
_MARK = "⚠ Conflict {number}, not settled:"
_MARKED = re.compile(_MARK.format(number=r"\d+"))


@dataclass(frozen=True)
class Side:
    text: str
    title: str
    """Of the entry that says it."""


@dataclass(frozen=True)
class Conflict:
    number: int
    first: Side
    second: Side

    @property
    def caution(self) -> str:
        first, second = (
            f"“{excerpt(side.title, 40)}” says “{excerpt(side.text, 160)}”"
            for side in (self.first, self.second)
        )
        return f"Conflict {self.number}: {first}, but {second}"

    @property
    def tag(self) -> str:
        return _MARK.format(number=self.number)

    def mark(self, side: Side, *, among_others: bool) -> str:
        """What follows one side in the draft."""
        other = self.second if side is self.first else self.first
        what = f"“{excerpt(side.text, 20)}”" if among_others else "this"
        own, rival = excerpt(side.title, 40), excerpt(other.title, 40)
        return f"{self.tag} {what} is from “{own}”, and “{rival}” says otherwise."


def contradictions(everything: Sequence[Said]) -> list[tuple[Said, Said]]:
    """Only the closest pairs are weighed, and each statement is in one pair at most."""
    said = [
        each
        for each in everything
        if each.made_by is None and each.sentence.kind is not Kind.FENCE
        if not each.sentence.is_header and not _MARKED.match(each.sentence.text)
    ][:_MOST_COMPARED]
    found: list[tuple[int, int]] = []
    paired: set[tuple[int, int]] = set()
    for first, second in _closest(said)[:_MOST_WEIGHED]:
        # A third entry can still contradict either of them.
        claims = {(first, said[second].member), (second, said[first].member)}
        if paired.isdisjoint(claims) and _disagree(said[first], said[second]):
            found.append((first, second))
            paired |= claims
    return [(said[first], said[second]) for first, second in sorted(found)]


def _closest(said: Sequence[Said]) -> list[tuple[int, int]]:
    about = [terms(each.sentence.text) for each in said]
    index, shares = Index(about), {}
    forms = {(each.member, each.form) for each in said}
    for number, own in enumerate(map(set, about)):
        for _, other in index.neighbours(number, 4):
            one, two, theirs = said[number], said[other], set(about[other])
            # An entry that says both does not take them for rivals.
            if (one.member, two.form) in forms or (two.member, one.form) in forms:
                continue
            share = 2 * len(own & theirs) / (len(own) + len(theirs))
            if share >= _CLOSE:
                shares[min(number, other), max(number, other)] = share
    return sorted(shares, key=lambda pair: (-shares[pair], pair))


def _disagree(first: Said, second: Said) -> bool:
    """Nothing says which of two entries is the newer, so both orders are tried."""
    one, other = first.sentence, second.sentence
    if cues.negates(one.text, other.text) or _gives_another_figure(one.text, other.text):
        return True
    return any(
        weigh(newer.text, [older.text], newer.headings).chances["update"] >= _LIKELY
        for newer, older in ((other, one), (one, other))
    )


def _gives_another_figure(first: str, second: str) -> bool:
    """In the same words. Two dated records are of two days, and both can be true."""
    if cues.DATE.match(first) or cues.DATE.match(second):
        return False
    (ours, frame), (theirs, other_frame) = _figures(first), _figures(second)
    is_rival = all(
        any(not any(map(amount.matches, others)) for amount in own)
        for own, others in ((ours, theirs), (theirs, ours))
    )
    return is_rival and bool(frame) and frame == other_frame


def _figures(text: str) -> tuple[list[Quantity], set[str]]:
    """Its amounts, and the terms around them."""
    found = quantities(text)
    return found, set(terms(text)).difference(*(terms(amount.text) for amount in found))
