"""The old statements that stand word for word in a new text."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ...model.blocks import Kind
from ...model.patterns import lazy
from ...model.progress import paced
from ...model.text.statements import Sentence
from ..words.pieces import HAN

_MARKUP = lazy(rf"\*\*|`|(?<=[|，；、{HAN}]) | (?=[|{HAN}])")
_FENCE_MARKS = lazy(r"^(?:`{3,}|~{3,})[\w+-]*|(?<![`~])(?:`{3,}|~{3,})$")


def unfenced(sentence: Sentence) -> str:
    is_fence = sentence.kind is Kind.FENCE
    return _FENCE_MARKS.sub("", sentence.text).strip() if is_fence else sentence.text


def plain(sentence: Sentence) -> str:
    """Its words, apart from emphasis, a first capital and a last full stop."""
    if sentence.kind is Kind.FENCE:
        return unfenced(sentence)
    text = _MARKUP.sub("", sentence.text).rstrip(".。;； ")
    return text[:1].lower() + text[1:] if sentence.text[0] != "`" else text


#: Of several copies, each takes the one in its own place.
_KEYS: list[Callable[[Sentence], Hashable]] = [
    lambda sentence: (sentence.text, sentence.headings, sentence.lead),
    lambda sentence: (plain(sentence), sentence.headings[-1:]),
    plain,
]


def copies(
    olds: Sequence[Sentence], news: Sequence[Sentence]
) -> tuple[dict[int, Sentence], list[Sentence]]:
    """A copy of its own for each old statement that has one, by number; and the new ones left."""
    found: dict[int, Sentence] = {}
    spare = dict(enumerate(news))
    for key in _KEYS:
        waiting = defaultdict(list)
        for number in paced(reversed(spare)):
            waiting[key(spare[number])].append(number)
        for at, old in paced(enumerate(olds)):
            if at not in found and (numbers := waiting.get(key(old))):
                found[at] = spare.pop(numbers.pop())
    return found, list(spare.values())
