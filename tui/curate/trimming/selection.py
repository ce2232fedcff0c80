"""Which sentences leave the prompt: those that meet the limits at the least risk to a rule.

Each line is worth its chance of holding a rule. The lines that are worth least for their size go
first, up to the price at which the limits are met.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ...language.headings import binds
from ...language.rules import LIKELY, POSSIBLE
from ...model.blocks import Kind
from ...model.meters import Tokenizer
from ...model.progress import paced, pulse
from ...model.quick import dataclass
from .sections import Section
from .sentences import Line
from .stages import Stage

#: What a token of each stage is worth by itself, in rules.
_WORTH = {
    Stage.FINISHED: 0.0,
    Stage.LOG: 0.0002,
    Stage.REFERENCE: 0.0015,
    Stage.CURRENT: 0.005,
}
#: What a line of current work is worth besides, so that a short to-do outlasts a doubtful rule.
_CURRENT_LINE = 0.2
#: Rules come in clusters, so a line takes this share of its chance from its section.
_FROM_SECTION = 0.1
#: The least chance of a line that lies anywhere below a heading of rules.
_UNDER_RULES = 0.3
#: In rules, what it is worth to leave a section untouched, and to move one whole.
_UNTOUCHED, _WHOLE = 0.05, 0.03
#: From this chance up, a line is given up only for a limit that is then met.
_DOUBTFUL = (POSSIBLE + LIKELY) / 2
#: A rule keeps the rest of its line, unless that has more tokens than this and room is short.
_SHORT_REST = 12
#: A line that only might hold a rule is taken apart from this many tokens up.
_LONG_LINE = 80
#: So many tokens are not left behind by a section of which most has gone.
_REMAINDER = 100
#: Unless they hold this many rules, by their chances.
_HARMLESS = 0.1
_HALVINGS = 24


class Size(NamedTuple):
    tokens: int = 0
    lines: int = 0
    characters: int = 0

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> "Size":
        return cls(tokenizer.count(text), text.count("\n"), len(text))

    def plus(self, other: "Size", times: int = 1) -> "Size":
        return Size(
            self.tokens + other.tokens * times,
            self.lines + other.lines * times,
            self.characters + other.characters * times,
        )

    def covers(self, need: "Size") -> bool:
        return all(have >= wanted for have, wanted in zip(self, need, strict=True))


@dataclass(frozen=True, slots=True)
class _Portion:
    keys: tuple[str, ...]
    size: Size
    chance: float
    worth: float
    price: float
    """Its worth for each token, or that of what needs it."""
    is_safe: bool


@dataclass(frozen=True)
class Choice:
    leaving: frozenset[str]
    size: Size
    risk: float
    """How many rules are expected among what leaves."""


class _Stock:
    """One section's portions, the cheapest first."""

    def __init__(self, section: Section, tokenizer: Tokenizer, line_tokens: int) -> None:
        self.portions = sorted(_portions(section, tokenizer, line_tokens), key=lambda p: p.price)
        self._prices = [portion.price for portion in self.portions]
        self._sizes = [*accumulate((p.size for p in self.portions), Size.plus, initial=Size())]
        self._worths = [*accumulate((p.worth for p in self.portions), initial=0.0)]
        self._line_tokens = line_tokens
        is_cut = not section.document.loads(section.notes[0].block)
        self._untouched = 0.0 if is_cut else _UNTOUCHED
        is_all = len(section.notes) == sum(
            block.kind is not Kind.DIVIDER for block in section.blocks
        )
        self._empties = is_all and not (section.rules or section.anchors)
        if self._empties and section.above:
            heading = Size.of(section.above[-1].text + "\n", tokenizer)
            self._sizes[-1] = self._sizes[-1].plus(heading)

    def sold(self, price: float) -> int:
        """How many portions go at a price: none, all, or those that cost no more."""
        some, every = bisect_right(self._prices, price), len(self.portions)
        best, most = 0, self._untouched
        for count in (some, every) if 0 < some < every else (every,):
            if (gain := self._gain(count, price)) > most:
                best, most = count, gain
        return best

    def size(self, count: int) -> Size:
        return self._sizes[count]

    def _gain(self, count: int, price: float) -> float:
        size = self._sizes[count]
        whole = _WHOLE * (self._empties and count == len(self.portions))
        return price * (size.tokens + size.lines * self._line_tokens) - self._worths[count] + whole


