"""A linear model of a sentence's phrases and of its meaning."""

from collections.abc import Collection, Container, Sequence
from functools import cache, lru_cache
from operator import xor

from ...model.quick import dataclass
from ..arrays import AnyArray, np
from ..headings import binds
from ..rule_words import has_rule_words
from .lexicon import Array, gist, is_verb, trained, unit, unpacked
from .wording import phrases, tokens


@dataclass(frozen=True)
class Features:
    phrases: set[str]
    figures: Array

    @property
    def scale(self) -> float:
        """What a phrase counts for, so that a long sentence is not the surer for it."""
        return float(len(self.phrases) ** -0.3)


def features(text: str, headings: Sequence[str], common: Container[str]) -> Features:
    heading = headings[-1] if headings else ""
    marks = np.array([has_rule_words(text), binds(heading)], np.float32)
    figures = unit(gist(text).vectors.sum(0)), _of_heading(heading), marks
    return Features(phrases(tokens(text), common, is_verb), np.concatenate(figures))


@lru_cache(maxsize=512)
def _of_heading(title: str) -> Array:
    halved: Array = gist(title).direction / np.float32(2)
    return halved


class WordingModel:
    def __init__(self, name: str) -> None:
        arrays = trained(name)
        self.common = frozenset(unpacked(arrays["common"]))
        # A dict of these phrases would take ten times the memory of their sorted hashes.
        hashes = _hashes(unpacked(arrays["phrases"]))
        self._order = hashes.argsort()
        self._hashes = hashes[self._order]
        self._of_phrases = arrays["of_phrases"].astype(np.float32)
        self._of_figures, self._bias = arrays["of_figures"], arrays["bias"]

    def logits(self, found: Features) -> Array:
        rows = self._rows(found.phrases)
        worded = self._of_phrases.take(rows, axis=0).sum(0) * found.scale
        logits: Array = worded + found.figures @ self._of_figures + self._bias
        return logits

    def logit_of(self, text: str, heading: str) -> float:
        """For a model with one label."""
        return float(self.logits(features(text, [heading], self.common))[0])

    def pull(self, phrase: str) -> Array:
        """How much one phrase speaks for each label."""
        rows = self._rows([phrase])
        pull: Array = self._of_phrases[rows[0]] if len(rows) else np.zeros_like(self._bias)
        return pull

    def _rows(self, phrases: Collection[str]) -> AnyArray:
        """Those of the phrases that it knows, in order."""
        wanted = _hashes(phrases)
        places = self._hashes.searchsorted(wanted)
        rows: AnyArray = self._order[places[self._hashes.take(places, mode="clip") == wanted]]
        rows.sort()
        return rows


def _hashes(phrases: Collection[str]) -> AnyArray:
    """With their lengths, since Python gives "is" the hash of the Han character with its bytes."""
    return np.fromiter(map(xor, map(hash, phrases), map(len, phrases)), np.int64, len(phrases))


@cache
def wording_model(name: str) -> WordingModel:
    return WordingModel(name)
