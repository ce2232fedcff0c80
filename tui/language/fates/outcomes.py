"""Decides each statement's fate: copies first, and then what is left, by its words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, takewhile

from rapidfuzz import fuzz

from ...model.blocks import Kind
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.quick import dataclass
from ...model.receipt import Fate
from ...model.text.statements import Sentence
from ..words.lexicon import gist
from ..words.terms import terms
from . import judge
from .copies import copies, plain, unfenced
from .frames import reframing
from .index import Index
from .literal import header_change, version
from .match import quoted
from .touches import touch
from .weighing import LONGEST, Weighed, weigh

#: In characters of new wording. More would take minutes to weigh, and is compared word for word.
MOST_REWORDED = 100_000
_MOST_TRIED, _MOST_NEIGHBOURS, _MOST_SECOND_LOOKS = 8, 50, 500
_FIGURE = lazy(r"\d+")
#: From this score of 100 up, two texts are versions of each other.
_VERSIONS = 60
#: In characters. A longer lead says something of its own.
_LONGEST_LABEL = 40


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
_RELATED = 0.45


def outcomes(olds: Sequence[Sentence], news: Sequence[Sentence]) -> list[Outcome]:
    copied, spare = copies(olds, news)
    found = {at: _placed(olds[at], new, Fate.KEPT, new.text) for at, new in paced(copied.items())}
    text = _NewText(news, spare)
    is_too_much = sum(len(new.text) for new in spare) > MOST_REWORDED
    prose = []
    for at, old in enumerate(paced(olds)):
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
    for at in islice((at for at in paced(prose) if found[at].is_loss), _MOST_SECOND_LOOKS):
        found[at] = text.restatement_of(olds[at]) or found[at]
    found.update(list(_exchanges(olds, found)))
    for at in paced(reversed(range(len(olds)))):
        if olds[at].is_header or len(olds[at].text) <= _LONGEST_LABEL:
            below = [found[number] for number in _items_of(olds, at)]
            found[at] = _as_lead(olds[at], found.get(at, _DROPPED), below)
    return [found[at] for at in range(len(olds))]


def _placed(old: Sentence, new: Sentence, fate: Fate, becomes: str) -> Outcome:
    why = reframing(old, new, becomes)
    return Outcome(Fate.CHANGED if why else fate, new, becomes, why)


def _are_strangers(old: str, new: str) -> bool:
    """A new note must not pass for a changed one, since reverting the change would remove it."""
    is_far = gist(old).direction @ gist(new).direction < _RELATED
    return bool(is_far) and set(terms(old)).isdisjoint(terms(new))


def _judged(old: Sentence, weighed: Weighed | None) -> Outcome:
    if weighed is None:
        return _DROPPED
    new = weighed.new
    becomes = new.text if new.kind is Kind.TABLE else weighed.match.becomes
    if loss := judge.loss(weighed.signs, judge.shipped_weights()):
        is_gone = loss.fate is Fate.DROPPED or _are_strangers(old.text, becomes)
        return _DROPPED if is_gone else Outcome(loss.fate, new, becomes, loss.why)
    if why := touch(weighed.match.old, weighed.match.new):
        return Outcome(Fate.CHANGED, new, becomes, why)
    is_copy = plain(replace(new, text=becomes)) == plain(old)
    return _placed(old, new, Fate.KEPT if is_copy else Fate.REWORDED, becomes)


class _NewText:
    """For the statements that are looked up in it, one at a time."""

    def __init__(self, news: Sequence[Sentence], spare: Sequence[Sentence]) -> None:
        """`spare` are those of `news` that are no copy of an old statement."""
        self._news, self._spare = news, set(spare)
        self._spare_at: dict[str, list[Sentence]] = defaultdict(list)
        for new in spare:
            if len(self._spare_at[_home(new)]) < _MOST_NEIGHBOURS:
                self._spare_at[_home(new)].append(new)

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
        # Under its own heading it may have been given another value.
        if same and any(_are_versions(old, new) for new in self._spare_at.get(_home(old), [])):
            return None
        found = (_placed(old, new, Fate.KEPT, new.text) for new in same)
        return next((outcome for outcome in found if outcome.fate is Fate.KEPT), None)

    def restatement_of(self, old: Sentence) -> Outcome | None:
        """The same for what was said twice in other words. Then every word must be there."""
        new = next(iter(self._nearest(old, 1)), None)
        if new is None or new in self._spare or len(new.text) > LONGEST or plain(new) == plain(old):
            return None
        has_its_figures = {*_FIGURE.findall(old.text)} <= {*_FIGURE.findall(new.text)}
        if not has_its_figures or fuzz.partial_ratio(old.text, new.text) < _VERSIONS:
            return None
        weighed = next(weigh([old], [new]))
        outcome = _judged(old, weighed)
        return outcome if weighed and weighed.match.is_whole and not outcome.is_loss else None

    def version_of(self, old: Sentence) -> Outcome:
        nearest = self._nearest(old, _MOST_TRIED)
        if new := next((new for new in nearest if f"`{unfenced(old)}`" in new.text), None):
            return _placed(old, new, Fate.REWORDED, new.text)
        found = version(old, [new for new in nearest if new in self._spare])
        if found is None:
            return _DROPPED
        new, why = found
        if why:
            return Outcome(Fate.CHANGED, new, new.text, why)
        return _placed(old, new, Fate.REWORDED, new.text)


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
            if any(_are_versions(olds[at], olds[other]) for other in others):
                why = f"was under {quoted(source)}, now under {quoted(destination)}"
                yield at, replace(found[at], fate=Fate.CHANGED, why=why)


def _are_versions(first: Sentence, second: Sentence) -> bool:
    return fuzz.ratio(first.text[:LONGEST], second.text[:LONGEST]) >= _VERSIONS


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
    rows_stayed = old.is_header and all(row.fate is Fate.KEPT for row in below)
    why = header_change(old.text, new.lead) if rows_stayed else ""
    return Outcome(Fate.CHANGED if why else Fate.REWORDED, new, new.lead or own.becomes, why)
