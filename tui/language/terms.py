"""Text as words and as weighted terms, in languages with and without spaces."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..model.text.annotations import unannotated
from .pieces import HAN

_WORD = re.compile(
    rf"[{HAN}]|(?:(?<!\w)[-−+])?\d+(?:[.,:]\d+)*|[^\W\d_{HAN}]+(?:['’]t)?[+#]*|[<>=!]=?(?=\s*\d)"
)
_HAN_RUN = re.compile(rf"[{HAN}]+")
_FILLERS = frozenset("a an the 的 了 地 il lo la i gli le un una".split())
_COMMON = _FILLERS | frozenset(
    "and or but if of to in on at by for with from as is are was were be been it its this that "
    "these we you they our not no do does don't so than then when which what has have had will "
    "can into all any one use e di da con su per che non si è del della dei nel al sono".split()
)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e|[aio])$")
_NUMBERING = re.compile(r"^[ \t]*+\d{1,9}[.)](?=[ \t])", re.MULTILINE)
_KEPT_TERMS = 40
# A term that more texts than this share says little, and would make the search quadratic.
_LONGEST_POSTING = 60


def words(text: str) -> list[str]:
    """In order, without case, punctuation or articles. Each Han character is a word."""
    return [word for word in _WORD.findall(text.casefold()) if word not in _FILLERS]


def terms(text: str) -> list[str]:
    """What a text is about: stemmed words, and pairs of Han characters."""
    text = _NUMBERING.sub("", unannotated(text))
    spaced = (word for word in words(_HAN_RUN.sub(" ", text)) if word not in _COMMON)
    found = [_SUFFIX.sub("", word) for word in spaced]
    for run in _HAN_RUN.findall(text.replace("的", "")):
        found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
    return found


class Index:
    """Finds similar texts by TF-IDF cosine, without comparing every pair."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._frequency = Counter(term for text in texts for term in set(text))
        self._size = len(texts)
        self._vectors = [self.vector(text) for text in texts]
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, vector in enumerate(self._vectors):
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
        return sum(weight * other[term] for term, weight in vector.items() if term in other)

    def sharing(self, vector: dict[str, float], most: int) -> list[int]:
        """The texts that have most of its rarer terms."""
        postings = sorted(filter(None, map(self._postings.get, vector)), key=len)
        rarer = [posting for posting in postings if len(posting) <= _LONGEST_POSTING]
        shared = Counter(n for posting in rarer or postings[:1] for n in posting[:_LONGEST_POSTING])
        return [number for number, _ in shared.most_common(most)]

    def _nearest(self, vector: dict[str, float], most: int) -> list[tuple[float, int]]:
        scores = ((self.share(vector, number), number) for number in self.sharing(vector, 4 * most))
        return heapq.nlargest(most, scores, key=lambda scored: (scored[0], -scored[1]))

    def vector(self, text: Sequence[str]) -> dict[str, float]:
        weights = {
            term: (1 + math.log(count))
            * math.log(1 + (self._size + 1) / (self._frequency[term] + 1))
            for term, count in Counter(text).items()
        }
        top = dict(heapq.nlargest(_KEPT_TERMS, weights.items(), key=lambda item: item[1]))
        length = math.hypot(*top.values())
        return {term: weight / length for term, weight in top.items()}
