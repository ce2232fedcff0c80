"""A statement as the words, quantities and identifiers that a rewrite must carry over."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate, pairwise

from numpy.typing import NDArray

from ...model.patterns import lazy
from ...model.quick import dataclass
from ..arrays import np
from ..words.lexicon import Array, lexicon, look_up, unit
from ..words.pieces import HAN, is_han, pieces
from ..words.quantities import Quantity, possible_quantities
from .cues import FILLERS, LIGHT_WORDS, Cue, cues
from .phrases import Role

_CODE = lazy(
    r"`+(?P<span>[^`]{1,300})`+|(?<=\]\()[^()\s]{1,300}(?=\))|https?://[!-'*-~]{1,300}(?<![.,;:])"
    r"|(?a:(?<![\w/.~-])(?:--?[a-z][\w-]*|[~.]{0,2}/[a-z.][\w.-]+/[\w./-]*\w"
    r"|\.?[\w@/-]{0,80}[a-z\d](?:_\w|\.[a-z]{2}|::\w)(?:[\w./:@-]{0,80}\w)?))",
    re.IGNORECASE,
)
_NUMBERED_NAME = lazy(
    r"(?a:\b(?!(?:top|max|min|x|v|h)\d)(?:[a-z]{1,20}[@#]?|(?:[a-z]{1,20}-){2,4})\d\w*)", re.I
)
_WORD = lazy(rf"[{HAN}]+|[^\W\d_{HAN}]+")
_HAN = lazy(f"[{HAN}]")
#: How sharply each mark parts what is on either side of it.
_PAUSES = {1.0: r"[;；。]|\. ", 0.6: r"[,，()（）—]| [-–·] ", 0.3: r"[:：|→=+&/、]|->"}
_PAUSE = lazy("|".join(f"({marks})" for marks in _PAUSES.values()))
_CONJUNCTIONS = frozenset("and but while whereas then e ma mentre poi 而 但 并且".split())
_GRAMMAR_WEIGHT, _LIGHT_WEIGHT = 0.05, 0.25
_PARTICLES = "的了是在都就要会被这那一每个"


class Sort(Enum):
    WORD = auto()
    NAME = auto()
    """Capitalised, numbered, or in Latin letters amid Chinese."""
    CODE = auto()
    QUANTITY = auto()


@dataclass(frozen=True, slots=True)
class Token:
    sort: Sort
    text: str
    start: int
    quantity: Quantity | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_value(self) -> bool:
        return self.quantity.is_sure if self.quantity else self.sort is not Sort.WORD

    @property
    def key(self) -> str:
        return self.text if self.sort is Sort.CODE else self.text.lower()


@dataclass(frozen=True, eq=False)
class Tokens:
    text: str
    all: list[Token]
    cues: list[Cue]
    vectors: Array
    weights: Array
    pauses: Array
    """Before each token, from 0 for none to 1 for a semicolon."""

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def keys(self) -> list[str]:
        return [token.key for token in self.all]

    @cached_property
    def clauses(self) -> NDArray[np.intp]:
        """The number of each token's clause."""
        return np.cumsum(self.pauses > 0.5)

    @cached_property
    def every_quantity(self) -> list[Quantity]:
        """Those inside code and names too."""
        return possible_quantities(self.text)

    def at(self, offset: int) -> int:
        """The first token that ends after this offset in the text."""
        return bisect(self.all, offset, key=lambda token: token.end)

    def quote(self, first: int, last: int) -> str:
        return self.text[self.all[first].start : self.all[last].end]

    def marked(self, role: Role) -> list[Cue]:
        return [cue for cue in self.cues if cue.role & role]


