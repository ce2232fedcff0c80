"""Decides each statement's fate: copies first, and then what is left, by its words."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from ...model.blocks import Kind
from ...model.receipt import Fate
from ...model.statements import Sentence
from . import judge
from .alignment import Index, align
from .frames import prohibition, reframing, setting
from .match import Match, carriers_of, quoted
from .swaps import swapped
from .tokens import Tokens, tokenise

_MARKUP = re.compile(r"\*\*|(?<!\w)__|__(?!\w)|`|(?<=\|) +| +(?=\|)")
#: The rest of a longer statement is compared only letter for letter.
_LONGEST = 1500
_MOST_COPIES = 20


@dataclass(frozen=True, slots=True)
class Outcome:
    fate: Fate
    new: Sentence | None = None
    becomes: str = ""
    why: str = ""


@dataclass(frozen=True, slots=True)
class Weighed:
    match: Match
    signs: judge.Signs
    new: Sentence | None


def outcomes(olds: Sequence[Sentence], news: Sequence[Sentence]) -> list[Outcome]:
    found, spare = copies(olds, news)
    left = [at for at, old in enumerate(olds) if at not in found and not old.is_header]
    for at, weighed in zip(left, weigh([olds[at] for at in left], spare), strict=True):
        found[at] = _judged(olds[at], weighed)
    gone = [at for at in left if found[at].fate is Fate.DROPPED]
    found.update(_repeats({at: olds[at] for at in gone}, news))
    for at, old in enumerate(olds):
        if at not in found:
            rows = range(at + 1, len(olds))
            rows = range(
                at + 1,
                next(
                    (row for row in rows if olds[row].lead != old.text or olds[row].is_header),
                    len(olds),
                ),
            )
            found[at] = _of_header(old, [found[row] for row in rows])
    return [found[at] for at in range(len(olds))]


def _plain(sentence: Sentence) -> str:
    if sentence.kind is Kind.FENCE:
        return sentence.text
    text = _MARKUP.sub("", sentence.text).rstrip(".。;； ")
    return text[:1].lower() + text[1:]


def copies(
    olds: Sequence[Sentence], news: Sequence[Sentence]
) -> tuple[dict[int, Outcome], list[Sentence]]:
    """The old statements that stand word for word, by number; and the new ones that are left."""
    found: dict[int, Outcome] = {}
    spare = dict(enumerate(news))
    # Of several copies, each takes the one in its own place.
    keys: list[Callable[[Sentence], Hashable]] = [
        lambda sentence: (sentence.text, sentence.headings, sentence.lead),
        lambda sentence: (_plain(sentence), sentence.headings[-1:]),
        _plain,
    ]
    for key in keys:
        waiting = defaultdict(list)
        for number in reversed(spare):
            waiting[key(spare[number])].append(number)
        for at, old in enumerate(olds):
            if at not in found and (numbers := waiting.get(key(old))):
                new = spare.pop(numbers.pop())
                why = reframing(old, new, new.text)
                found[at] = Outcome(Fate.CHANGED if why else Fate.KEPT, new, new.text, why)
    every = defaultdict(list)
    for new in news:
        every[_plain(new)].append(new)
    for at, old in enumerate(olds):
        same = every.get(_plain(old), [])[:_MOST_COPIES] if at not in found else []
        if new := next((new for new in same if not reframing(old, new, new.text)), None):
            found[at] = Outcome(Fate.KEPT, new, new.text)
    return found, [new for new in spare.values()]


def _read(sentence: Sentence) -> Tokens:
    return tokenise(sentence.text[:_LONGEST])


def weigh(olds: Sequence[Sentence], news: Sequence[Sentence]) -> Iterator[Weighed]:
    news = [new for new in news if not new.is_header]
    traces = align([_read(old) for old in olds], [_read(new) for new in news])
    for trace, swap in zip(traces, swapped(traces), strict=True):
        carriers = carriers_of(trace)
        new = news[carriers[0].sentence] if carriers else None
        match = Match(trace, carriers, setting(new) if new else tokenise(""))
        yield Weighed(match, judge.signs_of(match, swap) if new else {}, new)


def _judged(old: Sentence, weighed: Weighed) -> Outcome:
    new, becomes = weighed.new, weighed.match.becomes
    kind = judge.loss(weighed.signs, judge.shipped_weights()) if new else judge.DROPPED
    if new is None or kind == judge.DROPPED:
        return Outcome(Fate.DROPPED)
    why = weighed.signs[kind].why if kind else reframing(old, new, becomes)
    return Outcome(Fate.CHANGED if why else Fate.REWORDED, new, becomes, why)


def _repeats(olds: dict[int, Sentence], news: Sequence[Sentence]) -> dict[int, Outcome]:
    return {}


def _of_header(old: Sentence, rows: list[Outcome]) -> Outcome:
    """A header says nothing by itself, so it fares as its rows do."""
    new = next((row.new for row in rows if row.new), None)
    if new is None:
        return Outcome(Fate.DROPPED)
    return Outcome(Fate.REWORDED, new, new.lead if new.kind is Kind.TABLE else "")
