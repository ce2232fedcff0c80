"""Text as words and as weighted terms, in languages with and without spaces."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, filterfalse

from ...model.patterns import lazy
from ...model.progress import paced
from ...model.text.annotations import unannotated
from .pieces import HAN, has_han

_WORD = lazy(
    rf"[^\W\d_{HAN}]+(?:['’]t)?[+#]*|[{HAN}]|(?:(?<!\w)[-−+])?\d+(?:[.,:]\d+)*|[<>=!]=?(?=\s*\d)"
)
_HAN_RUN = lazy(rf"[{HAN}]+")
_FILLERS = frozenset("a an the 的 了 地 il lo la i gli le un una".split())
_COMMON = _FILLERS | frozenset(
    "and or but if of to in on at by for with from as is are was were be been it its this that "
    "these we you they our not no do does don't so than then when which what has have had will "
    "can into all any one use e di da con su per che non si è del della dei nel al sono".split()
)
_SUFFIX = lazy(r"(?<=\w{3})(?:ing|ed|es|s|e|[aio])$")
_NUMBERING = lazy(r"^[ \t]*+\d{1,9}[.)](?=[ \t])", re.MULTILINE)
_KEPT_TERMS = 40
# A term that more texts than this share says little, and would make the search quadratic.
_LONGEST_POSTING = 60


def words(text: str) -> list[str]:
    """In order, without case, punctuation or articles. Each Han character is a word."""
    return list(filterfalse(_FILLERS.__contains__, _WORD.findall(text.casefold())))


def terms(text: str) -> list[str]:
    """What a text is about: stemmed words, and pairs of Han characters."""
    text = _NUMBERING.sub("", unannotated(text))
    runs = _HAN_RUN.findall(text.replace("的", "")) if (is_mixed := has_han(text)) else ()
    spaced = _WORD.findall((_HAN_RUN.sub(" ", text) if is_mixed else text).casefold())
    found = list(map(_stem, filterfalse(_COMMON.__contains__, spaced)))
    for run in runs:
        found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
    return found


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return _SUFFIX.sub("", word)


class Index:
    """Finds similar texts by TF-IDF cosine, without comparing every pair."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        frequency = Counter(chain.from_iterable(map(set, paced(texts))))
        self._rarity = {
            term: math.log(1 + (len(texts) + 1) / (count + 1)) for term, count in frequency.items()
        }
        self._rarest = math.log(len(texts) + 2)
        self._vectors = [self.vector(text) for text in paced(texts)]
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, vector in enumerate(paced(self._vectors)):
            for term in vector:
                self._postings[term].append(number)

    def neighbours(self, number: int, most: int) -> list[tuple[float, int]]:
        found = self._nearest(self._vectors[number], most + 1)
        return [(score, other) for score, other in found if other != number][:most]

    def nearest(self, text: Sequence[str], most: int) -> list[tuple[float, int]]:
        return self._nearest(self.vector(text), most)

    def vector_of(self, number: int) -> dict[str, float]:
        return self._vectors[number]

    def share(self, vector: dict[str, float], number: int) -> float:
        other = self._vectors[number]
        return sum([vector[term] * other[term] for term in filter(other.__contains__, vector)])

    def sharing(self, vector: dict[str, float], most: int) -> list[int]:
        """The texts that have most of its rarer terms."""
        postings = sorted(filter(None, map(self._postings.get, vector)), key=len)
        rarer = [posting for posting in postings if len(posting) <= _LONGEST_POSTING]
        shared = Counter(chain(*rarer or [each[:_LONGEST_POSTING] for each in postings[:1]]))
        return sorted(shared, key=shared.__getitem__, reverse=True)[:most]

    def _nearest(self, vector: dict[str, float], most: int) -> list[tuple[float, int]]:
        scores = ((self.share(vector, number), number) for number in self.sharing(vector, 4 * most))
        return sorted(scores, key=lambda scored: (-scored[0], scored[1]))[:most]

    def vector(self, text: Sequence[str]) -> dict[str, float]:
        rarity, rarest = self._rarity.get, self._rarest
        weights = {
            term: rarity(term, rarest) * (1 + math.log(count) if count > 1 else 1)
            for term, count in Counter(text).items()
        }
        top = sorted(weights, key=weights.__getitem__, reverse=True)[:_KEPT_TERMS]
        length = math.hypot(*map(weights.__getitem__, top))
        return {term: weights[term] / length for term in top}
