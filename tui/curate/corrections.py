"""Which older note a correction is about, when the two share hardly a word."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ..model.blocks import Block, normalise
from .terms import words

_LABEL = re.compile(
    r"[\W\d_]*(?:(?:correction|corrected|erratum|correzione|rettifica|更正|纠正|訂正)[^:：\n]{0,16}[:：]"
    r"|(?:correction|actually|anzi)\s*[,—–-])",
    re.IGNORECASE,
)
_LEAST_SHARE = 0.5


def announces_correction(note: Block) -> bool:
    return bool(_LABEL.match(note.text))


def corrected(note: Block, older: Sequence[Block]) -> Block | None:
    """The note that shares most of its rarer words, if one stands out. "pnpm" echoes "npm"."""
    said = words(normalise(_LABEL.sub("", note.text, count=1)))
    texts = [words(normalise(block.text)) for block in older]
    frequency = Counter(word for text in (said, *texts) for word in set(text))
    weight = {word: math.log(1 + (len(texts) + 1) / count) for word, count in frequency.items()}

    def share(text: list[str]) -> float:
        echoed = {word for word in said if any(_echoes(word, other) for other in text)}
        # One word in common is chance, unless both open with it, as two orders do.
        if len(echoed) < 2 and said[:1] != text[:1]:
            return 0
        whole = min(sum(weight[word] for word in set(side)) for side in (said, text))
        return sum(weight[word] for word in echoed) / whole if whole else 0

    shares = sorted(((share(text), number) for number, text in enumerate(texts)), reverse=True)
    (best, number), (second, _) = (*shares, (0, 0), (0, 0))[:2]
    is_clear = best >= _LEAST_SHARE or best >= _LEAST_SHARE / 2 > second * 2
    return older[number] if is_clear and best > second else None


def _echoes(word: str, other: str) -> bool:
    short, long = (word, other) if len(word) < len(other) else (other, word)
    return short == long or (len(short) >= max(3, len(long) - 2) and short in long)
