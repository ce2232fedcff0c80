"""The few words that say what some text is about, for text that no heading names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ...language.words.pieces import HAN, is_han, pieces
from ...language.words.terms import terms
from ...model.masking.secrets import masked
from ...model.patterns import lazy

_LINES, _LINE = 60, 300
_NOT_PROSE = lazy(r"```.*?(?:```|$)|`[^`\n]*`|\S*[/\\@_=]\S*", re.DOTALL)
_WORD = lazy(rf"[{HAN}]+|(?<![\w-])[A-Za-zÀ-ÿ]{{3,20}}(?![\w-])")
_BEFORE_A_NOUN = lazy(
    r"\b(?:the|an?|each|every|its|our|their|his|her|of|for|in|on|with|from|per"
    r"|il|lo|la|i|gli|le|un[oa]?|di|(?:de|ne|a|da|su)(?:l|ll[aeo]|i|gli)|\w*l['’])\s*$",
    re.IGNORECASE,
)
_NO_SUBJECT = lazy(
    r"(?:..ed|..ly|mente|day|dì|[ae]mb(?:er|re)|uary)$"
    r"|^(?:Jan|Feb|Mar|March|Apr|April|May|June?|July?|Aug|August|Sept?|Oct|October|Nov|Dec)$"
    r"|[的了是在和不也都就个只能每这那最很一二两三四五六七八九十百千万]"
)
#: Of the lexicon's weights. Words below it, such as "first" or "minutes", fit any subject.
_TELLING = 0.62
#: From this likeness up, a word speaks for a line that has only a kindred word.
_KINDRED = 0.35
#: What a word counts for that never stands where only a noun or a name would.
_UNPROVEN = 0.3
#: What is left to say of a line, once a chosen word speaks for it.
_SAID = 0.25
_LEAST_SCORE = 0.6


@lru_cache(maxsize=256)
def keywords(lines: tuple[str, ...], most: int) -> list[str]:
    """As they are written. Each speaks for the most lines that the ones before it leave out."""
    from ...language.arrays import np
    from ...language.words.lexicon import look_up

    sample = lines[:: len(lines) // _LINES + 1]
    found = [list(_words(line)) for line in sample]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, set[int]] = defaultdict(set)
    nouns: set[str] = set()
    for number, words in enumerate(found):
        for word, is_noun in words:
            if look_up(word.lower())[1] >= _TELLING and (stem := "".join(terms(word))):
                forms[stem][word] += 1
                places[stem].add(number)
                nouns.update([stem] * is_noun)
    if not forms:
        return []
    names = [_usual(written) for written in forms.values()]
    vectors = np.array([look_up(name.lower())[0] for name in names])
    likeness = vectors @ vectors.T
    likeness = np.where(likeness >= _KINDRED, likeness**2, 0)
    reach = np.zeros((len(names), len(sample)))
    for column, lines_with_it in enumerate(places.values()):
        for number in lines_with_it:
            reach[:, number] = np.maximum(reach[:, number], likeness[:, column])
    worth = np.array([1.0 if stem in nouns else _UNPROVEN for stem in forms])
    unsaid, chosen = np.ones(len(sample)), list[str]()
    while len(chosen) < most and (scores := worth * (reach @ unsaid)).max() >= _LEAST_SCORE:
        best = int(scores.argmax())
        chosen.append(names[best])
        unsaid *= 1 - (1 - _SAID) * reach[best]
        worth *= 1 - likeness[best].clip(max=1)
    return chosen


def _usual(written: Counter[str]) -> str:
    """With a capital only if it always has one."""
    return max(written, key=lambda word: (word.islower(), written[word]))


def _words(line: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it stands where a noun would."""
    from ...language.words.lexicon import lexicon

    prose = _NOT_PROSE.sub(" ", masked(line[: 4 * _LINE], " "))[:_LINE]
    for found in _WORD.finditer(prose):
        word, before = found[0], prose[: found.start()]
        if is_han(word):
            known = (piece for piece in pieces(word, lexicon().rows) if len(piece) > 1)
            yield from ((piece, True) for piece in known if not _NO_SUBJECT.search(piece))
        elif not _NO_SUBJECT.search(word):
            is_first = not any(map(str.isalpha, before))
            is_name = not word.islower() and before[-2:-1].isalpha()
            is_subject = is_first and (word.endswith("s") or not lexicon().is_verb(word.lower()))
            yield word, is_name or is_subject or bool(_BEFORE_A_NOUN.search(before[-12:]))
