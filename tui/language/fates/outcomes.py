"""Decides each statement's fate: copies first, and then what is left, by its words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ...model.blocks import Kind
from ...model.receipt import Fate
from ...model.statements import Sentence
from . import judge
from .copies import copies, plain, unfenced
from .frames import reframing
from .index import Index
from .match import quoted
from .weighing import LONGEST, Weighed, weigh

#: In characters of new wording. More would take minutes to weigh, and is compared word for word.
MOST_REWORDED = 100_000
_MOST_TRIED, _MOST_SECOND_LOOKS = 8, 500
_FIGURE = re.compile(r"\d+")
#: From this score of 100 up, two texts are versions of each other.
_VERSIONS = 60
#: In characters. A longer lead says something of its own.
_LONGEST_LABEL = 40
_MOST_WORDS = 5000


@dataclass(frozen=True, slots=True)
class Outcome:
    fate: Fate
    new: Sentence | None = None
    becomes: str = ""
    why: str = ""

    @property
    def is_loss(self) -> bool:
        return self.fate in (Fate.CHANGED, Fate.DROPPED)


_DROPPED = Outcome(Fate.DROPPED)


def outcomes(olds: Sequence[Sentence], news: Sequence[Sentence]) -> list[Outcome]:
    copied, spare = copies(olds, news)
    found = {at: _placed(olds[at], new, Fate.KEPT, new.text) for at, new in copied.items()}
    text = _NewText(news, spare)
    is_too_much = sum(len(new.text) for new in spare) > MOST_REWORDED
    prose = []
    for at, old in enumerate(olds):
        if at in found or old.is_header:
            continue
        if repeat := text.repeat_of(old):
            found[at] = repeat
        elif old.kind is Kind.FENCE or len(old.text) > LONGEST or is_too_much:
            found[at] = text.version_of(old)
        else:
            prose.append(at)
    for at, weighed in zip(prose, weigh([olds[at] for at in prose], spare), strict=True):
        found[at] = _judged(olds[at], weighed)
    for at in islice((at for at in prose if found[at].is_loss), _MOST_SECOND_LOOKS):
        found[at] = text.restatement_of(olds[at]) or found[at]
    found.update(list(_exchanges(olds, found)))
    for at in reversed(range(len(olds))):
        if olds[at].is_header or len(olds[at].text) <= _LONGEST_LABEL:
            below = [found[number] for number in _items_of(olds, at)]
            found[at] = _as_lead(olds[at], found.get(at, _DROPPED), below)
    return [found[at] for at in range(len(olds))]


def _placed(old: Sentence, new: Sentence, fate: Fate, becomes: str) -> Outcome:
    why = reframing(old, new, becomes)
    return Outcome(Fate.CHANGED if why else fate, new, becomes, why)


def _judged(old: Sentence, weighed: Weighed | None) -> Outcome:
    if weighed is None:
        return _DROPPED
    new, becomes = weighed.new, weighed.match.becomes
    if loss := judge.loss(weighed.signs, judge.shipped_weights()):
        return _DROPPED if loss.fate is Fate.DROPPED else Outcome(loss.fate, new, becomes, loss.why)
    is_copy = plain(replace(new, text=becomes)) == plain(old)
    return _placed(old, new, Fate.KEPT if is_copy else Fate.REWORDED, becomes)


class _NewText:
    """For the statements that are looked up in it, one at a time."""

    def __init__(self, news: Sequence[Sentence], spare: Sequence[Sentence]) -> None:
        """`spare` are those of `news` that are no copy of an old statement."""
        self._news, self._spare = news, set(spare)

    @cached_property
    def _by_text(self) -> dict[str, list[Sentence]]:
        found = defaultdict(list)
        for new in self._news:
            found[plain(new)].append(new)
        return found

    @cached_property
    def _index(self) -> Index:
        return Index([new.text for new in self._news])

    def _nearest(self, old: Sentence, most: int) -> list[Sentence]:
        return [self._news[at] for at in self._index.nearest(unfenced(old), most)]

    def repeat_of(self, old: Sentence) -> Outcome | None:
        """What was said twice is kept if it is still said once, and to the same effect."""
        same = self._by_text.get(plain(old), [])[:_MOST_TRIED]
        found = (_placed(old, new, Fate.KEPT, new.text) for new in same)
        return next((outcome for outcome in found if outcome.fate is Fate.KEPT), None)

    def restatement_of(self, old: Sentence) -> Outcome | None:
        """The same for what was said twice in other words. Then every word must be there."""
        new = next(iter(self._nearest(old, 1)), None)
        if new is None or new in self._spare or len(new.text) > LONGEST:
            return None
        has_its_figures = {*_FIGURE.findall(old.text)} <= {*_FIGURE.findall(new.text)}
        if not has_its_figures or fuzz.partial_ratio(old.text, new.text) < _VERSIONS:
            return None
        weighed = next(weigh([old], [new]))
        outcome = _judged(old, weighed)
        return outcome if weighed and weighed.match.is_whole and not outcome.is_loss else None

    def version_of(self, old: Sentence) -> Outcome:
        """In code, every word counts."""
        words = unfenced(old).split()
        nearest = self._nearest(old, _MOST_TRIED)
        for new in nearest:
            if new.kind is not Kind.FENCE and f"`{unfenced(old)}`" in new.text:
                return _placed(old, new, Fate.REWORDED, new.text)
        spare = [new for new in nearest if new in self._spare]
        scored = {new: _overlap(words, new) for new in spare}
        new = max(scored, key=scored.__getitem__, default=None)
        if new is None or scored[new] < _VERSIONS / 2:
            return _DROPPED
        if new.kind is not old.kind:
            quoting = {word for each in spare for word in _words(each)}
            missing = [word for word in words if word.strip(_MARKS) not in quoting]
            if not missing:
                return _placed(old, new, Fate.REWORDED, new.text)
            return Outcome(Fate.CHANGED, new, new.text, f"lost {quoted(' '.join(missing))}")
        return Outcome(Fate.CHANGED, new, new.text, _difference(words, unfenced(new).split()))


_MARKS = "`.,;:()"


def _words(sentence: Sentence) -> set[str]:
    return {word.strip(_MARKS) for word in unfenced(sentence).split()}


def _overlap(words: list[str], new: Sentence) -> float:
    there = _words(new)
    return 100 * sum(word.strip(_MARKS) in there for word in words) / max(len(words), 1)


def _difference(old: list[str], new: list[str]) -> str:
    """The first, and how many more there are."""
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    old, new = old[same : same + _MOST_WORDS], new[same : same + _MOST_WORDS]
    edits = [edit for edit in Levenshtein.opcodes(old, new) if edit.tag != "equal"]
    if not edits:
        return "it is laid out differently"
    was = quoted(" ".join(old[edits[0].src_start : edits[0].src_end]))
    now = quoted(" ".join(new[edits[0].dest_start : edits[0].dest_end]))
    first = {"delete": f"lost {was}", "insert": f"{now} is new"}.get(edits[0].tag, f"{was} → {now}")
    return first + (f", and {len(edits) - 1} more" if edits[1:] else "")


def _exchanges(
    olds: Sequence[Sentence], found: dict[int, Outcome]
) -> Iterator[tuple[int, Outcome]]:
    """Two like statements that each went under the other's heading have swapped their values."""
    moves = defaultdict(list)
    for at, outcome in found.items():
        if outcome.new and outcome.fate is not Fate.CHANGED:
            moves[_home(olds[at]), _home(outcome.new)].append(at)
    for (source, destination), moved in moves.items():
        others = moves.get((destination, source), [])[:_MOST_TRIED] if source != destination else []
        for at in moved:
            if any(
                fuzz.ratio(olds[at].text[:LONGEST], olds[n].text[:LONGEST]) > _VERSIONS
                for n in others
            ):
                why = f"was under {quoted(source)}, now under {quoted(destination)}"
                yield at, replace(found[at], fate=Fate.CHANGED, why=why)


def _home(sentence: Sentence) -> str:
    is_led = sentence.lead and sentence.kind is not Kind.TABLE
    return sentence.lead if is_led else "".join(sentence.headings[-1:])


def _items_of(olds: Sequence[Sentence], lead: int) -> Iterator[int]:
    text = olds[lead].text
    return takewhile(lambda at: olds[at].lead == text != olds[at].text, range(lead + 1, len(olds)))


def _as_lead(old: Sentence, own: Outcome, below: list[Outcome]) -> Outcome:
    """A table's header or a list's label says nothing by itself: it fares as its items do."""
    new = next((outcome.new for outcome in below if outcome.new), None)
    is_label = old.is_header or old.text.rstrip("*_").endswith((":", "："))
    if new is None or not is_label or not own.is_loss:
        return own
    return Outcome(Fate.REWORDED, new, new.lead or own.becomes)