class Selector:
    def __init__(self, sections: Sequence[Section], tokenizer: Tokenizer, line_tokens: int) -> None:
        """`line_tokens` is what a line counts for besides its text, where lines are short too."""
        stocks = (_Stock(section, tokenizer, line_tokens) for section in paced(sections))
        self._stocks = [stock for stock in stocks if stock.portions]
        portions = [portion for stock in self._stocks for portion in stock.portions]
        self.most = self._total([len(stock.portions) for stock in self._stocks])
        self._dearest = max((portion.price for portion in portions), default=0.0) + 1

    def safest(self) -> Choice:
        """All that is neither current work nor nearly a rule."""
        return _choice([p for stock in self._stocks for p in stock.portions if p.is_safe])

    def choose(self, need: Size, slack: int) -> Choice:
        """The least risk that covers `need`, or all there is. To move a section whole it may
        overshoot by `slack` tokens, or by the last of that section."""
        low, high = 0.0, self._dearest
        for _ in range(_HALVINGS if self.most.covers(need) else 0):
            price = (low + high) / 2
            low, high = (
                (low, price) if self._total(self._sold(price)).covers(need) else (price, high)
            )
        counts, at_high = self._sold(low) if low else [0] * len(self._stocks), self._sold(high)
        total = self._total(counts)
        # Sections that tie at the price go in the file's order, which is the oldest first.
        for number, (stock, most) in enumerate(zip(self._stocks, at_high, strict=True)):
            others = total.plus(stock.size(counts[number]), -1)
            while counts[number] < most and not total.covers(need):
                counts[number] += 1
                total = others.plus(stock.size(counts[number]))
        total = self._give_back(counts, total, need)
        total = self._round_up(counts, total, need.tokens, slack) if slack else total
        chosen = zip(self._stocks, counts, strict=True)
        return replace(_choice([p for stock, n in chosen for p in stock.portions[:n]]), size=total)

    def _give_back(self, counts: list[int], total: Size, need: Size) -> Size:
        """The last portion may have been large, and left room for some that are worth keeping."""
        last = [(s.portions[counts[n] - 1], n) for n, s in enumerate(self._stocks) if counts[n]]
        for portion, number in sorted(last, key=lambda found: -found[0].price):
            stock, count = self._stocks[number], counts[number]
            less = total.plus(stock.size(count), -1).plus(stock.size(count - 1))
            if (portion.chance >= POSSIBLE / 2 or not portion.is_safe) and less.covers(need):
                counts[number], total = count - 1, less
        return total

    def _round_up(self, counts: list[int], total: Size, need: int, slack: int) -> Size:
        """A stray fact left behind would split a subject between two files."""
        for number, stock in enumerate(self._stocks):
            gone, every = stock.size(counts[number]), stock.size(len(stock.portions))
            whole = total.plus(every).plus(gone, -1)
            allowed = max(slack, _REMAINDER * (2 * gone.tokens >= every.tokens))
            risk = sum(p.chance if p.is_safe else 1 for p in stock.portions[counts[number] :])
            if counts[number] and risk < _HARMLESS and whole.tokens - need <= allowed:
                counts[number], total = len(stock.portions), whole
        return total

    def _sold(self, price: float) -> list[int]:
        pulse()
        return [stock.sold(price) for stock in self._stocks]

    def _total(self, counts: Sequence[int]) -> Size:
        sizes = [stock.size(count) for stock, count in zip(self._stocks, counts, strict=True)]
        return Size(*map(sum, zip(*sizes, strict=True)))


