"""Where the members of a merge contradict each other, and how a draft marks it."""

from collections.abc import Sequence

from ...language.verdicts.belonging import weigh
from ...language.words.pieces import is_han
from ...language.words.quantities import Quantity, quantities
from ...language.words.terms import Index, terms, words
from ...model.blocks import Kind
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.text.diff import hunks
from ...model.visible import excerpt
from ..classifying import cues
from .repeats import Said

#: The share of their terms that two statements need, to be about the same thing.
_CLOSE = 0.35
_MOST_WEIGHED = 40
_MOST_COMPARED = 3000
_POSSIBLE, _LIKELY, _SURE = 0.4, 0.8, 0.95
_AMONG = 30
_MARK = "⚠ Conflict {number}, not settled:"
_MARKED = lazy(_MARK.format(number=r"\d+"))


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
        if not each.sentence.is_header and not each.sentence.text.endswith((":", "："))
        if not _MARKED.match(each.sentence.text)
    ][:_MOST_COMPARED]
    found: list[tuple[int, int]] = []
    paired: set[tuple[int, int]] = set()
    for first, second in _closest(said)[:_MOST_WEIGHED]:
        # A third entry can still contradict either of them.
        claims = {(first, said[second].member), (second, said[first].member)}
        texts = said[first].sentence.text, said[second].sentence.text
        if paired.isdisjoint(claims) and _disagree(*texts):
            found.append((first, second))
            paired |= claims
    return [(said[first], said[second]) for first, second in sorted(found)]


def _disagree(first: str, second: str) -> bool:
    """The model takes many notes on one thing for updates, so it counts as the wording backs it."""
    (ours, denies), (theirs, other_denies) = cues.claim(first), cues.claim(second)
    fewer, more = sorted((set(ours), set(theirs)), key=len)
    is_opposite = denies != other_denies and fewer <= more and len(more) <= 2 * len(fewer)
    if fewer and is_opposite:
        return True
    # Two dated records are of two days, and both can be true.
    if cues.DATE.match(first) and cues.DATE.match(second):
        return False
    share, amounts = _share(first, second), (quantities(first), quantities(second))
    has_rival_figure = bool(_units_unmatched(*amounts) & _units_unmatched(*amounts[::-1]))
    if has_rival_figure and _frame(first, amounts[0]) == _frame(second, amounts[1]) != set():
        return True
    # Nothing says which of two entries is the newer, so both orders are weighed.
    low, high = sorted(
        weigh(newer, [older], among=_AMONG).chances["update"]
        for newer, older in ((first, second), (second, first))
    )
    if share >= 0.5 and _swaps_a_value(first, second):
        return high >= _POSSIBLE
    return low >= (_LIKELY if has_rival_figure or share >= 0.7 else _SURE)


def _closest(said: Sequence[Said]) -> list[tuple[int, int]]:
    index, shares = Index([terms(each.sentence.text) for each in said]), {}
    forms = {(each.member, each.form) for each in said}
    for number, one in enumerate(paced(said)):
        for _, other in index.neighbours(number, 4):
            two = said[other]
            # An entry that says both does not take them for rivals.
            if (one.member, two.form) in forms or (two.member, one.form) in forms:
                continue
            if (share := _share(one.sentence.text, two.sentence.text)) >= _CLOSE:
                shares[min(number, other), max(number, other)] = share
    return sorted(shares, key=lambda pair: (-shares[pair], pair))


def _share(first: str, second: str) -> float:
    """Of their terms, apart from figures and negations."""
    ours, theirs = (
        {term for term in cues.claim(text)[0] if not term[0].isdigit()} for text in (first, second)
    )
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def _units_unmatched(own: Sequence[Quantity], others: Sequence[Quantity]) -> set[str]:
    return {amount.unit for amount in own if not any(map(amount.matches, others))}


def _frame(text: str, amounts: Sequence[Quantity]) -> set[str]:
    return set(terms(text)).difference(*(terms(amount.text) for amount in amounts))


def _swaps_a_value(first: str, second: str) -> bool:
    """Whether a word or two take the place of others. At the start, that is another subject."""
    found = hunks(words(first), words(second))
    if len(found) != 1 or not found[0].start:
        return False
    sizes = found[0].stop - found[0].start, found[0].new_stop - found[0].new_start
    return all(0 < size <= (4 if is_han(first[0]) else 2) for size in sizes)