def tokenise(text: str) -> Tokens:
    code = [_code_token(found) for found in _CODE.finditer(text)]
    prose = _blanked(text, code)
    found_cues = cues(prose)
    names = [Token(Sort.NAME, name[0], name.start()) for name in _NUMBERED_NAME.finditer(prose)]
    prose = _blanked(prose, names)
    amounts = [Token(Sort.QUANTITY, q.text, q.start, q) for q in possible_quantities(prose)]
    prose = _blanked(prose, [token for token in amounts if token.is_value])
    tokens = sorted([*code, *names, *amounts, *_words(prose, found_cues)], key=lambda t: t.start)
    starts = [token.start for token in tokens]
    meanings = [_meaning(token) for token in tokens]
    vectors = np.array([vector for vector, _ in meanings], np.float32).reshape(-1, lexicon().width)
    weights = np.array([weight for _, weight in meanings], np.float32)
    for cue in found_cues:
        for at in range(bisect(starts, cue.start - 1), bisect(starts, cue.end - 1)):
            if tokens[at].end <= cue.end and not cue.role & Role.AGAINST:
                weights[at] = _GRAMMAR_WEIGHT
    pauses = np.array([0.3 * (token.key in _CONJUNCTIONS) for token in tokens], np.float32)
    for mark in _PAUSE.finditer(prose):
        if (at := bisect(starts, mark.start())) < len(tokens):
            pauses[at] = max(pauses[at], list(_PAUSES)[(mark.lastindex or 0) - 1])
    return Tokens(text, tokens, found_cues, vectors, weights, pauses)


def joined(parts: Sequence[Tokens]) -> Tokens:
    """Several sentences as one text, a line each."""
    if len(parts) == 1:
        return parts[0]
    placed = list(zip(accumulate((len(p.text) + 1 for p in parts), initial=0), parts, strict=False))
    return Tokens(
        "\n".join(part.text for part in parts),
        [Token(t.sort, t.text, t.start + at, t.quantity) for at, part in placed for t in part.all],
        [Cue(cue.role, cue.text, cue.start + at) for at, part in placed for cue in part.cues],
        np.vstack([part.vectors for part in parts]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([np.where(np.arange(len(part)), part.pauses, 1) for part in parts]),
    )


def _code_token(found: re.Match[str]) -> Token:
    group = "span" if found["span"] else 0
    return Token(Sort.CODE, found[group], found.start(group))


def _blanked(text: str, tokens: list[Token]) -> str:
    letters = list(text)
    for token in tokens:
        letters[token.start : token.end] = "\0" * len(token.text)
    return "".join(letters)


def _words(prose: str, found_cues: list[Cue]) -> Iterator[Token]:
    is_chinese = len(_HAN.findall(prose)) > 2
    edges = {edge for cue in found_cues if len(cue.text) > 1 for edge in (cue.start, cue.end)}
    for found in _WORD.finditer(prose):
        word, start = found[0], found.start()
        if is_han(word):
            cuts = [
                start,
                *(at for at in range(start + 1, found.end()) if at in edges),
                found.end(),
            ]
            for left, right in pairwise(cuts):
                for piece in pieces(prose[left:right], lexicon().rows):
                    yield Token(Sort.WORD, piece, left)
                    left += len(piece)
        else:
            is_inner = prose[max(start - 3, 0) : start].rstrip(" *")[-1:] not in "|:.—-([>"
            is_name = is_chinese or not word[1:].islower() or (word[0].isupper() and is_inner)
            yield Token(Sort.NAME if is_name and len(word) > 1 else Sort.WORD, word, start)


def _meaning(token: Token) -> tuple[Array, float]:
    if token.sort is Sort.QUANTITY:
        return np.zeros(lexicon().width, np.float32), 0.9 if token.is_value else 0.15
    if token.sort is Sort.CODE:
        words = pieces(token.text, lexicon().rows)
        vectors = [look_up(word)[0] for word in words] or [np.zeros(lexicon().width, np.float32)]
        return unit(np.sum(vectors, axis=0)), 1.3
    vector, weight = look_up(token.key)
    # Chinese words often come with a particle stuck to them.
    core = token.key.strip(_PARTICLES)
    if not core or core in FILLERS or token.key in FILLERS:
        return vector, _GRAMMAR_WEIGHT
    if core in LIGHT_WORDS:
        return vector, _LIGHT_WEIGHT
    return vector, weight * (0.7 if len(core) == 1 else 1)