def _choice(portions: Sequence[_Portion]) -> Choice:
    size = Size(*map(sum, zip(*(portion.size for portion in portions), strict=True)))
    keys = frozenset(key for portion in portions for key in portion.keys)
    return Choice(keys, size, sum(portion.chance for portion in portions))


def _portions(section: Section, tokenizer: Tokenizer, line_tokens: int) -> list[_Portion]:
    fixed = section.rules | section.anchors
    usual = sum(line.chance for line in section.lines) / len(section.lines)
    least = _UNDER_RULES * any(binds(heading.headings[-1]) for heading in section.above)
    stages = {note.block.id: stage for note, stage in section.stages.items()}
    found: dict[Line, list[_Portion]] = {}
    series: dict[object, list[Line]] = defaultdict(list)
    for line in paced(section.lines):
        stage = stages[line.block.id]
        # Past the cut, text is not loaded as it is, so it has nothing to lose but its rules.
        is_spare = stage is not Stage.CURRENT and not section.document.loads(line.block)
        own = []
        for keys, size, chance in _parts(line, fixed, tokenizer):
            blended = max(chance + _FROM_SECTION * (usual - chance), least)
            worth = blended + (0 if is_spare else _WORTH[stage] * size.tokens)
            worth += _CURRENT_LINE * (stage is Stage.CURRENT)
            price = worth / max(size.tokens + size.lines * line_tokens, 1)
            chance = max(chance, least)
            is_safe = chance < _DOUBTFUL and stage is not Stage.CURRENT
            own.append(_Portion(keys, size, chance, worth, price, is_safe))
        found[line] = own
        if stage in (Stage.FINISHED, Stage.LOG) or line.block.kind is Kind.TABLE:
            series[stage, line.parent].append(line)
    for lines in series.values():
        found |= _levelled({line: found[line] for line in lines})
    for line in reversed(section.lines):
        own = found[line]
        below = [portion for child in section.children.get(line, ()) for portion in found[child]]
        if own and below:
            price = max(portion.price for portion in below)
            is_bare = own[-1].chance < POSSIBLE and (
                line.introduces or line.block.kind is Kind.TABLE
            )
            own[-1] = replace(own[-1], price=price if is_bare else max(price, own[-1].price))
    return [portion for line in section.lines for portion in found[line]]


def _levelled(portions: dict[Line, list[_Portion]]) -> dict[Line, list[_Portion]]:
    """At one price, plain lines go from the top down. Slight odds would leave holes among them."""
    plain = {
        line: own[0] for line, own in portions.items() if len(own) == 1 and own[0].chance < POSSIBLE
    }
    price = sum(portion.price for portion in plain.values()) / max(len(plain), 1)
    return {line: [replace(portion, price=price)] for line, portion in plain.items()}


def _parts(
    line: Line, fixed: frozenset[str], tokenizer: Tokenizer
) -> Iterator[tuple[tuple[str, ...], Size, float]]:
    """What can leave of a line: all of it, or what surrounds its likeliest rules and then those."""
    free = tuple(key for key in line.keys if key not in fixed)
    if not free:
        return
    whole = Size.of(line.as_sent(line.keys), tokenizer)
    is_held = len(free) < len(line.sentences)
    core = {
        s.key for s in line.sentences if s.key in fixed or (not is_held and s.chance >= POSSIBLE)
    }
    if not is_held and (whole.tokens < _LONG_LINE or len(core) in (0, len(free))):
        yield free, whole, line.chance
        return
    kept = Size.of(line.as_sent(core), tokenizer)
    rest = [sentence for sentence in line.sentences if sentence.key not in core]
    if is_held and whole.tokens - kept.tokens <= _SHORT_REST:
        return
    chance = max(line.chance / 2, *(sentence.chance for sentence in rest))
    yield tuple(sentence.key for sentence in rest), whole.plus(kept, -1), chance
    if not is_held:
        yield tuple(core), kept, line.chance
