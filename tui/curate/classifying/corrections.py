"""Which older note a correction is about, when the two share hardly a word."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ...language.words.terms import words
from ...model.blocks import Block, normalise
from ...model.patterns import lazy
from ...model.progress import paced

_LABEL = lazy(
    r"\A[\W\d_]*+(?:(?:correction|corrected|erratum|correzione|rettifica|更正|纠正|訂正)[^:：\n]{0,16}[:：]"
    r"|(?:correction|actually|anzi)\s*[,—–-])",
    re.IGNORECASE,
)
_CHANGE = lazy(
    r"\b(?:no longer|any ?more|(?<!for )(?<!right )now|non (?:\w+ )?più|ora è"
    r"|(?:changed|switched|moved|migrated|renamed|raised|lowered|(?:in|de)creased) (?:to|from)"
    r"|(?:cambiat|spostat|passat)[oaie] (?:a|da|in)\w{0,3})\b"
    r"|\A\W*+(?:updated?|aggiornamento|更新)\W{0,2}[:：]|改[为成用到]|换[成为]|不再|现在是",
    re.IGNORECASE,
)
_LEAST_SHARE = 0.5
# Far above real use. They keep a huge file from making the comparison quadratic.
_MOST_WORDS, MOST_NOTES = 300, 2000
_OPENING = 300


def announces_correction(note: Block) -> bool:
    return bool(_LABEL.match(note.text))


def tells_of_change(note: Block) -> bool:
    """Whether it is worth weighing against the older notes, although it is old itself."""
    return announces_correction(note) or bool(_CHANGE.search(note.text, 0, _OPENING))


def corrected(note: Block, older: Sequence[Block]) -> Block | None:
    """The note that shares most of its rarer words, if one stands out. "pnpm" echoes "npm"."""
    older = older[-MOST_NOTES:]
    number = _echoed(note.text, tuple(block.text for block in older))
    return None if number is None else older[number]


@lru_cache(maxsize=100)
def _echoed(correction: str, older: tuple[str, ...]) -> int | None:
    said = words(normalise(_LABEL.sub("", correction, count=1)))[:_MOST_WORDS]
    texts = list(map(_opening_words, paced(older)))
    stems = {word: _stems(word) for word in said}
    frequency = Counter(word for text in (said, *texts) for word in set(text))
    weight = {word: math.log(1 + (len(texts) + 1) / count) for word, count in frequency.items()}

    def share(text: list[str]) -> float:
        others = frozenset().union(*map(_stems, text))
        echoed = {w for w, own in stems.items() if w in others or not own.isdisjoint(text)}
        # One word in common is chance, unless both open with it, as two orders do.
        if len(echoed) < 2 and said[:1] != text[:1]:
            return 0
        whole = min(sum(weight[word] for word in set(side)) for side in (said, text))
        return sum(weight[word] for word in echoed) / whole if whole else 0

    shares = sorted(
        ((share(text), number) for number, text in enumerate(paced(texts))), reverse=True
    )
    (best, number), (second, _) = (*shares, (0, 0), (0, 0))[:2]
    is_clear = best >= _LEAST_SHARE or best >= _LEAST_SHARE / 2 > second * 2
    return number if is_clear and best > second else None


@lru_cache(maxsize=2 * MOST_NOTES)
def _opening_words(text: str) -> list[str]:
    return words(normalise(text))[:_MOST_WORDS]


@lru_cache(maxsize=50_000)
def _stems(word: str) -> frozenset[str]:
    """A word, and what is left of it with a letter or two off its ends."""
    parts = (word[start : len(word) - end] for start in range(3) for end in range(3 - start))
    return frozenset([word, *(part for part in parts if len(part) >= 3)])
